package analysis

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/config"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/source"
)

// A Workspace follows the models that an editor has open. It is safe for concurrent use.
type Workspace struct {
	mutex   sync.Mutex
	fsys    source.Overlay
	folders []string
	open    map[string]bool
	// projects holds each model by its root.
	projects map[string]Project
}

// A Project is one model of a workspace at one moment.
type Project struct {
	model.Location
	// Snapshot is nil while a mistake in the settings, which Err then is, keeps the model from opening.
	Snapshot *Snapshot
	Err      error
	// Earlier is the latest report of a former snapshot, if there is one.
	Earlier *Report
	// Pinned is the node that the user has chosen, if any.
	Pinned string
}

// NewWorkspace returns an empty workspace over a file system.
func NewWorkspace(fsys source.FS) *Workspace {
	return &Workspace{fsys: source.Overlay{FS: fsys}, open: map[string]bool{}, projects: map[string]Project{}}
}

// Projects returns every model, in order of root.
func (w *Workspace) Projects() []Project {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.SortedFunc(maps.Values(w.projects), func(a, b Project) int { return strings.Compare(a.Root, b.Root) })
}

// Folders returns the folders that the editor has open.
func (w *Workspace) Folders() []string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.Clone(w.folders)
}

// ProjectOf returns the model that has the file at path, or else the innermost one whose root holds it,
// or else the first below it. It returns the zero Project if there is none.
func ProjectOf(projects []Project, path string) (found Project) {
	for _, project := range projects {
		if project.Snapshot != nil && project.Snapshot.File(path) != nil {
			return project
		}
		if path != "" && (source.Within(project.Root, path) || found.Root == "" && source.Within(path, project.Root)) {
			found = project
		}
	}
	return found
}

// Pin makes one node of a model the one that questions are about, or with "" all of them again.
func (w *Workspace) Pin(root, node string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if project, known := w.projects[root]; known {
		project.Pinned = node
		w.projects[root] = project
	}
}

// ChangeFolders adds and removes folders of the editor.
func (w *Workspace) ChangeFolders(added, removed []string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.folders = append(slices.DeleteFunc(w.folders, func(folder string) bool { return slices.Contains(removed, folder) }), added...)
	w.discover(added)
	w.dropUnwanted()
}

// SetText gives a file the text that the editor has for it.
func (w *Workspace) SetText(path, text string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	texts := map[string]string{path: text}
	w.fsys = w.fsys.With(texts)
	w.applyToAll(model.Change{Texts: texts})
	if isNew := !w.open[path]; !w.covers(path) && (isNew || mayBeLoose(path, text)) {
		location := Locate(w.fsys, path, false)[0]
		if !mayBeLoose(path, text) {
			location.Loose = nil
		}
		if location.Loose != nil || FindRoot(w.fsys, path) != "" {
			w.admit(location)
		}
	}
	w.open[path] = true
}

// mayBeLoose keeps the files of other tools out, since each one that joins a model makes it resolve again.
func mayBeLoose(path, text string) bool {
	return IsPillarName(path) || reclass.HasModelExtension(path) && strings.Contains(text, "kubernetes")
}

// Close forgets the editor's text of a file.
func (w *Workspace) Close(path string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	delete(w.open, path)
	w.fsys = w.fsys.Without([]string{path})
	change := model.Change{Reverted: []string{path}}
	if !IsPillarName(path) || !w.inFolder(path) {
		change.Dropped = change.Reverted
	}
	w.applyToAll(change)
	w.dropUnwanted()
}

// Touch takes note of changes on disk. With rescan, anything may have changed.
func (w *Workspace) Touch(paths []string, rescan bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.applyToAll(model.Change{Touched: paths, Rescan: rescan})
	if rescan || slices.ContainsFunc(paths, func(path string) bool {
		name := filepath.Base(path)
		return IsPillarName(path) && !w.covers(path) || name == config.FileName || name == config.ReclassFileName
	}) {
		w.discover(w.folders)
	}
}

func (w *Workspace) discover(folders []string) {
	for _, folder := range folders {
		for _, location := range Locate(w.fsys, folder, true) {
			w.admit(location)
		}
	}
}

func (w *Workspace) admit(location model.Location) {
	project := w.projects[location.Root]
	project.Root = location.Root
	w.apply(project, model.Change{Loose: location.Loose})
}

func (w *Workspace) applyToAll(change model.Change) {
	for _, project := range w.projects {
		w.apply(project, change)
	}
}

func (w *Workspace) apply(project Project, change model.Change) {
	project.Loose = change.LooseAfter(project.Loose)
	if current := project.Snapshot; current == nil {
		project.Snapshot, project.Err = Open(w.fsys, project.Location)
	} else {
		project.Earlier = cmp.Or(current.Checked(), project.Earlier)
		project.Snapshot, project.Err = current.With(change)
	}
	w.projects[project.Root] = project
}

func (w *Workspace) covers(path string) bool {
	for _, project := range w.projects {
		if project.Snapshot != nil && project.Snapshot.File(path) != nil {
			return true
		}
	}
	return false
}

func (w *Workspace) inFolder(path string) bool {
	return slices.ContainsFunc(w.folders, func(folder string) bool { return source.Within(folder, path) })
}

// dropUnwanted forgets the models that no folder and no open file is about.
func (w *Workspace) dropUnwanted() {
	maps.DeleteFunc(w.projects, func(root string, _ Project) bool {
		holds := func(path string) bool { return source.Within(root, path) }
		return !w.inFolder(root) && !slices.ContainsFunc(w.folders, holds) && !slices.ContainsFunc(slices.Collect(maps.Keys(w.open)), holds)
	})
}
