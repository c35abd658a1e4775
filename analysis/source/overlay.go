package source

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// An Overlay is a file system in which unsaved text stands in for some files. It is immutable.
type Overlay struct {
	FS
	texts map[string]string
}

// With returns an overlay that also has the given texts, by path.
func (o Overlay) With(texts map[string]string) Overlay {
	merged := make(map[string]string, len(o.texts)+len(texts))
	maps.Copy(merged, o.texts)
	maps.Copy(merged, texts)
	return Overlay{o.FS, merged}
}

// Without returns an overlay in which the given paths are read from below again.
func (o Overlay) Without(paths []string) Overlay {
	texts := maps.Clone(o.texts)
	for _, path := range paths {
		delete(texts, path)
	}
	return Overlay{o.FS, texts}
}

// ReadFile implements FS.
func (o Overlay) ReadFile(path string) (string, error) {
	text, unsaved := o.texts[path]
	switch {
	case !unsaved:
		return o.FS.ReadFile(path)
	case len(text) > MaxFileSize:
		return "", ErrTooLarge
	}
	return text, nil
}

// ReadDir implements FS. It adds the files, and the folders above them, that exist only as unsaved text.
func (o Overlay) ReadDir(path string) ([]fs.DirEntry, error) {
	entries, err := o.FS.ReadDir(path)
	for unsaved := range o.texts {
		if unsaved == path || !Within(path, unsaved) {
			continue
		}
		name, _, isFolder := strings.Cut(strings.TrimLeft(unsaved[len(path):], string(filepath.Separator)), string(filepath.Separator))
		at, listed := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
		err = nil
		if !listed {
			entries = slices.Insert(entries, at, fs.FileInfoToDirEntry(Entry{EntryName: name, Folder: isFolder}))
		}
	}
	return entries, err
}

// An Entry describes a file or folder that is not on a disk.
type Entry struct {
	EntryName    string
	Folder, Link bool
}

// Name implements fs.FileInfo.
func (e Entry) Name() string { return e.EntryName }

// Size implements fs.FileInfo. It is always 0.
func (Entry) Size() int64 { return 0 }

// Mode implements fs.FileInfo.
func (e Entry) Mode() fs.FileMode {
	switch {
	case e.Folder:
		return fs.ModeDir
	case e.Link:
		return fs.ModeSymlink
	}
	return 0
}

// ModTime implements fs.FileInfo. It is always the zero time.
func (Entry) ModTime() time.Time { return time.Time{} }

// IsDir implements fs.FileInfo.
func (e Entry) IsDir() bool { return e.Folder }

// Sys implements fs.FileInfo.
func (Entry) Sys() any { return nil }
