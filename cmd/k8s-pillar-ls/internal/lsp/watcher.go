package lsp

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/source"
)

// A watcher notices changes on disk, for the clients that do not. It uses no CPU while nothing happens.
type watcher struct {
	// notifier is nil where the system has none to give.
	notifier *fsnotify.Watcher
	changed  func(paths []string, rescan bool)

	mutex   sync.Mutex
	folders map[string]bool
	// signature tells whether follow has been given other folders than last time.
	signature []any
}

func newWatcher(changed func(paths []string, rescan bool)) *watcher {
	w := &watcher{changed: changed, folders: map[string]bool{}}
	var err error
	if w.notifier, err = fsnotify.NewWatcher(); err != nil {
		fmt.Fprintf(os.Stderr, "%s: cannot watch files, so only the editor's reports of changes count: %v\n", serverName, err)
		return w
	}
	go w.run()
	return w
}

func (w *watcher) close() {
	if w.notifier != nil {
		_ = w.notifier.Close() // the process is about to end
	}
}

// follow watches the folders of the models, and no others.
func (w *watcher) follow(projects []analysis.Project, workspaceFolders []string) {
	few, signature := slices.Clone(workspaceFolders), []any{}
	for _, project := range projects {
		few = append(few, project.Root)
		for _, path := range project.Loose {
			few = append(few, filepath.Dir(path))
		}
		if snapshot := project.Snapshot; snapshot != nil && snapshot.Config.Baseline != "" {
			few = append(few, filepath.Dir(snapshot.Config.Baseline))
		}
		if snapshot := project.Snapshot; snapshot != nil && len(snapshot.Folders()) > 0 {
			signature = append(signature, &snapshot.Folders()[0])
		}
	}
	signature = append(signature, strings.Join(few, "\x00"))
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.notifier == nil || slices.Equal(signature, w.signature) {
		return
	}
	wanted := map[string]bool{}
	for _, project := range projects {
		if project.Snapshot != nil {
			few = slices.Concat(few, project.Snapshot.Folders(), project.Snapshot.LinkedFolders())
		}
	}
	isFirst, added := len(w.folders) == 0, false
	for _, folder := range few {
		// A folder that cannot be watched, perhaps past the system's limit, is left to the editor.
		if wanted[folder] = true; !w.folders[folder] && w.notifier.Add(folder) == nil {
			added = true
		}
	}
	for folder := range w.folders {
		if !wanted[folder] {
			_ = w.notifier.Remove(folder) // it has probably been deleted, and its watch with it
		}
	}
	w.folders, w.signature = wanted, signature
	if added && !isFirst {
		// Files may have come into a new folder before it was watched.
		go w.changed(nil, true)
	}
}

// isFolder reports whether path is a folder now, or was one that is watched.
func (w *watcher) isFolder(path string) bool {
	info, err := os.Stat(path)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.folders[path] || err == nil && info.IsDir()
}

// forget makes follow add a folder again, since its watch ended when it was deleted or moved.
func (w *watcher) forget(folder string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	maps.DeleteFunc(w.folders, func(path string, _ bool) bool { return source.Within(folder, path) })
	w.signature = nil
}

func (w *watcher) run() {
	// A branch switch is a burst of events, and is taken as one.
	const quiet = 40 * time.Millisecond
	paths, rescan := map[string]bool{}, false
	var settled <-chan time.Time
	for {
		select {
		case event, open := <-w.notifier.Events:
			switch {
			case !open:
				return
			case reclass.HasModelExtension(event.Name) || analysis.IsPillarName(event.Name) || strings.HasSuffix(event.Name, ".json"):
				paths[event.Name] = true
			case !event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) || reclass.SkipsFolder(filepath.Base(event.Name)) || !w.isFolder(event.Name):
				continue
			default:
				w.forget(event.Name)
				rescan = true
			}
		case lost := <-w.notifier.Errors:
			rescan = rescan || lost != nil
		case <-settled:
			w.changed(slices.Collect(maps.Keys(paths)), rescan)
			paths, rescan, settled = map[string]bool{}, false, nil
			continue
		}
		settled = time.After(quiet)
	}
}
