package report

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/parallel"
	"k8s-pillar-ls/internal/words"
)

var severityStyles = [...]style{analysis.Hint: dim, analysis.Info: blue, analysis.Warning: yellow, analysis.Error: boldRed}

func (p *Printer) checkText(check Check) {
	const batchSize = 32
	for _, text := range parallel.Map(context.Background(), slices.Collect(slices.Chunk(check.Findings, batchSize)), p.findingsText) {
		p.write(text)
	}
	p.summaryText(&check.Summary)
	p.tallyText(check)
}

func (p *Printer) findingsText(findings []analysis.Reported) string {
	var text strings.Builder
	part := Printer{out: bufio.NewWriter(&text), dir: p.dir, colour: p.colour}
	for _, f := range findings {
		part.findingText(f)
	}
	_ = part.Flush() // a Builder does not fail
	return text.String()
}

func (p *Printer) findingText(f analysis.Reported) {
	excerpt := f.Snapshot.Excerpt(f.Finding)
	start, accent := p.position(f.Span.File, f.Span.Start), severityStyles[f.Severity]
	p.Line("%s: %s: %s %s", p.paint(bold, fmt.Sprintf("%s:%d:%d", start.File, start.Line, start.Column)),
		p.paint(accent, f.Severity.String()), f.Message, p.paint(dim, "["+f.Rule+"]"))

	number := strconv.Itoa(start.Line)
	gutter := strings.Repeat(" ", len(number))
	if f.Span.End > 0 {
		const width = 80
		tidy := func(text string) string { return Clean(strings.ReplaceAll(text, "\t", " ")) }
		before, culprit := []rune(tidy(excerpt.Before)), words.Shorten(tidy(excerpt.Culprit), width)
		if len(before) > width {
			before = append([]rune{'…'}, before[len(before)-width/2:]...)
		}
		p.Line("  %s %s%s%s", p.paint(dim, number+" |"), string(before), culprit, words.Shorten(tidy(excerpt.After), width/2))
		p.Line("  %s %s%s", p.paint(dim, gutter+" |"), strings.Repeat(" ", uniseg.StringWidth(string(before))),
			p.paint(accent, strings.Repeat("^", max(uniseg.StringWidth(culprit), 1))))
	}
	note := func(label, text string) {
		p.Line("  %s %s %s", p.paint(dim, gutter+" ="), p.paint(bold, label+":"), text)
	}
	if nodes := f.Nodes(); len(nodes) > 0 {
		note(words.Count(len(nodes), "node"), words.List(nodes, 3))
	}
	for _, related := range f.Related {
		note("see", p.Place(related.Span)+": "+related.Message)
	}
	if f.Migrates {
		note("help", f.Remedy+" (k8s-pillar-ls migrate does it)")
	} else if f.Remedy != "" {
		note("help", f.Remedy)
	}
	p.Line("")
}

// countSome spells the counts that are not zero.
func countSome(counts ...any) string {
	var parts []string
	for i := 0; i < len(counts); i += 2 {
		if number := counts[i].(int); number > 0 {
			parts = append(parts, words.Count(number, counts[i+1].(string)))
		}
	}
	return strings.Join(parts, ", ")
}

func (p *Printer) summaryText(s *analysis.Summary) {
	found := countSome(s.Errors, "error", s.Warnings, "warning", s.Infos, "note", s.Hints, "hint")
	if found == "" {
		found = "no findings"
	}
	if s.Baselined > 0 {
		found += fmt.Sprintf(" (%d more in the baseline)", s.Baselined)
	}
	p.Line("Checked %s: %s.", cmp.Or(countSome(s.Nodes, "node", s.Classes, "class", s.Pillars, "pillar"), "nothing"), p.paint(bold, found))

	renderer, lacked := "reclass", "class"
	if s.Classes == 0 && s.Pillars > 0 {
		renderer, lacked = "Salt", "pillar, or a part of one"
	}
	if s.FailingNodes > 0 {
		p.Line("Nodes that %s cannot render: %d.", renderer, s.FailingNodes)
	}
	const mostShown = 3
	for _, failure := range p.failuresText(s.OtherFailures[:min(len(s.OtherFailures), mostShown)]) {
		p.Line("  %s", failure)
	}
	if more := len(s.OtherFailures) - mostShown; more > 0 {
		p.Line("  and %d more that no finding here explains", more)
	}
	gaps := s.NotChecked
	for _, line := range []struct {
		count int
		text  string
	}{
		{s.DerivedNodes, "Nodes that have no file and are derived as Salt would: %d."},
		{s.UnusedClasses, "Classes that no node includes, checked as far as they can be alone: %d."},
		{s.Templates, "States and files rendered from the formulas: %d."},
		{len(gaps.Templates), "Not checked: templates that stop for a reason other than the pillar: %d. --format json lists them."},
		{gaps.PartialNodes, "Not fully checked: nodes that lack a " + lacked + ": %d."},
		{gaps.References, "Not checked: references into absent classes: %d."},
		{gaps.NodeEntries, "Not checked: reclass:storage entries whose node name does not resolve: %d."},
	} {
		if line.count > 0 {
			p.Line(line.text, line.count)
		}
	}
	if len(gaps.AbsentFormulas) > 0 {
		p.Line("Not checked: what the absent service classes of %s supply.", words.List(gaps.AbsentFormulas, 3))
	}
	if len(gaps.AbsentTemplates) > 0 {
		p.Line("Not checked: the templates of %s. k8s-pillar-ls formulas says how to get them.", words.List(gaps.AbsentTemplates, 3))
	}
	p.skippedText(gaps.SkippedFiles)
}

// skippedText gives each reason once, since a repository may hold hundreds of states.
func (p *Printer) skippedText(files []analysis.SkippedFile) {
	counts := map[string]int{}
	for _, file := range files {
		counts[file.Reason]++
	}
	for _, file := range files {
		switch others := counts[file.Reason] - 1; {
		case others == 0:
			p.Line("Skipped %s: %s.", p.Path(file.Path), file.Reason)
		case others > 0:
			p.Line("Skipped %s and %d more like it: %s.", p.Path(file.Path), others, file.Reason)
		}
		delete(counts, file.Reason)
	}
}
