package sls

import (
	"slices"
	"sort"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// An output is a template's text without the markers of unknown branches. It knows where each part of it is written.
type output struct {
	file      *source.File
	template  *source.File
	segments  []segment
	hasDoubts bool
	// branches holds the start and end of each doubtful piece that is kept.
	branches [][2]int
}

// A segment is a part of an output with one source.
type segment struct {
	start, end int
	// written is the text itself, or the tag that has printed it.
	written source.Span
	// printer is the tag, which may be in another file. It is empty for the template's own text.
	printer    string
	isDoubtful bool
}

// flatten keeps some of the pieces. One that is dropped leaves an empty segment, so that the doubt stays.
func flatten(template *source.File, result *jinja.Result, keeps func(jinja.Piece) bool) *output {
	o := &output{template: template}
	var text strings.Builder
	marks, latest := result.Marks, template.Span(0, 0)
	for piece := range jinja.Pieces(result.Text) {
		o.hasDoubts = o.hasDoubts || piece.IsDoubtful
		if piece.IsDoubtful && keeps(piece) {
			o.branches = append(o.branches, [2]int{text.Len(), text.Len() + piece.End - piece.Start})
		}
		for ; len(marks) > 0 && marks[0].Start < piece.End; marks = marks[1:] {
			mark := marks[0]
			part := result.Text[max(mark.Start, piece.Start):max(min(mark.End, piece.End), piece.Start)]
			s := segment{start: text.Len(), written: *mark.Tag, isDoubtful: piece.IsDoubtful && strings.TrimSpace(part) != ""}
			if mark.Tag.File != template || mark.Tag.Text() != strings.TrimSuffix(part, "\n") {
				s.printer = mark.Tag.Text()
			}
			if mark.Tag.File != template {
				s.written = lineAfter(latest)
			} else {
				latest = s.written
			}
			if keeps(piece) {
				text.WriteString(part)
			}
			s.end = text.Len()
			o.segments = append(o.segments, s)
			// A printed text may have markers in it, and then goes on in the next piece.
			if mark.End > piece.End {
				break
			}
		}
	}
	o.file = source.NewFile(template.Path, text.String())
	return o
}

// lineAfter returns what follows a span up to the end of a line, which is the tag that has brought in another file.
func lineAfter(span source.Span) source.Span {
	rest := strings.TrimLeft(span.File.Text[span.End:], " \t\r\n")
	start := len(span.File.Text) - len(rest)
	return span.File.Span(start, max(span.File.LineAt(start).End, start))
}

// between returns the segments that touch the text from start to end.
func (o *output) between(start, end int) []segment {
	first := sort.Search(len(o.segments), func(i int) bool { return o.segments[i].end > start })
	last := sort.Search(len(o.segments), func(i int) bool { return o.segments[i].start >= end })
	return o.segments[first:max(first, last)]
}

// hasDoubtBetween looks to the end of the line, where a branch may add to a value.
func (o *output) hasDoubtBetween(start, end int) bool {
	if end > start+1 {
		end = max(end, o.file.LineAt(end).End+1)
	}
	return slices.ContainsFunc(o.between(start, end), func(s segment) bool { return s.isDoubtful })
}

// mayBeCausedByUnknown reports whether something unknown stands on the line of an error, or on one beside it.
func (o *output) mayBeCausedByUnknown(err yamldoc.Error) bool {
	before := strings.TrimRight(o.file.Text[:o.file.LineAt(err.Span.Start).Start], " \t\n")
	start, end := o.file.LineAt(len(before)).Start, o.file.LineAt(err.Span.End).End
	return !err.Limit && (jinja.HasPlaceholder(o.file.Text[start:end]) || o.hasDoubtBetween(start, end))
}

// isFaultOfOneBranch reports whether an error lies between the known lines of a branch, which is no YAML by itself either.
func (o *output) isFaultOfOneBranch(err yamldoc.Error) bool {
	line := o.file.LineAt(err.Span.Start)
	return slices.ContainsFunc(o.branches, func(branch [2]int) bool {
		if line.Start <= branch[0] || line.End > branch[1] {
			return false
		}
		text := o.file.Text[branch[0]:line.End]
		hasLineBefore := strings.TrimSpace(o.file.Text[branch[0]:line.Start]) != ""
		return hasLineBefore && !jinja.HasPlaceholder(text) && len(yamldoc.Salt.Parse(source.NewFile("", text)).Errors) > 0
	})
}

// place returns where a part of the output is written.
func (o *output) place(span source.Span) source.Span {
	touched := o.between(span.Start, span.End)
	if span.Start == span.End {
		touched = o.between(span.Start-1, span.End)
	}
	if len(touched) == 0 {
		return o.template.Span(0, 0)
	}
	first, last := touched[0], touched[len(touched)-1]
	start, end := first.written.Start, last.written.End
	if first.printer == "" {
		start = min(start+span.Start-first.start, first.written.End)
	}
	if last.printer == "" {
		end = min(last.written.Start+span.End-last.start, end)
	}
	return o.template.Span(start, max(start, end))
}
