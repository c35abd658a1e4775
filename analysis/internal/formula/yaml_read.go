package formula

import (
	"errors"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A yamlText is a template's output without the markers of unknown branches.
type yamlText struct {
	text string
	// doubts is as jinja.Flatten gives it.
	doubts string
}

// withEitherFlattening reads an output with the first of each set of unknown branches or, if that fails, with none.
func withEitherFlattening[T any](output string, read func(yamlText) (T, error)) (T, error) {
	text, doubts := jinja.Flatten(output, true)
	result, err := read(yamlText{text, string(doubts)})
	if err == nil || doubts == nil {
		return result, err
	}
	text, _ = jinja.Flatten(output, false)
	return read(yamlText{text: text})
}

// topLevelEntries cuts the text before each line that starts a key of the outermost mapping.
func (y yamlText) topLevelEntries() (pieces []yamlText) {
	var start, startLine, offset, lineCount int
	cut := func() {
		doubts := y.doubts[min(startLine, len(y.doubts)):min(lineCount, len(y.doubts))]
		pieces = append(pieces, yamlText{y.text[start:offset], strings.TrimRight(doubts, "\x00")})
		start, startLine = offset, lineCount
	}
	for line := range strings.Lines(y.text) {
		if offset > 0 && !strings.ContainsRune(" \t\n#-", rune(line[0])) {
			cut()
		}
		offset += len(line)
		lineCount++
	}
	cut()
	return pieces
}

// A yamlUse says which of Salt's readers a text goes to.
type yamlUse uint8

const (
	asData yamlUse = iota
	// asState refuses a repeated key, and reads 0644 in base ten.
	asState
)

type repeatedKeyError string

func (repeatedKeyError) Error() string { return "a key is repeated" }

var (
	errNoMapping = errors.New("the state is no mapping")
	errTooLarge  = errors.New("the YAML is too large or too deep")
	errOddKey    = errors.New("a key is no scalar")
)

// maxElementsPerByte bounds what aliases repeat.
const maxElementsPerByte = 4

type yamlReader struct {
	yamlText
	library *Library
	use     yamlUse
	count   int
	err     error
}

// readYAML returns a value that must not be changed. What is on a line of an unknown branch is perhaps there.
func (l *Library) readYAML(text yamlText, use yamlUse) (jinja.Value, error) {
	root, err := yamldoc.Decode(text.text)
	if root == nil || err != nil {
		return jinja.Value{}, err
	}
	r := &yamlReader{yamlText: text, library: l, use: use}
	value := r.value(root, 0)
	return value, r.err
}

func (r *yamlReader) isDoubtful(n *yaml.Node) bool {
	return n.Line <= len(r.doubts) && r.doubts[n.Line-1] != 0
}

func (r *yamlReader) value(n *yaml.Node, depth int) jinja.Value {
	r.count++
	if r.count > maxElementsPerByte*len(r.text) || depth > jinja.MaxDepth {
		r.err = errTooLarge
	}
	switch {
	case r.err != nil:
		return jinja.Value{}
	case n.Kind == yaml.AliasNode:
		return r.value(n.Alias, depth+1)
	case n.Kind == yaml.MappingNode:
		return r.mapping(n, depth)
	case n.Kind == yaml.SequenceNode:
		items := make([]jinja.Value, len(n.Content))
		for i, item := range n.Content {
			items[i] = r.member(item, item, depth)
		}
		return jinja.NewList(items)
	}
	return r.scalar(n)
}

// member reads an item or a mapping's value, which starts at its key.
func (r *yamlReader) member(start, n *yaml.Node, depth int) jinja.Value {
	value := r.value(n, depth+1)
	if r.isDoubtful(start) || n.Kind == yaml.ScalarNode && r.isDoubtful(n) {
		return value.Perhaps()
	}
	return value
}

var leadingZero = regexp.MustCompile(`^0\d+$`)

func (r *yamlReader) scalar(n *yaml.Node) jinja.Value {
	if r.use == asState && n.Style == 0 && strings.HasPrefix(n.Value, "0") && leadingZero.MatchString(n.Value) {
		return jinja.Scalar(jinja.Int, n.Value)
	}
	kind, text, err := yamldoc.TypeOf(n)
	switch {
	case err != nil && n.Style&yaml.TaggedStyle != 0:
		r.err = err
	case kind == yamldoc.Time:
		text = n.Value
	case kind < yamldoc.Time:
		return jinja.Scalar(scalarKinds[reclass.Kind(kind)], text)
	}
	return r.library.redeem(text)
}

func (r *yamlReader) mapping(n *yaml.Node, depth int) jinja.Value {
	d := jinja.NewDict(nil)
	d.Reserve(len(n.Content) / 2)
	var merged []jinja.Value
	isOpen := false
	for i := 0; i+1 < len(n.Content); i += 2 {
		name, value := r.value(n.Content[i], depth+1), r.member(n.Content[i], n.Content[i+1], depth)
		key := jinja.Key{Kind: name.Kind(), Text: name.String()}
		earlier, isRepeated := d.Get(key)
		switch {
		case n.Content[i].Tag == "!!merge":
			merged = append(append(merged, value), value.Items()...)
			continue
		case name.Kind() == jinja.Map || name.IsSequence():
			r.err = errOddKey
		case name.Kind() == jinja.Unknown && value.Guess().Kind() == jinja.Unknown:
			isOpen = true
			continue
		case name.Kind() == jinja.Unknown:
		case isRepeated && r.use == asState && earlier.Kind() != jinja.Unknown && value.Kind() != jinja.Unknown:
			r.err = repeatedKeyError(key.Text)
		}
		d.Set(key, value)
	}
	for _, other := range merged {
		addMissing(d, other.Dict())
	}
	if isOpen {
		d.Open()
	}
	d.Seal()
	return d.Value()
}

func addMissing(into, from *jinja.Dict) {
	if from == nil {
		return
	}
	for _, entry := range from.Entries() {
		if _, isSet := into.Get(entry.Key); !isSet {
			into.Set(entry.Key, entry.Value)
		}
	}
}

// valueOf converts what a settings file or an include states.
func valueOf(element *yamldoc.Element) jinja.Value {
	element = element.Target()
	switch element.Kind {
	case yamldoc.Map:
		d := jinja.NewDict(nil)
		for name, member := range element.Pairs() {
			d.Set(jinja.Name(name.Text), valueOf(member))
		}
		return d.Value()
	case yamldoc.List:
		var items []jinja.Value
		for item := range element.Items() {
			items = append(items, valueOf(item))
		}
		return jinja.NewList(items)
	}
	if jinja.HasPlaceholder(element.Text) {
		return jinja.NewText(element.Text)
	}
	return jinja.Scalar(scalarKinds[min(reclass.Kind(element.Kind), reclass.String)], element.Text)
}
