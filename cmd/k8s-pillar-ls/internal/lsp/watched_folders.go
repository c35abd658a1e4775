package lsp

import (
	"path/filepath"
	"slices"

	"k8s-pillar-ls/analysis"
)

// watchedFolders knows each name under which a watched folder was read. Links can give a folder several, and the system
// reports a change under only one.
type watchedFolders struct {
	// targets holds the real path for each name, and names the reverse.
	targets map[string]string
	names   map[string][]string
}

func newWatchedFolders() watchedFolders {
	return watchedFolders{targets: map[string]string{}, names: map[string][]string{}}
}

func (w watchedFolders) has(name string) bool { return w.targets[name] != "" }

func (w watchedFolders) add(name, target string) {
	w.targets[name] = target
	w.names[target] = append(w.names[target], name)
}

// removeBelow drops the folders that are below top by name or in fact, and returns the real paths that have no name left.
func (w watchedFolders) removeBelow(top string) (unused []string) {
	for name, target := range w.targets {
		if !analysis.Within(top, name) && !analysis.Within(top, target) {
			continue
		}
		delete(w.targets, name)
		w.names[target] = slices.DeleteFunc(w.names[target], func(other string) bool { return other == name })
		if len(w.names[target]) == 0 {
			delete(w.names, target)
			unused = append(unused, target)
		}
	}
	return unused
}

// namesOf returns a real path, and the others under which it is known.
func (w watchedFolders) namesOf(path string) []string {
	names := append([]string{path}, w.names[path]...)
	for _, folder := range w.names[filepath.Dir(path)] {
		names = append(names, filepath.Join(folder, filepath.Base(path)))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
