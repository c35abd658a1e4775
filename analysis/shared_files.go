package analysis

import (
	"cmp"
	"fmt"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// requireUnshared fails if another model of the repository has a file that an edit rewrites, since the proof leaves
// that model out.
func (s *Snapshot) requireUnshared(rewrites []Rewrite) error {
	if len(rewrites) == 0 {
		return nil
	}
	fsys := s.model.FS
	var others []*Snapshot
	for _, location := range mergeLocations(locate(fsys, cmp.Or(source.RepositoryOf(fsys, s.Root()), s.Root()), true)) {
		if location.Root == s.Root() {
			continue
		}
		// A model whose settings have a mistake cannot say which files it has.
		if other, err := open(fsys, model.Location{Root: location.Root}); err == nil {
			others = append(others, other)
		}
	}
	return s.requireUnsharedWith(others, rewrites)
}

func (s *Snapshot) requireUnsharedWith(others []*Snapshot, rewrites []Rewrite) error {
	fsys, rewritten := s.model.FS, map[string]bool{}
	for _, rewrite := range rewrites {
		if target, err := fsys.RealPath(rewrite.File.Path); err == nil {
			rewritten[target] = true
		}
	}
	own, _ := fsys.RealPath(s.Root()) // it has just been read
	for _, other := range others {
		if root, _ := fsys.RealPath(other.Root()); root == own {
			continue
		}
		for _, file := range other.model.Files() {
			if target, _ := fsys.RealPath(file.Path); rewritten[target] {
				return fmt.Errorf("%s would change with the model at %s, and is part of another model too; give each its own copy first", file.Path, s.Root())
			}
		}
	}
	return nil
}
