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

// Unified returns the rewrite as a patch for the file of the given name.
func (r Rewrite) Unified(name string) string {
	return udiff.Unified("a/"+name, "b/"+name, r.File.Text, r.NewText)
}
