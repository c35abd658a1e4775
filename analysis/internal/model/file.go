package model

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// Role says what a file is to the model.
type Role uint8

// The roles.
const (
	ClassFile Role = iota
	NodeFile
	// LooseFile is outside the class and node trees: a plain pillar, or a class without its model.
	LooseFile
	// TopFile says which nodes a tree of pillars has.
	TopFile
)

// A FileID stays with a path from one version of a model to the next, while other files come and go.
type FileID = int32

// A File is one version of a file of the model. It is read and parsed when it is first needed.
type File struct {
	entry

	// model is the version that the file is read for. It is let go afterwards.
	model   *Model
	load    sync.Once
	content atomic.Pointer[Content]
}

// An entry is what a scan knows of a file without reading it.
type entry struct {
	ID   FileID
	Path string
	// Name is the class's or node's name, and Relative the slash-separated path that gives it.
	Name, Relative string
	Role           Role
	isEncrypted    bool
}

// Content is what a file holds.
type Content struct {
	Reading

	unreadable bool
	// imports holds the text of each other file that has had a part in the reading, or nil for one that was not there.
	imports   map[string]*string
	footprint int
}

// Content reads the file, once.
func (f *File) Content() *Content {
	f.load.Do(func() {
		f.content.Store(f.read())
		f.model = nil
	})
	return f.content.Load()
}

// IsEncrypted reports whether git holds the file through a filter, under any of its names.
func (f *File) IsEncrypted() bool { return f.isEncrypted }

// Source returns the file's text.
func (f *File) Source() *source.File { return f.Content().Doc.File }

func (f *File) asInput() *reclass.Input {
	content := f.Content()
	if f.Role != NodeFile {
		return &reclass.Input{Name: f.Name, Entity: content.Entity, Alone: true}
	}
	return &reclass.Input{Name: f.Name, PathName: content.Options.NodePathName(f.Relative), Entity: content.Entity}
}

// Parameters returns the mapping that holds the file's parameters as they are written, or nil.
func (c *Content) Parameters() *yamldoc.Element {
	if c.IsPillar {
		return c.Doc.Root
	}
	return c.Doc.Root.Get("parameters")
}

func (f *File) read() *Content {
	m := f.model
	text, err := m.FS.ReadFile(f.Path)
	file := source.NewFile(f.Path, text)
	file.IsSecret = f.isEncrypted || secret.IsFile(f.Relative)
	content := &Content{unreadable: err != nil}
	content.Reading = m.Dialect.Read(Text{File: file, Name: f.Name, Role: f.Role, Settings: m.Config, fsys: m.FS, Import: func(path string) *source.File {
		return content.importFrom(m, path)
	}})
	if errors.Is(err, source.ErrTooLarge) {
		content.Skipped, content.Entity = "", reclass.Unreadable(f.Name, reclass.LimitExceeded, file, err.Error())
	} else if err != nil {
		content.Skipped, content.Entity = "", reclass.Unreadable(f.Name, reclass.UnreadableFile, file, "the file cannot be read: "+source.Reason(err))
	}
	content.footprint = content.estimateFootprint()
	return content
}

// Imports returns the paths of the other files that have had a part in the reading.
func (c *Content) Imports() (paths []string) {
	for path, text := range c.imports {
		if text != nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func (c *Content) importFrom(m *Model, path string) *source.File {
	if c.imports == nil {
		c.imports = map[string]*string{}
	}
	c.imports[path] = nil
	text, err := m.FS.ReadFile(path)
	if err != nil {
		return nil
	}
	c.imports[path] = &text
	return m.imported(path, text)
}

// imported returns nil for a file that a link leads out of the model to.
func (m *Model) imported(path, text string) *source.File {
	if _, isInside := source.Reach(m.FS, m.Config.Root, path); !isInside {
		return nil
	}
	file := source.NewFile(path, text)
	file.IsSecret = m.isEncrypted()(path) || secret.IsFile(m.Config.Relative(path))
	return file
}

// stillHolds reports whether the file has been read, and is the same in fsys.
func (f *File) stillHolds(fsys source.FS) bool {
	content := f.content.Load()
	if content == nil {
		return false
	}
	for path, imported := range content.imports {
		if text, err := fsys.ReadFile(path); (err == nil) != (imported != nil) || imported != nil && text != *imported {
			return false
		}
	}
	text, err := fsys.ReadFile(f.Path)
	return (err != nil) == content.unreadable && text == content.Doc.File.Text
}

// mayImport reports whether the reading of a file may depend on any of some others.
func (f *File) mayImport(paths map[string]bool) bool {
	content := f.content.Load()
	if content == nil {
		return len(paths) > 0
	}
	for path := range content.imports {
		if paths[path] {
			return true
		}
	}
	return false
}

// IsImported reports whether the template of any pillar draws on a file.
func (m *Model) IsImported(file *File) bool {
	return slices.ContainsFunc(m.tree.pillars, func(id FileID) bool { return m.byID[id].Content().imports[file.Path] != nil })
}

// HasImportsOf reports whether another version of the file has drawn on the same texts.
func (c *Content) HasImportsOf(other *Content) bool {
	return maps.EqualFunc(c.imports, other.imports, func(a, b *string) bool { return a == b || a != nil && b != nil && *a == *b })
}
