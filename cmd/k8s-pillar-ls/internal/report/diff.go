package report

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/words"
)

// DiffFormats holds the ways to print a diff, by the value of --format.
var DiffFormats = map[string]func(*Printer, *analysis.Diff){
	"text":     (*Printer).diffText,
	"json":     (*Printer).diffJSON,
	"markdown": (*Printer).diffMarkdown,
}

// A changeRow is a change in words.
type changeRow struct {
	what, before, after, cause string
	// hasLines is set when before and after are lines of a state or a file.
	hasLines bool
}

func (r changeRow) lines(side string) []string {
	switch {
	case side == "":
		return nil
	case r.hasLines:
		return strings.Split(side, "\n")
	}
	return []string{side}
}

// A changeGroup holds the changes that exactly these nodes share.
type changeGroup struct {
	nodes []string
	rows  []changeRow
}

func (p *Printer) describeChange(change analysis.Change, diff *analysis.Diff) changeRow {
	row := changeRow{cause: p.Place(change.Cause), hasLines: change.HasLines()}
	row.what, row.before, row.after = change.Words()
	if change.CauseIsOld {
		row.cause += " at " + diff.Revision
	}
	return row
}

// groupChanges puts first the changes that most nodes share.
func (p *Printer) groupChanges(diff *analysis.Diff) []*changeGroup {
	var rows []changeRow
	nodes := map[changeRow][]string{}
	for _, node := range diff.Nodes {
		for _, change := range node.Changes {
			row := p.describeChange(change, diff)
			if nodes[row] == nil {
				rows = append(rows, row)
			}
			if known := nodes[row]; known == nil || known[len(known)-1] != node.Name {
				nodes[row] = append(known, node.Name)
			}
		}
	}
	var groups []*changeGroup
	byNodes := map[string]*changeGroup{}
	for _, row := range rows {
		key := strings.Join(nodes[row], "\n")
		if byNodes[key] == nil {
			byNodes[key] = &changeGroup{nodes: nodes[row]}
			groups = append(groups, byNodes[key])
		}
		byNodes[key].rows = append(byNodes[key].rows, row)
	}
	slices.SortStableFunc(groups, func(a, b *changeGroup) int { return len(b.nodes) - len(a.nodes) })
	return groups
}

// headline says how many nodes change. The revision is put in by the caller, escaped for its format.
func headline(d *analysis.Diff, revision string) string {
	text := fmt.Sprintf("No node changes since %s (%s compared).", revision, words.Count(d.Compared, "node"))
	if len(d.Nodes) > 0 {
		text = fmt.Sprintf("%s changed since %s (%s compared).", words.Count(len(d.Nodes), "node"), revision, words.Count(d.Compared, "node"))
	}
	if d.StillFailing > 0 {
		text += fmt.Sprintf(" Not compared, because they fail on both sides: %d.", d.StillFailing)
	}
	return text
}

const doubtNote = "Not compared: %s, which git holds through a filter. It has been written since, and has the same length."

func (p *Printer) diffText(diff *analysis.Diff) {
	for _, group := range p.groupChanges(diff) {
		p.Line("%s %s", p.paint(bold, words.Count(len(group.nodes), "node")+":"), strings.Join(group.nodes, ", "))
		for _, row := range group.rows {
			if row.hasLines {
				p.Line("  %s", p.paint(cyan, row.what))
			} else {
				p.Line("  %s  %s", p.paint(cyan, row.what), p.paint(dim, row.cause))
			}
			for _, line := range row.lines(row.before) {
				p.Line("    %s", p.paint(red, "- "+line))
			}
			for _, line := range row.lines(row.after) {
				p.Line("    %s", p.paint(green, "+ "+line))
			}
		}
		p.Line("")
	}
	p.Line("%s", headline(diff, diff.Revision))
	for _, path := range diff.Doubtful {
		p.Line(doubtNote, p.Path(path))
	}
}

// maxMarkdownSize keeps the text within what GitHub takes as one comment.
const maxMarkdownSize = 60_000

// maxMarkdownLine is far more than a table shows well.
const maxMarkdownLine = 500

func (p *Printer) diffMarkdown(diff *analysis.Diff) {
	// In a table cell even a code span ends at a bare |.
	code := func(text string) string { return strings.ReplaceAll(words.CodeSpan(Clean(text)), "|", `\|`) }
	cell := func(lines []string) string {
		const most = 40
		if len(lines) > most {
			lines = append(lines[:most], "and "+words.Count(len(lines)-most, "more line"))
		}
		for i, line := range lines {
			lines[i] = code(words.Shorten(line, maxMarkdownLine))
		}
		return strings.Join(lines, "<br>")
	}
	var page strings.Builder
	page.WriteString("**" + headline(diff, words.CodeSpan(Clean(diff.Revision))) + "**\n")
	for _, path := range diff.Doubtful {
		fmt.Fprintf(&page, "\n"+doubtNote+"\n", words.CodeSpan(Clean(p.Path(path))))
	}
	omitted := 0
	for _, group := range p.groupChanges(diff) {
		for i, row := range group.rows {
			if page.Len() > maxMarkdownSize {
				omitted++
				continue
			}
			if i == 0 {
				fmt.Fprintf(&page, "\n#### %s\n\n%s\n\n| Value | Before | After | Line |\n|---|---|---|---|\n",
					words.Count(len(group.nodes), "node"), words.CodeSpan(Clean(words.List(group.nodes, 30))))
			}
			fmt.Fprintf(&page, "| %s | %s | %s | %s |\n", code(row.what), cell(row.lines(row.before)), cell(row.lines(row.after)), code(row.cause))
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&page, "\nLeft out for length: %s. `k8s-pillar-ls diff` prints them all.\n", words.Count(omitted, "change"))
	}
	p.write(page.String())
}

func (p *Printer) diffJSON(diff *analysis.Diff) {
	type entry struct {
		Path   string `json:"path"`
		Before any    `json:"before"`
		After  any    `json:"after"`
		File   string `json:"file"`
		Line   int    `json:"line"`
		Change string `json:"change"`
		// Old is set when the line is that of the revision.
		Old bool `json:"lineIsOld,omitempty"`
	}
	nodes, standIns := map[string][]entry{}, map[string][]entry{}
	for _, node := range diff.Nodes {
		list := nodes
		if node.IsStandIn {
			list = standIns
		}
		for _, change := range node.Changes {
			place := p.fileLine(change.Cause)
			path, before, after := change.Data()
			e := entry{path, before, after, place.File, place.Line, change.Kind, change.CauseIsOld}
			list[node.Name] = append(list[node.Name], e)
		}
	}
	summary := map[string]any{"compared": diff.Compared, "stillFailing": diff.StillFailing}
	var doubtful []string
	for _, path := range diff.Doubtful {
		doubtful = append(doubtful, p.Path(path))
		summary["notCompared"] = doubtful
	}
	p.JSON(map[string]any{"nodes": nodes, "standIns": standIns, "summary": summary})
}
