package model

import (
	"maps"
	"path/filepath"
	"slices"

	"k8s-pillar-ls/analysis/internal/source"
)

// Links can give one file several names in a model. A change to one of them is a change to all.

func (s *scanner) noteLink(path string) {
	if target, err := s.fsys.RealPath(path); err == nil {
		s.links[path] = target
	}
}

func (s *scanner) findNamesakes(root string) {
	if len(s.links) == 0 {
		return
	}
	realRoot, _ := s.fsys.RealPath(root)
	byTarget := map[string][]string{}
	for _, link := range slices.Sorted(maps.Keys(s.links)) {
		target := s.links[link]
		if source.Within(realRoot, target) {
			target = filepath.Join(root, target[len(realRoot):])
		}
		byTarget[target] = append(byTarget[target], link)
	}
	s.namesakes = map[string][]string{}
	for target, paths := range byTarget {
		if _, inModel := s.byPath[target]; inModel {
			paths = slices.Insert(paths, 0, target)
		} else {
			paths = append(paths, target)
		}
		for _, path := range paths {
			s.namesakes[path] = paths
		}
	}
}

// Namesakes returns every path that leads to the file at path, the real one too if it is outside the model.
func (m *Model) Namesakes(path string) []string {
	if paths := m.tree.namesakes[path]; paths != nil {
		return paths
	}
	return []string{path}
}

// Original returns the file under the one of its names that edits are made to.
func (m *Model) Original(file *source.File) *source.File {
	if paths := m.tree.namesakes[file.Path]; paths != nil && m.File(paths[0]).Source().Text == file.Text {
		return m.File(paths[0]).Source()
	}
	return file
}
