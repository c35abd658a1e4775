package model

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/source"
)

// MaxSearchFolders bounds the search below a folder, which may be a whole home directory.
const MaxSearchFolders = 20_000

// Surroundings are what else a model's repository holds that an edit may break, and that no proof sees.
type Surroundings struct {
	Links []string

	model *Model
	// roots, templates and scripts are paths. texts reads the templates, once.
	roots, templates, scripts []string
	texts                     func() []*source.File
}

// Surroundings searches the disk anew at each call.
func (m *Model) Surroundings() *Surroundings {
	s := &Surroundings{model: m}
	s.texts = sync.OnceValue(s.readTemplates)
	top := m.Config.Root
	// The states lie beside a folder of that name.
	if config.HoldsPillarRoots(top) {
		top = filepath.Dir(top)
	}
	folders := []string{cmp.Or(source.RepositoryOf(m.FS, m.Config.Root), top)}
	amongStates := map[string]bool{}
	for next := 0; next < len(folders) && next < MaxSearchFolders; next++ {
		dir := folders[next]
		children, _ := m.FS.ReadDir(dir) // what cannot be listed is not known to be there
		if config.MayBeRoot(children) && config.IsRoot(m.FS, dir) && !config.Claims(m.FS, m.Config.Root, dir) {
			s.roots = append(s.roots, dir)
		}
		// A state may take any file near it for a template.
		isState := func(child fs.DirEntry) bool { return config.IsPillarName(child.Name()) }
		amongStates[dir] = amongStates[filepath.Dir(dir)] || slices.ContainsFunc(children, isState)
		for _, child := range children {
			switch name := child.Name(); {
			case child.Type()&fs.ModeSymlink != 0:
				s.Links = append(s.Links, filepath.Join(dir, name))
			case child.IsDir() && !config.SearchSkips(name):
				folders = append(folders, filepath.Join(dir, name))
			case !child.IsDir() && (amongStates[dir] || isTemplateName(name)):
				s.templates = append(s.templates, filepath.Join(dir, name))
			}
			if child.Type().IsRegular() && isScriptName(child.Name()) {
				s.scripts = append(s.scripts, filepath.Join(dir, child.Name()))
			}
		}
	}
	return s
}

// isTemplateName is true of Jinja, and of the Jsonnet that Kapitan compiles.
func isTemplateName(name string) bool {
	return templatedBy(name) != "" || slices.Contains([]string{".jsonnet", ".libsonnet", ".libjsonnet"}, filepath.Ext(name))
}

// Templates returns the states and templates that the model neither reads as its own nor excludes.
func (s *Surroundings) Templates() []*source.File { return slices.Clone(s.texts()) }

func (s *Surroundings) readTemplates() (texts []*source.File) {
	for _, path := range s.templates {
		file := s.model.File(path)
		if (file == nil || file.Content().Entity == nil) && !s.model.Config.Excludes(path) {
			text, _ := s.model.FS.ReadFile(path) // Salt could not read it either
			if config.IsPillarName(path) || isTemplateName(path) || jinja.HasTag(text) {
				texts = append(texts, source.NewFile(path, text))
			}
		}
	}
	return texts
}

// Scripts returns the scripts and pipelines that the model does not exclude.
func (s *Surroundings) Scripts() (texts []*source.File) {
	for _, path := range slices.DeleteFunc(slices.Clone(s.scripts), s.model.Config.Excludes) {
		text, _ := s.model.FS.ReadFile(path) // nobody could run it either
		texts = append(texts, source.NewFile(path, text))
	}
	return texts
}

func isScriptName(name string) bool {
	return slices.Contains([]string{".sh", ".bash", ".groovy", ".py"}, filepath.Ext(name)) || strings.HasPrefix(name, "Jenkinsfile") || name == "Makefile"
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
