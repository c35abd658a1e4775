// Package model is one version of a model: its files, its nodes and their resolved pillars.
// A new version shares whatever a change does not reach.
package model

import (
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/schema"
)

// A Model is immutable and safe for concurrent use. It reads each file when that is first needed.
type Model struct {
	Setup
	Config *config.Config
	// Dialect and Schemas follow from the kind of model.
	Dialect Dialect
	Schemas *schema.Set
	FS      source.Overlay

	tree  *tree
	loose []string
	// files are in the order of the scan. byID has nil for a file that is gone.
	files, byID []*File
	// readers is shared by all versions that have the same settings.
	readers       *reclass.Readers
	footprint     footprint
	absences      *sync.Map
	inputs        inputs
	secretSources func() map[string]bool
	secretKeys    func() map[string]bool
	secretPillars func() map[string]bool
	isEncrypted   func() func(path string) bool
}

// A Location says which files make up a model.
type Location struct {
	Root string
	// Loose lists plain pillars, and other files outside the class and node trees.
	Loose []string
}

// Open reads a model's settings and lists its files. A mistake in the settings is a *config.Error.
func Open(fsys source.Overlay, at Location, setup Setup) (*Model, error) {
	settings, err := config.Load(fsys, at.Root, setup.RuleNames)
	if err != nil {
		return nil, err
	}
	dialect := setup.Dialects[settings.Kind]
	m := &Model{Setup: setup, Config: settings, Dialect: dialect, Schemas: dialect.Schemas(), FS: fsys, loose: at.Loose, readers: new(reclass.Readers)}
	m.adopt(m.scan(new(tree), nil), func(entry) *File { return nil })
	m.FS = fsys.SharedWith(m.tree.namesakes, nil)
	return m, nil
}

// adopt gives the model its files. kept returns an earlier version's if that is still the same, and else nil.
func (m *Model) adopt(names *tree, kept func(entry) *File) {
	m.tree, m.inputs.fsys = names, m.FS
	m.absences = new(sync.Map)
	if m.Dialect.AbsenceGoesByNames() {
		m.absences = &names.absences
	}
	m.secretSources = sync.OnceValue(m.findSecretSources)
	m.secretPillars = sync.OnceValue(m.findSecretPillars)
	m.secretKeys = sync.OnceValue(m.findSecretKeys)
	m.isEncrypted = sync.OnceValue(func() func(string) bool { return m.EncryptedIn(m.Config.Root) })
	m.files, m.byID = make([]*File, len(names.entries)), make([]*File, names.nextID)
	for i, entry := range names.entries {
		file := kept(entry)
		if file == nil {
			file = &File{entry: entry, model: m}
		}
		m.files[i], m.byID[entry.ID] = file, file
	}
}

// Files returns every file of the model. The caller must not change the slice.
func (m *Model) Files() []*File { return m.files }

// File returns the file at path, or nil.
func (m *Model) File(path string) *File { return m.fileIn(m.tree.byPath, path) }

// FileWithID returns nil if this version has no such file.
func (m *Model) FileWithID(id FileID) *File {
	if int(id) >= len(m.byID) {
		return nil
	}
	return m.byID[id]
}

// IDLimit is above the ID of every file.
func (m *Model) IDLimit() int { return len(m.byID) }

// Class returns the file of the named class, or nil.
func (m *Model) Class(name string) *File {
	// Salt takes a folder's init.sls by its own name too.
	if m.Config.Kind == config.Pillars && strings.HasSuffix(name, ".init") {
		return m.File(m.FileFor(name))
	}
	return m.fileIn(m.tree.classes, name)
}

// ClassNames yields the name of every class, in no order.
func (m *Model) ClassNames() iter.Seq[string] { return maps.Keys(m.tree.classes) }

// Matching returns the names of the classes that fit a pattern, sorted. The caller must not change the slice.
func (m *Model) Matching(pattern string) []string {
	if known, isKnown := m.tree.matches.Load(pattern); isKnown {
		return known.([]string)
	}
	var names []string
	for name := range m.tree.classes {
		if reclass.Fits(pattern, name) || name == pattern {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	m.tree.matches.Store(pattern, names)
	return names
}

// Top returns the top file of a tree of pillars, or nil.
func (m *Model) Top() *File { return m.File(filepath.Join(m.tree.classesDir, config.TopFileName)) }

// HasOnlyLooseFiles reports whether the model has neither classes nor nodes.
func (m *Model) HasOnlyLooseFiles() bool { return len(m.tree.classes)+len(m.tree.nodes) == 0 }

// HasClassesUnder reports whether any class's name starts with the given one or two parts.
func (m *Model) HasClassesUnder(prefix string) bool { return m.tree.populated[prefix] }

// ClassFolder returns where the classes below a path are, or would be.
func (m *Model) ClassFolder(path ...string) string {
	below := strings.TrimPrefix(strings.Join(path, "/")+"/", m.Config.ClassPrefix)
	return filepath.Join(m.tree.classesDir, below)
}

// FileFor returns the path that a new class of some name would have.
func (m *Model) FileFor(class string) string {
	ending := ".yml"
	if m.Config.Kind == config.Pillars {
		ending = ".sls"
	}
	return m.ClassFolder(strings.Split(class, ".")...) + ending
}

// Subtrees returns, by name, the folders right below one at the top of the classes that have anything in them.
// Mounts are among them. The caller must not change the map.
func (m *Model) Subtrees(top string) map[string]string { return m.tree.subtrees[top] }

// Absence says whether a class that does not exist belongs to a whole tree that the checkout lacks.
func (m *Model) Absence(class string) reclass.Absence {
	absence, known := m.absences.Load(class)
	if !known {
		absence = m.findAbsence(class)
		m.absences.Store(class, absence)
	}
	return absence.(reclass.Absence)
}

func (m *Model) findAbsence(class string) reclass.Absence {
	if m.tree.templated[class] {
		return reclass.Absence{IsAbsent: true, Reason: "it is still to be written from its template"}
	}
	return m.Dialect.Absence(m, class)
}

func (m *Model) fileIn(ids map[string]FileID, key string) *File {
	if id, known := ids[key]; known {
		return m.byID[id]
	}
	return nil
}

type library struct{ *Model }

func (l library) Class(name string) (*reclass.Entity, int32) {
	if file := l.Model.Class(name); file != nil && l.Read(file) != nil {
		return file.Content().Entity, file.ID
	}
	return nil, 0
}

// noClasses is the library of a loose pillar, which cannot say where its includes are.
type noClasses struct{}

func (noClasses) Class(string) (*reclass.Entity, int32) { return nil, 0 }
func (noClasses) Matching(string) []string              { return nil }

func (noClasses) Absence(string) reclass.Absence {
	return reclass.Absence{IsAbsent: true, Reason: "no top file says where the pillars are"}
}

// Reread reads a file of a resolver's library again, in another way.
func Reread(classes reclass.Library, number int32, read func(Text) Reading) *reclass.Entity {
	m := classes.(library).Model
	file := m.byID[number]
	if !file.Content().IsTemplate && len(file.Content().Entity.Classes) == 0 {
		return file.Content().Entity
	}
	return read(Text{File: file.Source(), Name: file.Name, Role: file.Role, Settings: m.Config, fsys: m.FS, Import: func(path string) *source.File {
		text, err := m.ReadInput(path)
		if err != nil {
			return nil
		}
		return m.imported(path, text)
	}}).Entity
}
