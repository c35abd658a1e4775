// Package source holds file text, byte spans and edits. It knows nothing of YAML.
package source

import (
	"cmp"
	"sort"
	"strings"
	"sync"
)

// BOM is the byte order mark that some editors put at the start of a file.
const BOM = "\uFEFF"

// A File is one immutable version of a file's text.
type File struct {
	// Path is absolute, in the operating system's spelling.
	Path string
	Text string
	// IsSecret is set for a file that git keeps encrypted or that is named for secrets. Every value in it is secret.
	IsSecret bool

	indexLines sync.Once
	lineStarts []int

	indexWidths sync.Once
	milestones  []milestone
}

// NewFile returns the file at path with the given text.
func NewFile(path, text string) *File { return &File{Path: path, Text: text} }

func (f *File) starts() []int {
	f.indexLines.Do(func() {
		starts := make([]int, 1, strings.Count(f.Text, "\n")+1)
		if strings.HasPrefix(f.Text, BOM) {
			starts[0] = len(BOM)
		}
		for i := range len(f.Text) {
			if c := f.Text[i]; c == '\n' || c == '\r' && !strings.HasPrefix(f.Text[i+1:], "\n") {
				starts = append(starts, i+1)
			}
		}
		f.lineStarts = starts
	})
	return f.lineStarts
}

// LineCount returns the number of lines, counting the empty one after a last line break.
func (f *File) LineCount() int { return len(f.starts()) }

// LineOf returns the zero-based line that holds offset.
func (f *File) LineOf(offset int) int { return max(sort.SearchInts(f.starts(), offset+1)-1, 0) }

// Line returns the span of a zero-based line, without its line break or a BOM.
// Past the last line it is the empty span at the end of the file.
func (f *File) Line(line int) Span {
	starts := f.starts()
	if line >= len(starts) {
		return f.Span(len(f.Text), len(f.Text))
	}
	line = max(line, 0)
	end := len(f.Text)
	if line+1 < len(starts) {
		end = starts[line] + len(strings.TrimRight(f.Text[starts[line]:starts[line+1]], "\r\n"))
	}
	return f.Span(starts[line], end)
}

// LineAt returns the span of the line that holds offset.
func (f *File) LineAt(offset int) Span { return f.Line(f.LineOf(offset)) }

// LineBreak returns the line ending that the file uses.
func (f *File) LineBreak() string {
	if f.LineCount() < 2 {
		return "\n"
	}
	return f.Text[f.Line(0).End:f.Line(1).Start]
}

// Span returns the bytes from start up to end.
func (f *File) Span(start, end int) Span { return Span{File: f, Start: start, End: end} }

// A Span is a range of bytes in a file. The zero Span is no place.
type Span struct {
	File       *File
	Start, End int
}

// Text returns the bytes that the span covers.
func (s Span) Text() string { return s.File.Text[s.Start:s.End] }

// Line returns the one-based line on which the span starts.
func (s Span) Line() int { return s.File.LineOf(s.Start) + 1 }

// Touches reports whether a cursor at offset is inside the span or at either end.
func (s Span) Touches(offset int) bool { return s.Start <= offset && offset <= s.End }

// Compare orders spans by path, then by position.
func (s Span) Compare(other Span) int {
	return cmp.Or(strings.Compare(s.File.Path, other.File.Path), s.Start-other.Start, s.End-other.End)
}

// AsEditorsShow returns text without what editors hide or add: a BOM, the kind of line break, and the breaks at its end.
func AsEditorsShow(text string) string {
	text = strings.TrimPrefix(text, BOM)
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return strings.TrimRight(text, "\n")
}
