package sls

import (
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// unsettledLines returns nothing for a file that is known in full, and else all lines but comments and known values.
func (r *rendering) unsettledLines() (lines []source.Span) {
	file := r.doc.File
	known, unknown := map[int]bool{}, map[int]bool{}
	mark := func(lines map[int]bool, span source.Span) {
		for number := file.LineOf(span.Start); number <= file.LineOf(max(span.Start, span.End-1)); number++ {
			lines[number] = true
		}
	}
	r.doc.Root.Walk(func(steps []yamldoc.Step) {
		switch last := steps[len(steps)-1]; {
		case r.veils[last.Value].IsUnknown || r.doubtful[last.Value]:
			mark(unknown, last.Value.Span())
		case last.Value.IsScalar():
			mark(known, last.Value.Span())
		case last.Key != nil:
			mark(known, last.Key.Span())
		}
	})
	if len(unknown) == 0 && !r.isPartial && !r.hasUnknowns {
		return nil
	}
	for number := range file.LineCount() {
		line := file.Line(number)
		text := strings.TrimSpace(line.Text())
		isSettled := known[number] || text == "" || strings.HasPrefix(text, "#")
		if unknown[number] || jinja.HasTag(text) || !isSettled {
			lines = append(lines, line)
		}
	}
	return lines
}
