package yamldoc

import (
	"slices"
	"sort"
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
)

// This file finds the lines and comments that belong to an entry.

// IsInScalar reports whether the byte at offset is part of a scalar, and so no comment even if it is a #.
func (d *Doc) IsInScalar(offset int) bool {
	steps := d.Root.StepsTo(offset)
	if len(steps) == 0 {
		return false
	}
	last := steps[len(steps)-1]
	inside := func(n *Element) bool {
		return n != nil && n.IsScalar() && int(n.start) <= offset && offset < int(n.end)
	}
	// The comment after a | or > is on the scalar's first line.
	return inside(last.Key) || inside(last.Value) && (last.Value.Style != BlockText || offset > d.File.LineAt(int(last.Value.start)).End)
}

// Equal reports whether two elements hold the same data.
func Equal(a, b *Element) bool {
	a, b = a.Target(), b.Target()
	if a == nil || b == nil || a.Kind != b.Kind || a.Text != b.Text || a.PairCount() != b.PairCount() {
		return a == b
	}
	for i := range a.PairCount() {
		pair, other := a.PairAt(i), b.PairAt(i)
		if other.Key.Text != pair.Key.Text {
			other = b.Pair(pair.Key.Text)
		}
		if !Equal(pair.Value, other.Value) {
			return false
		}
	}
	return slices.EqualFunc(slices.Collect(a.Items()), slices.Collect(b.Items()), Equal)
}

// Column returns the number of bytes before the element on its line.
func (n *Element) Column() int {
	start := n.FullSpan().Start
	return start - n.File.LineAt(start).Start
}

// Span covers the entry from its key to the end of its value.
func (p Pair) Span() source.Span {
	return p.Key.File.Span(Step(p).start(), Step(p).end())
}

// SpanToNextEntry covers the entry and the comments that follow it.
func (p Pair) SpanToNextEntry() source.Span {
	return p.Key.File.Span(p.Span().Start, nextToken(p.Key.File.Text, p.Span().End))
}

func isComment(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") }

// IndentOf counts the spaces at the start of a line.
func IndentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// startsLine reports whether only spaces stand before the entry, as they do unless it follows a list's dash.
func (p Pair) startsLine() bool {
	return IndentOf(p.Key.File.LineAt(p.Span().Start).Text()) == p.Key.Column()
}

// lines returns the zero-based lines of an entry of a block mapping, with the comments that belong to it: those right
// above it, and those below it that are indented further.
func (p Pair) lines(mapping *Element) (firstWithComments, lastWithComments int) {
	file, span := p.Key.File, p.Span()
	first, last := file.LineOf(span.Start), file.LineOf(span.End)
	floor := 0
	if before := sort.Search(mapping.stepCount(), func(i int) bool { return mapping.step(i).start() >= span.Start }); before > 0 {
		floor = file.LineOf(mapping.step(before-1).end()) + 1
	}
	for firstWithComments = first; firstWithComments > floor; firstWithComments-- {
		if above := file.Line(firstWithComments - 1).Text(); !isComment(above) || IndentOf(above) > p.Key.Column() && floor > 0 {
			break
		}
	}
	for lastWithComments = last; lastWithComments+1 < file.LineCount(); lastWithComments++ {
		if below := file.Line(lastWithComments + 1).Text(); !isComment(below) || IndentOf(below) <= p.Key.Column() {
			break
		}
	}
	return firstWithComments, lastWithComments
}

// lineRemoval deletes whole lines. At the end of a file without a last line break it takes the break before them.
func lineRemoval(file *source.File, first, last int) source.Edit {
	if last+1 >= file.LineCount() && first > 0 {
		return source.Edit{Span: file.Span(file.Line(first-1).End, len(file.Text))}
	}
	return source.Edit{Span: file.Span(file.Line(first).Start, file.Line(last+1).Start)}
}

// commentsIn returns the comments in a span of the entry's lines, without those inside its scalars.
func (p Pair) commentsIn(span source.Span) []string {
	var scalars []source.Span
	for _, top := range []*Element{p.Key, p.Value} {
		top.Walk(func(steps []Step) {
			for _, n := range []*Element{steps[len(steps)-1].Key, steps[len(steps)-1].Value} {
				if n != nil && n.IsScalar() {
					scalars = append(scalars, n.Span())
				}
			}
		})
	}
	var comments []string
	text := span.File.Text
	for at := span.Start; at < span.End; at++ {
		if text[at] == '#' && !slices.ContainsFunc(scalars, func(s source.Span) bool { return s.Start <= at && at < s.End }) {
			end := span.File.LineAt(at).End
			comments, at = append(comments, text[at:end]), end
		}
	}
	return comments
}

// Removal returns the edits that take an entry out of its mapping and leave every comment in the file.
// The mapping must have another entry, or be in braces.
func Removal(mapping *Element, p Pair) []source.Edit {
	file, span := p.Key.File, p.Span()
	if mapping.Style == Flow {
		return flowRemoval(p)
	}
	first := file.LineOf(span.Start)
	_, last := p.lines(mapping)
	if !p.startsLine() {
		// The next entry moves up behind the dash.
		return []source.Edit{{Span: file.Span(span.Start, nextToken(file.Text, span.End))}}
	}
	edit := lineRemoval(file, first, last)
	if comments := p.commentsIn(file.Span(span.Start, file.Line(last).End)); comments != nil {
		indent := strings.Repeat(" ", p.Key.Column())
		edit = source.Edit{Span: file.Span(span.Start, file.Line(last).End), NewText: strings.Join(comments, file.LineBreak()+indent)}
	}
	return []source.Edit{edit}
}

func flowRemoval(p Pair) []source.Edit {
	file, span := p.Key.File, p.Span()
	text := file.Text
	var edits []source.Edit
	if comma := nextToken(text, span.End); strings.HasPrefix(text[comma:], ",") && skipBlanks(text, span.End) == comma {
		span.End = len(text) - len(strings.TrimLeft(text[comma+1:], " "))
	} else if strings.HasPrefix(text[comma:], ",") {
		edits = append(edits, source.Edit{Span: file.Span(comma, comma+1)})
	} else if before := strings.TrimRight(text[:span.Start], " "); strings.HasSuffix(before, ",") {
		span.Start = len(before) - 1
	}
	first, last := file.LineAt(span.Start), file.LineAt(span.End)
	if strings.TrimSpace(text[first.Start:span.Start]) == "" && span.End == last.End {
		return append(edits, lineRemoval(file, file.LineOf(span.Start), file.LineOf(span.End)))
	}
	if strings.HasPrefix(text[span.End:], "#") && span.Start > 0 && text[span.Start-1] != ' ' {
		span.End--
	}
	return append(edits, source.Edit{Span: span})
}
