package model

import (
	"maps"
	"sync"

	"k8s-pillar-ls/analysis/internal/source"
)

// inputs holds the files that are no class or node, as far as they have been read.
type inputs struct {
	mutex sync.Mutex
	// fsys is the latest file system in which they are the same, so that one which is read late is not stale.
	fsys source.FS
	read map[string]input
}

type input struct {
	text string
	err  error
}

// ReadInput reads a file that is no class or node and yet has a say in the findings, such as a formula's state.
// When it changes, so does the model.
func (m *Model) ReadInput(path string) (string, error) {
	in := &m.inputs
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.read == nil {
		in.read = map[string]input{}
	}
	file, known := in.read[path]
	if !known {
		file.text, file.err = in.fsys.ReadFile(path)
		in.read[path] = file
	}
	return file.text, file.err
}

// moveTo goes on with another file system, unless a file that was read is different there.
func (in *inputs) moveTo(fsys source.FS, isTouched func(path string) bool) bool {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	for path, file := range in.read {
		if !isTouched(path) {
			continue
		}
		if text, err := fsys.ReadFile(path); text != file.text || (err == nil) != (file.err == nil) {
			return false
		}
	}
	in.fsys = fsys
	return true
}

// untouched returns the files that a later version need not read again.
func (in *inputs) untouched(isTouched func(path string) bool) map[string]input {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	read := maps.Clone(in.read)
	maps.DeleteFunc(read, func(path string, _ input) bool { return isTouched(path) })
	return read
}
