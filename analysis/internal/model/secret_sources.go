package model

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// IsSourceOfSecret reports whether any file makes a secret from the parameter at a path.
func (m *Model) IsSourceOfSecret(path []string) bool {
	return m.secretSources()[strings.Join(path, "\x00")]
}

func (m *Model) findSecretSources() map[string]bool {
	sources := map[string]bool{}
	for _, file := range m.files {
		entity := file.Content().Entity
		if entity == nil {
			continue
		}
		for _, reference := range entity.References {
			if reference.IsWholeSecret() {
				sources[strings.Join(reference.Path, "\x00")] = true
			}
		}
		if strings.Contains(file.Source().Text, "value:") {
			addLabelledSecrets(sources, file.Content())
		}
	}
	return sources
}

// addLabelledSecrets takes the path of each value beside a secret's name, since another file may override it alone.
func addLabelledSecrets(sources map[string]bool, content *Content) {
	content.Parameters().Walk(func(steps []yamldoc.Step) {
		last := steps[len(steps)-1]
		if last.Key == nil || !reclass.IsLabelledKey(last.Key.Text) || !reclass.IsSecretStep(steps[len(steps)-2].Value, last) {
			return
		}
		var path []string
		for _, step := range steps[1:] {
			// No class overrides a part of a list's item.
			if step.Key == nil {
				return
			}
			path = append(path, content.Options.KeyName(step.Key))
		}
		sources[strings.Join(path, "\x00")] = true
	})
}

// IsIncludedAsSecret reports whether any pillar includes a file under a secret's key.
func (m *Model) IsIncludedAsSecret(path string) bool { return m.secretPillars()[path] }

func (m *Model) findSecretPillars() map[string]bool {
	paths := map[string]bool{}
	var visit func(file *File, isSecret bool)
	visit = func(file *File, isSecret bool) {
		for _, entry := range file.Content().Entity.Classes {
			if !isSecret && !secret.IsPath(append(slices.Clip(entry.Terms.Under), "")) {
				continue
			}
			for _, name := range slices.Concat(m.Matching(entry.Name), m.Matching(entry.Terms.Also)) {
				if included := m.Class(name); !paths[included.Path] {
					paths[included.Path] = true
					visit(included, true)
				}
			}
		}
	}
	for _, file := range m.files {
		if file.Role == ClassFile && file.Content().IsPillar {
			visit(file, false)
		}
	}
	return paths
}
