package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/source"
)

// A Workspace follows the models that an editor has open. It is safe for concurrent use.
type Workspace struct {
	mutex   sync.Mutex
	fsys    source.Overlay
	folders []string
	open    map[string]*document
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
	return &Workspace{fsys: source.Overlay{FS: fsys}, open: map[string]*document{}, projects: map[string]Project{}}
}

// Projects returns every model, in order of root.
func (w *Workspace) Projects() []Project {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.SortedFunc(maps.Values(w.projects), func(a, b Project) int { return strings.Compare(a.Root, b.Root) })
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
	w.discover()
}

// SetText gives a file the text that the editor has for it.
func (w *Workspace) SetText(path, text string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	isNew := w.open[path] == nil
	w.open[path] = &document{text: text}
	w.open[path].lookAtDisk(w.fsys.FS, path)
	w.applyToAll(w.withDocuments(model.Change{}, path))
	if !w.covers(path) && (isNew || mayBeLoose(path, text)) {
		for _, location := range w.locateOpen(path) {
			w.admit(location)
		}
	}
}

// Saved takes note that the editor has written a file.
func (w *Workspace) Saved(path string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if open := w.open[path]; open != nil {
		open.isUnedited = true
	}
}

// withDocuments adds to a change, and to the workspace's own view, whether the texts of some open files count.
func (w *Workspace) withDocuments(change model.Change, paths ...string) model.Change {
	change.Texts = map[string]string{}
	for _, path := range paths {
		if open := w.open[path]; open.counts {
			change.Texts[path] = open.text
		} else {
			change.Reverted = append(change.Reverted, path)
		}
	}
	w.fsys = w.fsys.Without(change.Reverted).With(change.Texts)
	return change
}

// locateOpen returns the model that an open file is part of, or nothing.
func (w *Workspace) locateOpen(path string) []model.Location {
	location := Locate(w.fsys, path, false)[0]
	if open := w.open[path]; !open.counts || !mayBeLoose(path, open.text) {
		location.Loose = nil
	}
	if location.Loose == nil && FindRoot(w.fsys, path) == "" {
		return nil
	}
	return []model.Location{location}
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
	var flipped []string
	for path, open := range w.open {
		counted := open.counts
		open.lookAtDisk(w.fsys.FS, path)
		if open.counts != counted {
			flipped = append(flipped, path)
		}
	}
	w.applyToAll(w.withDocuments(model.Change{Touched: paths, Rescan: rescan}, flipped...))
	if rescan || len(flipped) > 0 || slices.ContainsFunc(paths, func(path string) bool { return !w.covers(path) }) {
		w.discover()
	}
}

// discover makes the models those that the folders and the open files are about now.
func (w *Workspace) discover() {
	var locations []model.Location
	for _, folder := range w.folders {
		locations = append(locations, Locate(w.fsys, folder, true)...)
	}
	for path := range w.open {
		locations = append(locations, w.locateOpen(path)...)
	}
	former := w.projects
	w.projects = map[string]Project{}
	for _, location := range MergeLocations(locations) {
		project := former[location.Root]
		project.Root = location.Root
		// An open class is no loose file besides.
		loose := slices.DeleteFunc(location.Loose, func(path string) bool {
			return project.Snapshot != nil && project.Snapshot.File(path) != nil && project.Snapshot.File(path).Role != model.LooseFile
		})
		dropped := slices.DeleteFunc(slices.Clone(project.Loose), func(path string) bool { return slices.Contains(loose, path) })
		w.apply(project, model.Change{Loose: loose, Dropped: dropped})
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
