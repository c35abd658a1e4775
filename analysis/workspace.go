package analysis

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// A Workspace follows the models that an editor has open. It is safe for concurrent use.
type Workspace struct {
	mutex   sync.Mutex
	fsys    source.Overlay
	folders []string
	open    map[string]*openFile
	// projects holds each model by its root.
	projects map[string]Project
}

// A Project is one model of a workspace at one moment.
type Project struct {
	Root string
	// Snapshot is nil while a mistake in the settings, which Err then is, keeps the model from opening.
	Snapshot *Snapshot
	Err      error
	// Pinned is the node that the user has chosen, if any.
	Pinned string

	loose []string
}

// IsModel reports whether there is a snapshot, and anything of reclass or Salt in it.
func (p Project) IsModel() bool { return p.Snapshot != nil && p.Snapshot.isModel() }

func (p Project) file(path string) *model.File {
	if p.Snapshot == nil {
		return nil
	}
	return p.Snapshot.model.File(path)
}

// NewWorkspace returns an empty workspace over a file system.
func NewWorkspace(fsys FS) *Workspace {
	return &Workspace{fsys: source.Overlay{FS: fsys}, open: map[string]*openFile{}, projects: map[string]Project{}}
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
		if project.file(path) != nil {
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
	w.folders = slices.DeleteFunc(w.folders, func(folder string) bool { return slices.Contains(removed, folder) })
	w.folders = append(w.folders, added...)
	w.discover()
}

// SetText gives a file the text that the editor has for it.
func (w *Workspace) SetText(path, text string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	isNew := w.open[path] == nil
	w.open[path] = &openFile{text: text}
	w.layOver(path)
	w.updateAll([]string{path}, false)
	if w.covers(path) || !isNew && !mayBeLoose(path, text) {
		return
	}
	for _, location := range w.locateOpen(path) {
		project := w.projects[location.Root]
		project.Root = location.Root
		project.loose = slices.Concat(project.loose, location.Loose)
		w.update(project, nil, false)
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

// Close forgets the editor's text of a file.
func (w *Workspace) Close(path string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	delete(w.open, path)
	w.fsys = w.fsys.Without(path)
	// A pillar in one of the folders is checked whether it is open or not.
	staysLoose := config.IsPillarName(path) && w.inFolder(path)
	for _, project := range w.projects {
		project.loose = slices.DeleteFunc(slices.Clone(project.loose), func(loose string) bool { return loose == path && !staysLoose })
		w.update(project, []string{path}, false)
	}
	w.dropUnwanted()
}

// Touch takes note of changes on disk. With rescan, anything may have changed.
func (w *Workspace) Touch(paths []string, rescan bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	var flipped []string
	for path, open := range w.open {
		counted := open.counts
		w.layOver(path)
		if open.counts != counted {
			flipped = append(flipped, path)
		}
	}
	w.updateAll(slices.Concat(paths, flipped), rescan)
	if rescan || len(flipped) > 0 || slices.ContainsFunc(paths, w.mayBeNews) {
		w.discover()
	}
}

// mayBeNews reports whether a changed file can bring or take away a model or a loose file.
func (w *Workspace) mayBeNews(path string) bool {
	if filepath.Base(path) == config.TopFileName {
		return true
	}
	for _, project := range w.projects {
		if project.Snapshot != nil && project.Snapshot.model.Covers(path) {
			return false
		}
	}
	return true
}

// layOver makes an open file's text stand in for the disk's, if it counts.
func (w *Workspace) layOver(path string) {
	open := w.open[path]
	open.lookAtDisk(w.fsys.FS, path)
	if open.counts {
		w.fsys = w.fsys.With(path, open.text)
	} else {
		w.fsys = w.fsys.Without(path)
	}
}

// locateOpen returns the model that an open file is part of, or nothing.
func (w *Workspace) locateOpen(path string) []model.Location {
	location := locate(w.fsys, path, false)[0]
	if open := w.open[path]; !open.counts || !mayBeLoose(path, open.text) {
		location.Loose = nil
	}
	if location.Loose == nil && rootOfFile(w.fsys, path) == "" {
		return nil
	}
	return []model.Location{location}
}

// mayBeLoose keeps the files of other tools out.
func mayBeLoose(path, text string) bool {
	return config.IsPillarName(path) || reclass.HasModelExtension(path) && strings.Contains(text, "kubernetes")
}

// discover makes the models those that the folders and the open files are about now.
func (w *Workspace) discover() {
	var locations []model.Location
	roots := rootsByTarget{}
	for _, folder := range w.folders {
		for _, location := range locate(w.fsys, folder, true) {
			locations = append(locations, roots.join(w.fsys, location))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(w.open)) {
		locations = append(locations, w.locateOpen(path)...)
	}
	former := w.projects
	w.projects = map[string]Project{}
	for _, location := range mergeLocations(locations) {
		project := former[location.Root]
		project.Root = location.Root
		// An open class is no loose file besides.
		project.loose = slices.DeleteFunc(location.Loose, func(path string) bool {
			file := project.file(path)
			return file != nil && file.Role != model.LooseFile
		})
		w.update(project, nil, false)
	}
}

func (w *Workspace) updateAll(touched []string, rescan bool) {
	for _, project := range w.projects {
		w.update(project, touched, rescan)
	}
}

// update gives a project the snapshot that follows from the workspace's files as they are now.
func (w *Workspace) update(project Project, touched []string, rescan bool) {
	project.loose = slices.Compact(slices.Sorted(slices.Values(project.loose)))
	if project.Snapshot == nil {
		project.Snapshot, project.Err = open(w.fsys, model.Location{Root: project.Root, Loose: project.loose})
	} else {
		project.Snapshot, project.Err = project.Snapshot.with(model.Change{FS: w.fsys, Touched: touched, Rescan: rescan, Loose: project.loose})
	}
	w.projects[project.Root] = project
}

func (w *Workspace) covers(path string) bool {
	for _, project := range w.projects {
		if project.file(path) != nil {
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
