// Package model is one version of a model: its files, its nodes and their resolved pillars.
// A new version shares whatever a change does not reach.
package model

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"k8s-pillar-ls/analysis/config"
	"k8s-pillar-ls/analysis/parallel"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/source"
	"k8s-pillar-ls/analysis/suggest"
)

// A Model is immutable and safe for concurrent use. It does its work when it is first asked.
type Model struct {
	Config *config.Config
	FS     source.Overlay

	tree      *tree
	loose     []string
	files     []*File
	resolver  *reclass.Resolver
	known     *knownNodes
	footprint footprint
	// latestIndex is of this version, or else of the last one with the same files that had any.
	latestIndex atomic.Pointer[inclusionIndex]

	secretSources func() map[string]bool
	// inputs holds the text of each file outside the classes and nodes that has been read, by path.
	inputs sync.Map

	resolving  chan struct{}
	resolution *Resolution
}

// A Location says which files make up a model.
type Location struct {
	Root string
	// Loose lists plain pillars, and other files outside the class and node trees.
	Loose []string
	// ReadsAll is set when every file is going to be needed.
	ReadsAll bool
}

// Open reads a model's settings and lists its files. A mistake in the settings is a *config.Error.
func Open(fsys source.Overlay, at Location) (*Model, error) {
	settings, err := config.Load(fsys, at.Root)
	if err != nil {
		return nil, err
	}
	m := newModel(settings, fsys, nil, at.Loose)
	// Listing folders takes one processor, so another may start to read.
	ahead := make(chan *File, 1024)
	var reading sync.WaitGroup
	reading.Go(func() {
		for file := range ahead {
			file.Content()
		}
	})
	defer func() {
		for close(ahead); len(ahead) > 0; {
			<-ahead
		}
		reading.Wait()
	}()
	m.tree = scan(fsys, settings, at.Loose, func(found entry) {
		m.files = append(m.files, m.newFile(found, nil))
		if at.ReadsAll && len(ahead) < cap(ahead) {
			ahead <- m.files[len(m.files)-1]
		}
	})
	return m, nil
}

func newModel(settings *config.Config, fsys source.Overlay, names *tree, loose []string) *Model {
	m := &Model{Config: settings, FS: fsys, tree: names, loose: loose, resolving: make(chan struct{}, 1)}
	m.secretSources = sync.OnceValue(m.findSecretSources)
	m.known = &knownNodes{nodes: map[nodeKey]*Node{}}
	m.resolver = &reclass.Resolver{Options: settings.Reclass, Classes: library{m}, Inventory: m.inventory}
	return m
}

func (m *Model) newFile(at entry, earlier *File) *File {
	file := &File{entry: at, fsys: m.FS, options: m.Config.Reclass}
	if earlier != nil && earlier.entry == at {
		file.earlier = earlier.content.Load()
	}
	return file
}

// A Change says what is different in the next version of a model.
type Change struct {
	// Texts holds unsaved text by path.
	Texts map[string]string
	// Reverted lists the paths whose unsaved text is gone, and Touched those that changed on disk.
	Reverted, Touched []string
	// Loose lists files to take in as loose ones, and Dropped those to let go.
	Loose, Dropped []string
	// Rescan is set when any file may have changed, come or gone.
	Rescan bool
	// FS, if set, takes the place of the disk. It implies Rescan.
	FS source.FS
}

// LooseAfter returns the loose files with those that the change takes in, less those that it lets go, sorted.
func (c Change) LooseAfter(before []string) []string {
	loose := slices.DeleteFunc(slices.Concat(before, c.Loose), func(path string) bool { return slices.Contains(c.Dropped, path) })
	slices.Sort(loose)
	return slices.Compact(loose)
}

// With returns the model after a change.
func (m *Model) With(change Change) (*Model, error) {
	change = m.throughLinks(change)
	fsys := m.FS.Without(change.Reverted).With(change.Texts)
	if change.FS != nil {
		fsys.FS, change.Rescan = change.FS, true
	}
	paths := slices.Concat(slices.Collect(maps.Keys(change.Texts)), change.Reverted, change.Touched)
	loose := slices.DeleteFunc(change.LooseAfter(m.loose), func(path string) bool {
		return (change.Rescan || slices.Contains(paths, path)) && !exists(fsys, path)
	})
	if (change.Rescan || slices.ContainsFunc(paths, m.IsSettingsFile)) && !m.Config.StillHolds(fsys) {
		return Open(fsys, Location{Root: m.Config.Root, Loose: loose})
	}

	names := m.tree
	if change.Rescan || !slices.Equal(loose, m.loose) ||
		slices.ContainsFunc(paths, func(path string) bool { return (m.File(path) != nil) != exists(fsys, path) && m.Covers(path) }) {
		if rescanned := scan(fsys, m.Config, loose, func(entry) {}); !slices.Equal(rescanned.entries, names.entries) ||
			!slices.Equal(rescanned.faults, names.faults) || !slices.Equal(rescanned.folders, names.folders) || !maps.Equal(rescanned.links, names.links) {
			names = rescanned
		}
	}
	next := newModel(m.Config, fsys, names, loose)
	if names != m.tree {
		for _, entry := range names.entries {
			next.files = append(next.files, next.newFile(entry, m.File(entry.Path)))
		}
		return next, nil
	}

	if change.Rescan {
		paths = slices.Collect(maps.Keys(names.byPath))
	}
	next.files = slices.Clone(m.files)
	slices.Sort(paths)
	paths = slices.Compact(paths)
	parallel.For(context.Background(), len(paths), func(i int) {
		if slot, known := names.byPath[paths[i]]; known && !m.files[slot].stillHolds(fsys) {
			next.files[slot] = next.newFile(names.entries[slot], nil)
		}
	})
	var changed []int32
	for slot, file := range next.files {
		if file != m.files[slot] {
			changed = append(changed, int32(slot))
		}
	}
	next.known = m.known.after(changed)
	next.latestIndex.Store(m.latestIndex.Load())
	return next, nil
}

