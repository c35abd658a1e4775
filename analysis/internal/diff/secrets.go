package diff

import (
	"strings"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/schema"
)

// SecretClues tell of the secrets that the model's own text does not give away.
type SecretClues struct {
	// IsPrivate holds for a file whose values are all secret.
	IsPrivate func(*model.File) bool
	// Keys knows where templates print each key.
	Keys *schema.Key
}

// A secretSearch finds the texts that are secret somewhere in either version, and so are hidden under any key.
type secretSearch struct {
	texts map[string]bool
	// written holds the scalars that the files state for each path outside a secret's key.
	written map[string][]writtenValue
	// sources holds the paths that a secret is copied from.
	sources []string
	// private holds the paths of the files whose values are all secret.
	private map[string]bool
	// followed holds the references that have been followed on each pillar.
	followed map[followedReference]bool
}

type writtenValue struct {
	*yamldoc.Element
	entity *reclass.Entity
	// name is its key, or "" in a list.
	name string
}

type followedReference struct {
	input     *reclass.Input
	reference *reclass.Reference
}

func (c comparison) secrecyFor(nodes []NodeChanges, clues SecretClues) display.Secrecy {
	s := secretSearch{texts: map[string]bool{}, written: map[string][]writtenValue{}, followed: map[followedReference]bool{}}
	s.private = map[string]bool{}
	for _, file := range c.after.Files() {
		if clues.IsPrivate(file) {
			s.private[file.Path] = true
		}
	}
	for _, node := range nodes {
		for _, change := range node.Changes {
			s.addChanged(change.Before)
			s.addChanged(change.After)
			key := clues.Keys.At(change.Path...)
			s.addPrinted(key, change.Before)
			s.addPrinted(key, change.After)
		}
	}
	for _, file := range c.after.Files() {
		s.addFile(file.Content(), s.private[file.Path])
	}
	for _, file := range c.before.Files() {
		if file != c.after.File(file.Path) {
			s.addFile(file.Content(), false)
		}
	}
	// Each path is taken once, and may bring further sources.
	for ; len(s.sources) > 0; s.sources = s.sources[1:] {
		values := s.written[s.sources[0]]
		delete(s.written, s.sources[0])
		for _, value := range values {
			s.addWritten(value)
		}
	}
	return display.Public(s.texts).WithKeysOf(c.before, c.after)
}

func (s *secretSearch) add(name string, kind reclass.Kind, text string) {
	if display.IsTelling(name, kind, text) {
		s.texts[text] = true
	}
}

func (s *secretSearch) addFile(content *model.Content, isPrivate bool) {
	if content.Entity == nil {
		return
	}
	for _, reference := range content.Entity.References {
		if reference.IsWholeSecret() {
			s.sources = append(s.sources, joinPath(reference.Path))
		}
	}
	content.Parameters().Walk(func(steps []yamldoc.Step) {
		last := steps[len(steps)-1]
		value := writtenValue{Element: last.Value, entity: content.Entity}
		if last.Key != nil {
			value.name = last.Key.Text
		}
		switch {
		case len(steps) < 2 || !value.IsScalar():
		case isPrivate || content.Doc.File.IsSecret || reclass.IsSecretStep(steps[len(steps)-2].Value, last):
			s.addWritten(value)
		case secret.IsContent(value.Text):
			for _, password := range secret.Embedded(value.Text) {
				s.add("", reclass.String, password)
			}
		default:
			path := pathOf(content, steps)
			s.written[path] = append(s.written[path], value)
		}
	})
}

func pathOf(content *model.Content, steps []yamldoc.Step) string {
	names := make([]string, len(steps)-1)
	for i, step := range steps[1:] {
		if step.Key != nil {
			names[i] = content.Options.KeyName(step.Key)
		}
	}
	return joinPath(names)
}

func joinPath(path []string) string { return strings.Join(path, "\x00") }

// addWritten takes a literal secret, or the path that it is copied from.
func (s *secretSearch) addWritten(value writtenValue) {
	s.add(value.name, reclass.Kind(value.Kind), value.Text)
	for _, reference := range value.entity.ReferencesIn(value.Element) {
		if start, end := reference.Offsets(); end-start == len(value.Text) {
			s.sources = append(s.sources, joinPath(reference.Path))
		}
	}
}

// addPrinted takes the texts in a value that a template prints as a secret. key may be nil.
func (s *secretSearch) addPrinted(key *schema.Key, value reclass.Value) {
	if key == nil {
		return
	}
	for item := range value.Items() {
		s.addPrinted(key.At(item.Name()), item)
	}
	if value.Kind().IsScalar() && display.IsPrintedAsSecret(key, value.Text()) {
		s.add(value.Name(), value.Kind(), value.Text())
	}
}

// drawsOnPrivate reports whether a value is built from a secret in a private file.
func (s *secretSearch) drawsOnPrivate(value reclass.Value, seen map[*reclass.Reference]bool) bool {
	for _, reference := range value.References() {
		if seen[reference] {
			continue
		}
		seen[reference] = true
		_, target := value.Pillar().Follow(reference)
		if !target.Exists() {
			continue
		}
		file := target.Written().Span().File
		isPrivate := file != nil && s.private[file.Path] && display.IsTelling(target.Name(), target.Kind(), target.Text())
		if isPrivate || s.drawsOnPrivate(target, seen) {
			return true
		}
	}
	return false
}

// addChanged takes the secrets in a value, and the values with harmless names that they are made from.
func (s *secretSearch) addChanged(value reclass.Value) {
	for item := range value.Items() {
		s.addChanged(item)
	}
	if !value.Kind().IsScalar() {
		return
	}
	if len(s.private) > 0 && s.drawsOnPrivate(value, map[*reclass.Reference]bool{}) {
		s.add(value.Name(), value.Kind(), value.Text())
	}
	if !value.IsSecretByKey() {
		return
	}
	s.add(value.Name(), value.Kind(), value.Text())
	if source := value.Source(); source.Exists() {
		s.addChanged(source.Feeding(value))
		return
	}
	for _, reference := range value.References() {
		if key := (followedReference{value.Pillar().Input, reference}); !s.followed[key] {
			s.followed[key] = true
			_, target := value.Pillar().Follow(reference)
			s.addChanged(target.Feeding(value))
		}
	}
}
