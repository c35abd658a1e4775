package formula

import (
	"path"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
)

// A block is one top-level entry of a rendered state. Nodes whose states differ still share most blocks.
type block struct {
	// ids holds those that are sure to be there.
	ids      []jinja.Key
	includes []jinja.Value
	files    []*managedFile
	err      error
}

// A managedFile is a file.managed state with a Jinja template.
type managedFile struct {
	target string
	// sources are below salt://. The first that exists is used.
	sources []string
	// variables is a mapping that does not change.
	variables jinja.Value
	isSure    bool
}

// readState reads a state's text as YAML.
func (l *Library) readState(state *outcome) {
	var err error
	state.blocks, err = withEitherFlattening(state.Text, l.blocksOf)
	if err == nil {
		return
	}
	faults := blameText(state.Text, state.Marks, err, func(text string) error {
		_, err := withEitherFlattening(text, l.blocksOf)
		return err
	})
	state.Faults = append(state.Faults, faults...)
	if faults == nil {
		state.Err = &jinja.Error{Span: state.start, Message: "the state that this makes is not YAML that Salt reads"}
	}
}

func (l *Library) blocksOf(whole yamlText) ([]*block, error) {
	var blocks []*block
	for _, piece := range whole.topLevelEntries() {
		b := l.block(piece)
		if b.err != nil {
			// An alias or a text in quotes may reach from one piece into the next.
			b = l.readBlock(whole)
			return []*block{b}, b.err
		}
		blocks = append(blocks, b)
	}
	seen := make(map[jinja.Key]bool, len(blocks))
	for _, b := range blocks {
		for _, id := range b.ids {
			if seen[id] {
				return blocks, repeatedKeyError(id.Text)
			}
			seen[id] = true
		}
	}
	return blocks, nil
}

// bytesPerYAMLByte is about how much memory the data takes that one byte of YAML states.
const bytesPerYAMLByte = 10

func (l *Library) block(piece yamlText) *block {
	if known, isKnown := l.blocks.find(piece); isKnown {
		return known
	}
	// The piece would keep all of its state in memory.
	piece = yamlText{strings.Clone(piece.text), strings.Clone(piece.doubts)}
	return l.blocks.get(piece, l.hasRoom(), func() *block {
		b := l.readBlock(piece)
		l.size.Add(int64(len(piece.text) * (1 + min(len(b.files), 1)*bytesPerYAMLByte)))
		return b
	})
}

func (l *Library) readBlock(piece yamlText) *block {
	data, err := l.readYAML(piece, asState)
	b := &block{err: err}
	if err == nil && data.Kind() != jinja.Map && data.Kind() != jinja.None && data.Kind() != jinja.Unknown {
		b.err = errNoMapping
	}
	if data.Kind() != jinja.Map {
		return b
	}
	for _, entry := range data.Dict().Entries() {
		isSure := entry.Value.Kind() != jinja.Unknown
		if isSure && !jinja.HasPlaceholder(entry.Key.Text) {
			b.ids = append(b.ids, entry.Key)
		}
		if entry.Key == jinja.Name("include") {
			b.addIncludes(entry.Value)
		} else if calls := entry.Value.Guess().Dict(); calls != nil {
			b.addFiles(entry.Key.Text, calls, isSure)
		}
	}
	return b
}

func (b *block) addIncludes(names jinja.Value) {
	for _, name := range names.Guess().Items() {
		switch {
		case name.Guess().Kind() != jinja.String:
		case names.Kind() == jinja.Unknown:
			b.includes = append(b.includes, name.Perhaps())
		default:
			b.includes = append(b.includes, name)
		}
	}
}

func (b *block) addFiles(id string, calls *jinja.Dict, isSure bool) {
	for _, call := range calls.Entries() {
		isManaged := call.Key.Text == "file.managed"
		for _, argument := range call.Value.Guess().Items() {
			isManaged = isManaged || call.Key.Text == "file" && argument.String() == "managed"
		}
		if !isManaged {
			continue
		}
		if file := newManagedFile(id, call.Value.Guess().Items()); file != nil {
			file.isSure = file.isSure && isSure && call.Value.Kind() != jinja.Unknown
			b.files = append(b.files, file)
		}
	}
}

// newManagedFile returns nil for a file that is no Jinja template.
func newManagedFile(id string, arguments []jinja.Value) *managedFile {
	variables := jinja.NewDict(nil)
	variables.Set(jinja.Name("name"), jinja.NewText(id))
	// Salt hands a template all the arguments, which is how defaults works when it is indented too little.
	for _, argument := range arguments {
		setAll(variables, argument)
	}
	get := func(name string) jinja.Value {
		value, _ := variables.Get(jinja.Name(name))
		return value
	}
	engine, sources, defaults, context := get("template"), get("source"), get("defaults"), get("context")
	if engine.Guess().String() != "jinja" {
		return nil
	}
	file := &managedFile{target: get("name").Guess().String(), variables: variables.Value()}
	file.isSure = engine.Kind() == jinja.String && sources.Kind() != jinja.Unknown
	candidates := sources.Guess().Items()
	if candidates == nil {
		candidates = []jinja.Value{sources.Guess()}
	}
	for _, candidate := range candidates {
		file.isSure = file.isSure && candidate.Kind() != jinja.Unknown
		if name, isSalts := strings.CutPrefix(candidate.Guess().String(), "salt://"); isSalts {
			file.sources = append(file.sources, path.Clean(name))
		}
	}
	setAll(variables, defaults)
	setAll(variables, context)
	return file
}

// setAll copies the members of a mapping. Those of one that may not be there become unknown.
func setAll(into *jinja.Dict, from jinja.Value) {
	members := from.Guess().Dict()
	if members == nil {
		return
	}
	for _, entry := range members.Entries() {
		if from.Kind() == jinja.Unknown {
			entry.Value = entry.Value.Perhaps()
		}
		into.Set(entry.Key, entry.Value)
	}
}
