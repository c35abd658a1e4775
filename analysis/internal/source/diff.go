package source

import "github.com/aymanbagabas/go-udiff"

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
	patch, _ = udiff.ToUnified("a/"+name, "b/"+name, r.File.Text, edits, context) // its own edits always fit
	return patch, context > 0
}
