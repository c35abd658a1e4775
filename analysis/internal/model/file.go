package model

import (
	"errors"
	"sync"
	"sync/atomic"

	"k8s-pillar-ls/analysis/internal/reclass"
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
	Doc *yamldoc.Doc
	Reading

	unreadable bool
	footprint  int
}

// Content reads the file, once.
func (f *File) Content() *Content {
	f.load.Do(func() {
		f.content.Store(f.read())
		f.model = nil
	})
	return f.content.Load()
}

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
	options := f.model.Config.Reclass
	text, err := f.model.FS.ReadFile(f.Path)
	file := source.NewFile(f.Path, text)
	file.IsSecret = f.isEncrypted
	content := &Content{Doc: yamldoc.Parse(file), Reading: Reading{Options: options}, unreadable: err != nil}
	switch {
	case errors.Is(err, source.ErrTooLarge):
		content.Entity = reclass.Unreadable(f.Name, reclass.LimitExceeded, file, err.Error())
	case err != nil:
		content.Entity = reclass.Unreadable(f.Name, reclass.UnreadableFile, file, "the file cannot be read: "+source.Reason(err))
	case f.Role == LooseFile:
		content.Reading = f.model.Dialect.ReadLoose(f.Name, content.Doc, options)
	default:
		content.Entity = options.Compile(f.Name, content.Doc)
	}
	content.footprint = content.estimateFootprint()
	return content
}

// stillHolds reports whether the file has been read, and is the same in fsys.
func (f *File) stillHolds(fsys source.FS) bool {
	content := f.content.Load()
	if content == nil {
		return false
	}
	text, err := fsys.ReadFile(f.Path)
	return (err != nil) == content.unreadable && text == content.Doc.File.Text
}
