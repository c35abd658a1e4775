package diff

import (
	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// secretTexts holds the texts that are secret somewhere in either version, and so are hidden under any key.
type secretTexts map[string]bool

func (s secretTexts) add(kind reclass.Kind, text string) {
	// A switch, or a number of a few digits, is equal to too much that has nothing to do with it.
	const fewDigits = 3
	if kind == reclass.String && text != "" || kind == reclass.Int && len(text) > fewDigits {
		s[text] = true
	}
}

// addWritten takes the literal secrets of a file.
func (s secretTexts) addWritten(content *model.Content) {
	content.Parameters().Walk(func(steps []yamldoc.Step) {
		last := steps[len(steps)-1]
		if len(steps) > 1 && last.Value.IsScalar() && reclass.IsSecretStep(steps[len(steps)-2].Value, last) {
			s.add(reclass.Kind(last.Value.Kind), last.Value.Text)
		}
	})
}

// addChanged takes the secrets in a value, and the values with harmless names that they are made from.
func (s secretTexts) addChanged(value reclass.Value) {
	for item := range value.Items() {
		s.addChanged(item)
	}
	if !value.Kind().IsScalar() || !value.IsSecretByKey() {
		return
	}
	s.add(value.Scalar())
	if source := value.Source(); source.Exists() {
		s.addChanged(source.Feeding(value))
		return
	}
	for _, reference := range value.References() {
		if _, target := value.Pillar().Follow(reference); !s[target.Text()] {
			s.addChanged(target.Feeding(value))
		}
	}
}

func (c comparison) secrecyFor(nodes []NodeChanges) display.Secrecy {
	secrets := secretTexts{}
	for _, node := range nodes {
		for _, change := range node.Changes {
			secrets.addChanged(change.Before)
			secrets.addChanged(change.After)
		}
	}
	for _, file := range c.after.Files() {
		secrets.addWritten(file.Content())
	}
	for _, file := range c.before.Files() {
		if file != c.after.File(file.Path) {
			secrets.addWritten(file.Content())
		}
	}
	return display.Public(secrets)
}
