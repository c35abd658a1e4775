package model

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// MaxSearchFolders bounds the search below a folder, which may be a whole home directory.
const MaxSearchFolders = 20_000

// Surroundings are what else a model's repository holds that an edit may break, and that no proof sees.
type Surroundings struct {
	// Templates are the paths of the states, pillars and Jinja files.
	Templates []string
	Links     []string

	model *Model
	roots []string
}

// Surroundings searches the disk anew at each call.
func (m *Model) Surroundings() *Surroundings {
	s := &Surroundings{model: m}
	top := m.Config.Root
	// The states lie beside a folder of that name.
	if config.HoldsPillarRoots(top) {
		top = filepath.Dir(top)
	}
	folders := []string{cmp.Or(source.RepositoryOf(m.FS, m.Config.Root), top)}
	for next := 0; next < min(len(folders), MaxSearchFolders); next++ {
		dir := folders[next]
		children, _ := m.FS.ReadDir(dir) // what cannot be listed is not known to be there
		isSign := func(child fs.DirEntry) bool { return slices.Contains(config.RootSigns, child.Name()) }
		if slices.ContainsFunc(children, isSign) && config.IsRoot(m.FS, dir) && !config.Claims(m.FS, m.Config.Root, dir) {
			s.roots = append(s.roots, dir)
		}
		for _, child := range children {
			switch name := child.Name(); {
			case child.Type()&fs.ModeSymlink != 0:
				s.Links = append(s.Links, filepath.Join(dir, name))
			case child.IsDir() && !reclass.SkipsFolder(name) && name != "node_modules":
				folders = append(folders, filepath.Join(dir, name))
			case slices.Contains([]string{".sls", ".jinja", ".j2"}, filepath.Ext(name)):
				s.Templates = append(s.Templates, filepath.Join(dir, name))
			}
		}
	}
	return s
}

// RequireUnshared fails if another model has a file that an edit rewrites.
func (s *Surroundings) RequireUnshared(rewrites []source.Rewrite) error {
	var others []*Model
	for _, root := range s.roots {
		if root == s.model.Config.Root {
			continue
		}
		// A model whose settings have a mistake cannot say which files it has.
		if other, err := Open(s.model.FS, Location{Root: root}, s.model.Setup); err == nil {
			others = append(others, other)
		}
	}
	return s.model.RequireUnsharedWith(others, rewrites)
}

// RequireUnsharedWith is RequireUnshared for some given models, which may include this one.
func (m *Model) RequireUnsharedWith(others []*Model, rewrites []source.Rewrite) error {
	rewritten := map[string]bool{}
	for _, rewrite := range rewrites {
		if target, err := m.FS.RealPath(rewrite.File.Path); err == nil {
			rewritten[target] = true
		}
	}
	own, _ := m.FS.RealPath(m.Config.Root) // it has just been read
	for _, other := range others {
		if root, _ := m.FS.RealPath(other.Config.Root); root == own || len(rewritten) == 0 {
			continue
		}
		for _, file := range other.Files() {
			if target, _ := m.FS.RealPath(file.Path); rewritten[target] {
				return fmt.Errorf("%s would change with the model at %s, and is part of another model too; give each its own copy first", file.Path, m.Config.Root)
			}
		}
	}
	return nil
}
