package jinja

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/source"
)

// A Watch finds what one expression of a template stands for in the host's data, in the course of a survey.
type Watch struct {
	// Template is a copy in which the expression passes through the global function WatchName.
	Template *Template
	// Span is the expression, and Tag the tag that holds it, both in the original.
	Span, Tag source.Span
	// Paths holds each path that the expression has come to.
	Paths [][]string
}

// WatchName is the name under which the host must give Watch.Function to the templates.
const WatchName = "⁕watch"

// NewWatch watches the chain of names, items and calls that ends with the name or quoted key at offset.
// It returns nil if there is none.
func NewWatch(template *Template, offset int) *Watch {
	if template.Err != nil {
		return nil
	}
	file := template.File
	tag := tagAt(file.Text, offset)
	last := endOfChain(tag, offset)
	if last < 0 {
		return nil
	}
	span := file.Span(tag[startOfChain(tag, last)].start, tag[last].end)
	watched := source.NewFile(file.Path, file.Text[:span.Start]+WatchName+"("+span.Text()+")"+file.Text[span.End:])
	watched.IsSecret = file.IsSecret
	w := &Watch{Template: Parse(template.Name, watched), Span: span, Tag: file.Span(tag[0].start, tag[len(tag)-1].end)}
	// The name was a keyword, or one that is being bound.
	if w.Template.Err != nil {
		return nil
	}
	return w
}

// Function returns its argument, and notes where that is from.
func (w *Watch) Function() Value {
	return NewFunction(func(c Call) Value {
		value := c.Arg(0, "")
		w.note(value.Guess())
		return value
	})
}

func (w *Watch) note(v Value) {
	if v.kind != Map {
		return
	}
	if from, isBoth := v.Dict().source.(*both); isBoth {
		w.note(from.one.Value())
		w.note(from.other.Value())
		return
	}
	if v.Origin() == nil {
		return
	}
	path := v.Origin().Names()
	if path != nil && !slices.ContainsFunc(w.Paths, func(known []string) bool { return slices.Equal(known, path) }) {
		w.Paths = append(w.Paths, path)
	}
}

// tagAt returns the tokens of the tag at offset, with its opener and closer, in a text that parses.
func tagAt(text string, offset int) (tag []token) {
	l := lexer{text: text}
	for next := l.next(); next.kind != endOfFile; next = l.next() {
		if next.kind == printOpen || next.kind == tagOpen {
			tag = nil
		}
		tag = append(tag, next)
		if next.kind == tagClose && next.end > offset {
			return tag
		}
	}
	return nil
}

func (t token) opens() bool  { return t.is("(") || t.is("[") || t.is("{") }
func (t token) closes() bool { return t.is(")") || t.is("]") || t.is("}") }

// endOfChain returns the position of the name at offset, or of the bracket that closes a quoted key there, or -1.
func endOfChain(tag []token, offset int) int {
	at := slices.IndexFunc(tag, func(t token) bool {
		return (t.kind == nameToken || t.kind == stringToken) && t.start <= offset && offset <= t.end
	})
	switch {
	case at < 0 || tag[at].kind == nameToken:
		return at
	case tag[at-1].opens():
		return partnerOf(tag, at-1, 1)
	}
	return -1
}

// partnerOf goes from a bracket, in steps of 1 or -1, to the one that belongs to it.
func partnerOf(tag []token, at, step int) int {
	for depth := 0; ; at += step {
		if tag[at].opens() {
			depth++
		} else if tag[at].closes() {
			depth--
		}
		if depth == 0 {
			return at
		}
	}
}

// wordOperators may stand before a bracket without being called.
var wordOperators = []string{"and", "or", "not", "in", "is", "if", "else"}

func startOfChain(tag []token, at int) int {
	for {
		if tag[at].closes() {
			at = partnerOf(tag, at, -1)
		}
		before := tag[at-1]
		isTagName := at == 2 && tag[0].kind == tagOpen
		isOwner := before.closes() || before.kind == nameToken && !isTagName && !slices.Contains(wordOperators, before.text)
		switch {
		case before.is("."):
			at -= 2
		case tag[at].opens() && isOwner:
			at--
		default:
			return at
		}
	}
}
