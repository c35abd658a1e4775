package model

import "strings"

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
