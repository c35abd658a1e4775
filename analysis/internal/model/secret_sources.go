package model

import (
	"context"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/internal/parallel"
)

// IsSourceOfSecret reports whether any file makes a secret from the parameter at a path.
func (m *Model) IsSourceOfSecret(path []string) bool {
	joined := strings.Join(path, "\x00")
	return joined != "" && m.secretSources()[joined]
}

func (m *Model) findSecretSources() map[string]bool {
	sources := map[string]bool{}
	// For some commands this is the first look at most files.
	for _, paths := range parallel.Map(context.Background(), m.files, secretSourcesIn) {
		for _, path := range paths {
			sources[path] = true
		}
	}
	return sources
}

func secretSourcesIn(file *File) (paths []string) {
	entity := file.Content().Entity
	if entity == nil {
		return nil
	}
	for _, reference := range entity.References {
		if reference.IsWholeSecret() {
			paths = append(paths, strings.Join(reference.Path, "\x00"))
		}
	}
	if text := file.Source().Text; strings.Contains(text, "value:") || strings.Contains(text, " &") {
		paths = append(paths, unnamedSecretsIn(file.Content())...)
	}
	return paths
}

// unnamedSecretsIn returns the path of each anchor that a secret copies, and of each value beside a secret's name,
// since another file may override that alone.
func unnamedSecretsIn(content *Content) (paths []string) {
	anchors := map[*yamldoc.Element]string{}
	content.Parameters().Walk(func(steps []yamldoc.Step) {
		last := steps[len(steps)-1]
		if last.Key == nil {
			return
		}
		if last.Value.Kind != yamldoc.Alias && last.Value.Anchor() != "" {
			anchors[last.Value] = joinedPath(content, steps)
		}
		isAlias, isLabelled := last.Value.Kind == yamldoc.Alias, reclass.IsLabelledKey(last.Key.Text)
		if !isAlias && !isLabelled || !reclass.IsSecretStep(steps[len(steps)-2].Value, last) {
			return
		}
		if isAlias {
			paths = append(paths, anchors[last.Value.Target()])
		}
		if isLabelled {
			paths = append(paths, joinedPath(content, steps))
		}
	})
	return paths
}

// joinedPath returns "" for a place in a list, which no path names.
func joinedPath(content *Content, steps []yamldoc.Step) string {
	var path []string
	for _, step := range steps[1:] {
		if step.Key == nil {
			return ""
		}
		path = append(path, content.Options.KeyName(step.Key))
	}
	return strings.Join(path, "\x00")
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
