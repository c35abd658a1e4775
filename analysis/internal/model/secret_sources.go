package model

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/secret"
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
	}
	return sources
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
