package source

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Replacement returns the rewrite that turns file into text, with one edit for each run of lines that differ.
func Replacement(file *File, text string) Rewrite {
	rewrite := Rewrite{File: file, NewText: text}
	for _, edit := range udiff.Lines(file.Text, text) {
		rewrite.Edits = append(rewrite.Edits, Edit{Span: file.Span(edit.Start, edit.End), NewText: edit.New})
	}
	return rewrite
}

// Unified returns the rewrite as a patch for the file of the given name, with as much context as can be had without
// a line for which mayShow is false.
func (r Rewrite) Unified(name string, mayShow func(line Span) bool) (patch string, hasContext bool) {
	edits := udiff.Lines(r.File.Text, r.NewText)
	context := udiff.DefaultContextLines
	for _, edit := range edits {
		above, below := r.File.LineOf(edit.Start), r.File.LineOf(edit.End)-1
		for distance := context; distance > 0; distance-- {
			if !mayShow(r.File.Line(above-distance)) || !mayShow(r.File.Line(below+distance)) {
				context = distance - 1
			}
		}
	}
	// Without a tab after it, patch ends a name at its first space.
	if strings.Contains(name, " ") {
		name += "\t"
	}
	diff, _ := udiff.ToUnifiedDiff("a/"+name, "b/"+name, r.File.Text, edits, context) // its own edits always fit
	patch = "--- " + diff.From + "\n+++ " + diff.To + "\n"
	shift := 0
	for _, hunk := range diff.Hunks {
		text, growth := spellHunk(hunk, shift)
		patch += text
		shift += growth
	}
	return patch, context > 0
}

// spellHunk stands in for the library's, whose header is wrong where one side has no line.
// shift is how many lines the hunks before it have added.
func spellHunk(hunk *udiff.Hunk, shift int) (text string, growth int) {
	var body strings.Builder
	counts := map[udiff.OpKind]int{}
	for _, line := range hunk.Lines {
		counts[line.Kind]++
		body.WriteString(linePrefixes[line.Kind] + line.Content)
		if !strings.HasSuffix(line.Content, "\n") {
			body.WriteString("\n\\ No newline at end of file\n")
		}
	}
	before := spellRange(hunk.FromLine, counts[udiff.Equal]+counts[udiff.Delete])
	after := spellRange(hunk.FromLine+shift, counts[udiff.Equal]+counts[udiff.Insert])
	return fmt.Sprintf("@@ -%s +%s @@\n%s", before, after, body.String()), counts[udiff.Insert] - counts[udiff.Delete]
}

var linePrefixes = map[udiff.OpKind]string{udiff.Equal: " ", udiff.Delete: "-", udiff.Insert: "+"}

func spellRange(first, count int) string {
	switch count {
	case 0:
		return fmt.Sprintf("%d,0", first-1)
	case 1:
		return strconv.Itoa(first)
	}
	return fmt.Sprintf("%d,%d", first, count)
}
