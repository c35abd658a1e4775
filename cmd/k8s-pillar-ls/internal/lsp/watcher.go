package lsp

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"k8s-pillar-ls/analysis"
)

// A watcher is the disk, as the workspace reads it. It starts to watch each path before that is read, so whatever has had
// a say in a result is noticed when it changes, comes or goes. It uses no CPU while nothing happens.
type watcher struct {
	analysis.Disk
	// notifier is nil where the system has none to give.
	notifier *fsnotify.Watcher
	// refusal takes the first reason for which something cannot be watched.
	refusal chan error

	mutex   sync.Mutex
	watched watchedFolders
	// listed holds the folders whose entries were read, and asked the other paths that were looked at.
	listed, asked, links map[string]bool
}

func newWatcher() *watcher {
	w := &watcher{refusal: make(chan error, 1), watched: newWatchedFolders(), listed: map[string]bool{}, asked: map[string]bool{}, links: map[string]bool{}}
	var err error
	if w.notifier, err = fsnotify.NewWatcher(); err != nil {
		w.refusal <- err
	}
	return w
}

// ReadDir implements analysis.FS.
func (w *watcher) ReadDir(path string) ([]fs.DirEntry, error) {
	w.mutex.Lock()
	w.listed[path] = true
	w.watchFolder(path)
	w.mutex.Unlock()
	return w.Disk.ReadDir(path)
}

// ReadFile implements analysis.FS.
func (w *watcher) ReadFile(path string) (string, error) {
	w.watch(path)
	text, err := w.Disk.ReadFile(path)
	if err != nil {
		w.watchTarget(path)
	}
	return text, err
}

// Stat implements analysis.FS.
func (w *watcher) Stat(path string) (fs.FileInfo, error) {
	w.watch(path)
	w.watchTarget(path)
	return w.Disk.Stat(path)
}

// RealPath implements analysis.FS.
func (w *watcher) RealPath(path string) (string, error) {
	target, err := w.Disk.RealPath(path)
	if err == nil {
		w.watch(target)
	}
	return target, err
}

// watchTarget watches where a link leads, which may not exist yet, and each further link on the way.
func (w *watcher) watchTarget(link string) {
	const mostLinks = 40
	queue := []string{link}
	for followed := 0; len(queue) > 0 && followed < mostLinks; queue = queue[1:] {
		link := queue[0]
		target, err := os.Readlink(link)
		if err != nil {
			continue
		}
		followed++
		if !filepath.IsAbs(target) {
			folder, _ := w.Disk.RealPath(filepath.Dir(link))
			target = filepath.Join(folder, target)
		}
		w.watch(link)
		w.watch(target)
		w.mutex.Lock()
		w.links[link] = true
		w.mutex.Unlock()
		for ; target != filepath.Dir(target); target = filepath.Dir(target) {
			queue = append(queue, target)
		}
	}
}

func (w *watcher) watch(path string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.asked[path] = true
	w.watchFolder(filepath.Dir(path))
}

// watchFolder watches a folder or, if there is none, for it to come.
func (w *watcher) watchFolder(folder string) {
	if w.watched.has(folder) || w.notifier == nil {
		return
	}
	target, err := w.Disk.RealPath(folder)
	if err != nil {
		// The watch then fails for the same reason, in the system's own terms.
		target = folder
	}
	switch err := w.notifier.Add(target); {
	case err == nil:
		w.watched.add(folder, target)
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP):
		w.asked[folder] = true
		if folder != filepath.Dir(folder) {
			w.watchFolder(filepath.Dir(folder))
		}
	default:
		select {
		case w.refusal <- err:
		default:
		}
	}
}

// An impact is what a change to a path means for the models.
type impact uint8

const (
	noImpact impact = iota
	changesFile
	changesAnything
)

// impactOf also ends the watches below a folder that has gone, since another may take its name.
func (w *watcher) impactOf(path string, cameOrWent bool) impact {
	info, err := w.Disk.Stat(path)
	isFolder := err == nil && info.IsDir()
	_, err = os.Readlink(path)
	isLink := err == nil
	w.mutex.Lock()
	defer w.mutex.Unlock()
	isEntry := w.listed[filepath.Dir(path)]
	switch {
	case w.watched.has(path) || w.listed[path]:
		if cameOrWent {
			w.forget(path)
		}
		return changesAnything
	case cameOrWent && (w.links[path] || isLink && isEntry) && !strings.HasPrefix(filepath.Base(path), ".#"):
		// The watches behind the link are on the folders that it led to.
		for link := range w.links {
			w.forget(link)
		}
		return changesAnything
	case isEntry && filepath.Base(path) == ".gitattributes":
		return changesAnything
	case isFolder && isEntry && analysis.MayHoldModelFiles(path):
		return changesAnything
	case (isEntry || w.asked[path]) && analysis.MayBeModelFile(path) && filepath.Base(path) != "metadata.yml":
		return changesFile
	case w.asked[path] && (filepath.Base(path) != ".git" || cameOrWent):
		return changesAnything
	}
	return noImpact
}

func (w *watcher) forget(top string) {
	for _, target := range w.watched.removeBelow(top) {
		_ = w.notifier.Remove(target) // the watch of a deleted folder has ended by itself
	}
}

func (w *watcher) namesOf(path string) []string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.watched.namesOf(path)
}

// run reports changes until ctx ends. Once the system refuses to watch, it says so and looks for itself every few seconds.
func (w *watcher) run(ctx context.Context, changed func(paths []string, rescan bool), refused func(error)) {
	// A branch switch is a burst of events, and is taken as one.
	const quiet, pollPause = 10 * time.Millisecond, 3 * time.Second
	var events <-chan fsnotify.Event
	var losses <-chan error
	if w.notifier != nil {
		defer w.notifier.Close()
		events, losses = w.notifier.Events, w.notifier.Errors
	}
	refusal := w.refusal
	paths, rescan := map[string]bool{}, false
	var settled, poll <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			for _, path := range w.namesOf(event.Name) {
				switch w.impactOf(path, event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename)) {
				case noImpact:
					continue
				case changesFile:
					paths[path] = true
				case changesAnything:
					rescan = true
				}
				settled = time.After(quiet)
			}
		case <-losses: //nolint:errcheck // whatever the reason, events are lost
			rescan, settled = true, time.After(quiet)
		case <-settled:
			changed(slices.Collect(maps.Keys(paths)), rescan)
			paths, rescan = map[string]bool{}, false
		case err := <-refusal:
			refused(err)
			refusal, poll = nil, time.After(pollPause)
		case <-poll:
			changed(nil, true)
			poll = time.After(pollPause)
		}
	}
}
