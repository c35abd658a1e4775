package source

import (
	"fmt"
	"slices"
	"strings"
)

// An Edit replaces a span with new text.
type Edit struct {
	Span    Span
	NewText string
}

// An Operation is what a rewrite does to its file.
type Operation uint8

// The operations.
const (
	Modify Operation = iota
	Create
	// Move may modify the file too.
	Move
	Delete
)

// A Rewrite is a file together with the edits made to it and the text they give.
type Rewrite struct {
	File *File
	// Edits are in file order and do not overlap.
	Edits     []Edit
	NewText   string
	Operation Operation
	// NewPath is set for a Move.
	NewPath string
}

// Creation returns the rewrite that makes a new file.
func Creation(path, text string) Rewrite {
	rewrite := Replacement(NewFile(path, ""), text)
	rewrite.Operation = Create
	return rewrite
}

// Deletion returns the rewrite that removes a file.
func Deletion(file *File) Rewrite { return Rewrite{File: file, Operation: Delete} }

// MovedTo returns the rewrite with its result at another path.
func (r Rewrite) MovedTo(path string) Rewrite {
	r.Operation, r.NewPath = Move, path
	return r
}

// Target returns the path that holds NewText afterwards, or "".
func (r Rewrite) Target() string {
	if r.Operation == Move || r.Operation == Delete {
		return r.NewPath
	}
	return r.File.Path
}

// Apply groups edits by file, in path order, and works out each file's new text.
// Equal edits count once; insertions at one place keep their order.
func Apply(edits []Edit) ([]Rewrite, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Span.Compare(b.Span) })
	edits = slices.Compact(edits)

	var rewrites []Rewrite
	for len(edits) > 0 {
		file := edits[0].Span.File
		var text strings.Builder
		count, copied := 0, 0
		for ; count < len(edits) && edits[count].Span.File.Path == file.Path; count++ {
			span := edits[count].Span
			if span.Start < copied {
				return nil, fmt.Errorf("two edits overlap at %s:%d", file.Path, span.Line())
			}
			text.WriteString(file.Text[copied:span.Start])
			text.WriteString(edits[count].NewText)
			copied = span.End
		}
		text.WriteString(file.Text[copied:])
		rewrites = append(rewrites, Rewrite{File: file, Edits: edits[:count:count], NewText: text.String()})
		edits = edits[count:]
	}
	return rewrites, nil
}