func exists(fsys source.FS, path string) bool {
	_, err := fsys.ReadFile(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// stillHolds reports whether the file has been read, and has the same text in fsys.
func (f *File) stillHolds(fsys source.FS) bool {
	content := f.content.Load()
	if content == nil || content.unreadable {
		return false
	}
	text, err := fsys.ReadFile(f.Path)
	return err == nil && text == content.Doc.File.Text
}

// ChangedSince returns the files that an earlier version has with other text. It fails if any came or went.
func (m *Model) ChangedSince(earlier *Model) (files []*File, ok bool) {
	if m.tree != earlier.tree {
		return nil, false
	}
	for slot, file := range m.files {
		if file != earlier.files[slot] {
			files = append(files, file)
		}
	}
	return files, true
}

// IsSettingsFile reports whether the file at path decides how the whole model is read.
func (m *Model) IsSettingsFile(path string) bool {
	return path == filepath.Join(m.Config.Root, config.FileName) || path == filepath.Join(m.Config.Root, config.ReclassFileName)
}

// Covers reports whether a file at path is, or would be, part of the model.
func (m *Model) Covers(path string) bool {
	if m.File(path) != nil {
		return true
	}
	for _, dir := range slices.AppendSeq([]string{m.tree.classesDir, m.tree.nodesDir}, maps.Values(m.tree.formulas)) {
		if reclass.HasModelExtension(path) && source.Within(dir, path) {
			return !slices.ContainsFunc(strings.Split(filepath.Dir(path)[len(dir):], string(filepath.Separator)), reclass.SkipsFolder)
		}
	}
	return false
}

// Files returns every file of the model. The caller must not change the slice.
func (m *Model) Files() []*File { return m.files }

// GuessSize returns about how many bytes the files hold, going by a few of them.
func (m *Model) GuessSize() (bytes int64) {
	const samples = 64
	step := len(m.files)/samples + 1
	for i := 0; i < len(m.files); i += step {
		if info, err := m.FS.Stat(m.files[i].Path); err == nil {
			bytes += min(info.Size(), source.MaxFileSize) * int64(step)
		}
	}
	return bytes
}

// ClusterFolder returns where the classes of a cluster are, if it has any.
func (m *Model) ClusterFolder(cluster string) string {
	return filepath.Join(m.tree.classesDir, "cluster", cluster)
}

// ServiceFolder returns where the service classes are installed.
func (m *Model) ServiceFolder() string { return filepath.Join(m.tree.classesDir, "service") }

// Formulas returns the names of the formulas whose service classes are there, sorted.
func (m *Model) Formulas() []string { return slices.Sorted(maps.Keys(m.tree.formulas)) }

// FormulaFolder returns the folder of a formula's service classes, or "".
func (m *Model) FormulaFolder(name string) string { return m.tree.formulas[name] }

// File returns the file at path, or nil.
func (m *Model) File(path string) *File { return m.fileIn(m.tree.byPath, path) }

// Class returns the file of the named class, or nil.
func (m *Model) Class(name string) *File { return m.fileIn(m.tree.classes, name) }

// ClassNames yields the name of every class, in no order.
func (m *Model) ClassNames() iter.Seq[string] { return maps.Keys(m.tree.classes) }

// Absence says whether a class that does not exist belongs to a whole tree that the checkout lacks.
func (m *Model) Absence(class string) reclass.Absence {
	switch top, second := topNames(class); {
	case top == "service" && !m.tree.populated[second]:
		// reclass would stop at it on the Salt master too.
		if ignored, _ := m.Config.Reclass.IgnoresMissing(class); !ignored && m.MeantServiceClass(class) != "" {
			return reclass.NotAbsent
		}
		return reclass.AbsentFormula
	case top == "system" && !m.tree.populated[top], len(m.tree.classes)+len(m.tree.nodes) == 0:
		return reclass.AbsentTree
	}
	return reclass.NotAbsent
}

func (m *Model) fileIn(slots map[string]int32, key string) *File {
	if slot, known := slots[key]; known {
		return m.files[slot]
	}
	return nil
}

type library struct{ *Model }

func (l library) Class(name string) (*reclass.Entity, int32) {
	if slot, known := l.tree.classes[name]; known && l.read(slot) != nil {
		return l.files[slot].Content().Entity, slot
	}
	return nil, 0
}

// ReadInput returns the text of a file that is no class or node and yet has a say in the findings, or "".
func (m *Model) ReadInput(path string) string {
	text, _ := m.FS.ReadFile(path)
	first, _ := m.inputs.LoadOrStore(path, text)
	return first.(string)
}

// InputsHold reports whether fsys has what ReadInput has returned.
func (m *Model) InputsHold(fsys source.FS) bool {
	for path, text := range m.inputs.Range {
		if current, _ := fsys.ReadFile(path.(string)); current != text {
			return false
		}
	}
	return true
}

// MeantServiceClass returns the installed class that a service class is, once a slip in its formula's name is mended, or "".
func (m *Model) MeantServiceClass(class string) string {
	if meant, known := m.tree.meantClasses.Load(class); known {
		return meant.(string)
	}
	formula, rest, _ := strings.Cut(strings.TrimPrefix(class, "service."), ".")
	meant := strings.TrimSuffix("service."+suggest.Nearest(formula, maps.Keys(m.tree.formulas))+"."+rest, ".")
	if m.Class(meant) == nil {
		meant = ""
	}
	m.tree.meantClasses.Store(class, meant)
	return meant
}
