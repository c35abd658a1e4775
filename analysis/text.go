package analysis

import (
	"path/filepath"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

type (
	// An FS is where models are read from.
	FS = source.FS
	// Disk is the operating system's FS.
	Disk = source.Disk
	// A File is a path with its text.
	File = source.File
	// A Span is a stretch of a file.
	Span = source.Span
	// A Rewrite changes, creates, moves or deletes one file.
	Rewrite = source.Rewrite
)

// What a rewrite does to its file.
const (
	Modify = source.Modify
	Create = source.Create
	Move   = source.Move
	Delete = source.Delete
)

// BOM is the byte order mark, which editors hide.
const BOM = source.BOM

// NewFile returns a file that is in no model.
func NewFile(path, text string) *File { return source.NewFile(path, text) }

// AsEditorsShow returns a text without what editors change when they open it.
func AsEditorsShow(text string) string { return source.AsEditorsShow(text) }

// Within reports whether path is dir or lies below it. Both are clean and absolute.
func Within(dir, path string) bool { return source.Within(dir, path) }

// RepositoryOf returns the top of the git checkout that holds a folder, or "".
func RepositoryOf(dir string) string { return source.RepositoryOf(Disk{}, dir) }

// MayBeModelFile reports whether a file can be a class, a node or a pillar, by its name alone.
func MayBeModelFile(path string) bool {
	return reclass.HasModelExtension(path) || config.IsPillarName(path)
}

// MayHoldModelFiles is false for a folder that reclass skips.
func MayHoldModelFiles(folder string) bool { return !reclass.SkipsFolder(filepath.Base(folder)) }
