package model

import (
	"context"
	"regexp"
	"slices"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/internal/parallel"
)

// A key may be a secret itself: a token that leads to its user, or the rest of a password that a comma has cut.
// So a key that stands where secrets do is hidden, unless the model also has that name in the open.

// IsSecretKey reports whether the name of a key is written only where secrets are.
func (m *Model) IsSecretKey(name string) bool { return m.secretKeys()[name] }

// SecretKeysAt returns the names of the secret keys on the way to a span.
func (m *Model) SecretKeysAt(span source.Span) (names []string) {
	file := m.File(span.File.Path)
	if file == nil {
		return nil
	}
	steps := file.Content().Parameters().StepsTo(span.Start)
	for i, step := range steps {
		if endsInCoveredKey(steps[:i+1]) && m.IsSecretKey(step.Key.Text) {
			names = append(names, step.Key.Text)
		}
	}
	return names
}

func (m *Model) findSecretKeys() map[string]bool {
	const filesAtOnce = 512
	shares := parallel.Map(context.Background(), slices.Collect(slices.Chunk(m.files, filesAtOnce)), keyNamesIn)
	secretKeys := map[string]bool{}
	for _, share := range shares {
		for name := range share.covered {
			secretKeys[name] = !slices.ContainsFunc(shares, func(other keyNames) bool { return other.open[name] })
		}
	}
	return secretKeys
}

// keyNames holds the names that some files have where secrets stand, and those that they have in the open.
type keyNames struct{ covered, open map[string]bool }

func keyNamesIn(files []*File) keyNames {
	covered, open := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		content := file.Content()
		content.Parameters().Walk(func(steps []yamldoc.Step) {
			if key := steps[len(steps)-1].Key; endsInCoveredKey(steps) {
				covered[key.Text] = true
			} else if key != nil {
				open[key.Text] = true
			}
		})
		if content.Entity == nil || file.isEncrypted {
			continue
		}
		for _, reference := range content.Entity.References {
			for _, name := range reference.Path {
				open[name] = open[name] || !reference.MayBeText()
			}
		}
	}
	return keyNames{covered, open}
}

// settingName matches what people name a setting, and no generator makes.
var settingName = regexp.MustCompile(`^[a-z]*(?:_[a-z]+)+$`)

// endsInCoveredKey reports whether the last step has a key that stands where secrets do.
func endsInCoveredKey(steps []yamldoc.Step) bool {
	last := steps[len(steps)-1]
	if last.Key == nil {
		return false
	}
	isSecretsKey := func(step yamldoc.Step) bool { return step.Key != nil && secret.IsKey(step.Key.Text) }
	isCovered := last.Key.File.IsSecret || slices.ContainsFunc(steps[:len(steps)-1], isSecretsKey) || isCutFromSecret(steps[len(steps)-2].Value, last)
	return isCovered && !settingName.MatchString(last.Key.Text)
}

// isCutFromSecret is true of b in {password: a,b}.
func isCutFromSecret(mapping *yamldoc.Element, entry yamldoc.Step) bool {
	if mapping.Style != yamldoc.Flow || entry.Value.Kind != yamldoc.Null {
		return false
	}
	for before := range mapping.Between(mapping.Span().Start, entry.Key.Span().Start-1) {
		if reclass.IsSecretStep(mapping, before) {
			return true
		}
	}
	return false
}
