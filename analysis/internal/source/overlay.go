package source

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// An Overlay is a file system in which unsaved text stands in for some files, and others are gone. It is immutable.
type Overlay struct {
	FS
	// texts holds nil for a file that is gone.
	texts map[string]*string
}

func (o Overlay) with(path string, text *string) Overlay {
	texts := map[string]*string{}
	maps.Copy(texts, o.texts)
	texts[path] = text
	return Overlay{o.FS, texts}
}

// With returns an overlay that has the given text for a file.
func (o Overlay) With(path, text string) Overlay { return o.with(path, &text) }

// Without returns an overlay in which a file is read from below again.
func (o Overlay) Without(path string) Overlay {
	texts := maps.Clone(o.texts)
	delete(texts, path)
	return Overlay{o.FS, texts}
}

// After returns the overlay with the rewrites made, and the paths that they touch.
func (o Overlay) After(rewrites []Rewrite) (after Overlay, touched []string) {
	after = Overlay{o.FS, map[string]*string{}}
	maps.Copy(after.texts, o.texts)
	for _, rewrite := range rewrites {
		after.texts[rewrite.File.Path] = nil
		touched = append(touched, rewrite.File.Path)
	}
	for _, rewrite := range rewrites {
		if target := rewrite.Target(); target != "" {
			after.texts[target] = &rewrite.NewText
			touched = append(touched, target)
		}
	}
	return after, touched
}

// SharedWith returns an overlay in which each unsaved text also stands for the other names of its file.
// Where two names have one, that of a path in latest counts.
func (o Overlay) SharedWith(namesakes map[string][]string, latest []string) Overlay {
	texts := maps.Clone(o.texts)
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(o.texts)), latest) {
		for _, namesake := range namesakes[path] {
			if o.texts[path] != nil {
				texts[namesake] = o.texts[path]
			}
		}
	}
	return Overlay{o.FS, texts}
}

// ReadFile implements FS.
func (o Overlay) ReadFile(path string) (string, error) {
	text, isCovered := o.texts[path]
	switch {
	case !isCovered:
		return o.FS.ReadFile(path)
	case text == nil:
		return "", &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	case len(*text) > MaxFileSize:
		return "", ErrTooLarge
	}
	return *text, nil
}

// ReadDir implements FS. It adds the files, and the folders above them, that exist only as unsaved text.
func (o Overlay) ReadDir(path string) ([]fs.DirEntry, error) {
	const separator = string(filepath.Separator)
	entries, err := o.FS.ReadDir(path)
	for covered, text := range o.texts {
		if covered == path || !Within(path, covered) {
			continue
		}
		name, _, isFolder := strings.Cut(strings.TrimLeft(covered[len(path):], separator), separator)
		at, listed := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
		switch {
		case text == nil && listed && !isFolder:
			entries = slices.Delete(entries, at, at+1)
		case text != nil && !listed:
			entries, err = slices.Insert(entries, at, fs.FileInfoToDirEntry(Entry{EntryName: name, Folder: isFolder})), nil
		}
	}
	return entries, err
}

// Stat implements FS. It knows the folders that exist only above unsaved text.
func (o Overlay) Stat(path string) (fs.FileInfo, error) {
	info, err := o.FS.Stat(path)
	for covered, text := range o.texts {
		if err != nil && text != nil && covered != path && Within(path, covered) {
			return Entry{EntryName: filepath.Base(path), Folder: true}, nil
		}
	}
	return info, err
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
