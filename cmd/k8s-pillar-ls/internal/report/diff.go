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
	if d.Partial > 0 {
		text += fmt.Sprintf(" Compared only in part, because some of their files are absent or cannot be read: %d.", d.Partial)
	}
	if d.IsDeployed {
		text += " Only states, and the Jinja templates of file.managed, are compared, and not what is unknown in them."
	}
	if d.ChangedUnseen > 0 {
		text += fmt.Sprintf(" Nodes with changed values that reach no compared line: %d; the diff of the values lists them.", d.ChangedUnseen)
	}
	return text
}

const doubtNote = "Not compared: %s, which git holds through a filter. It has been written since, and has the same length."

func (p *Printer) diffText(diff *analysis.Diff) {
	groups := p.groupChanges(diff)
	lead := p.leadOf(diff, groups)
	p.leadText(lead)
	for _, group := range groups {
		p.groupText(group)
	}
	p.Line("%s", headline(diff, diff.Revision))
	if isLong(groups) && len(lead) > 0 {
		p.Line("What matters most is at the top: %s.", titlesOf(lead))
	}
	for _, path := range diff.Doubtful {
		p.Line(doubtNote, p.Path(path))
	}
}

func (p *Printer) groupText(group *changeGroup) {
	count, names := words.Count(len(group.nodes), "node")+":", strings.Join(group.nodes, ", ")
	if len(count)+len(names) < widestLine {
		p.Line("%s %s", p.paint(bold, count), names)
	} else {
		p.Line("%s", p.paint(bold, count))
		p.names("      ", group.nodes)
	}
	for i, row := range group.rows {
		switch {
		case !row.hasLines:
			p.Line("  %s  %s", p.paint(cyan, row.what), p.paint(dim, row.cause))
		case i > 0 && group.rows[i-1].what == row.what:
			p.Line("    %s", p.paint(dim, "…"))
		default:
			p.Line("  %s", p.paint(cyan, row.what))
		}
		p.rowText(row)
	}
	p.Line("")
}

func (p *Printer) rowText(row changeRow) {
	if row.hasLines && row.before == "" && row.after == "" {
		p.Line("    %s", p.paint(dim, "(an empty line comes or goes)"))
	}
	for _, line := range row.lines(row.before) {
		p.Line("    %s", p.paint(red, "- "+line))
	}
	for _, line := range row.lines(row.after) {
		p.Line("    %s", p.paint(green, "+ "+line))
	}
}

func (p *Printer) leadText(lead []leadSection) {
	for _, section := range lead {
		p.Line("%s", p.paint(yellow, section.title+":"))
		for _, item := range section.shown() {
			p.Line("  %s", item.text())
			if item.place() != "" {
				p.Line("    %s", p.paint(dim, item.place()))
			}
			if len(item.nodes) > 0 {
				p.Line("    %s", p.paint(dim, "on "+item.nodesText()))
			}
		}
		if section.leftOut() != "" {
			p.Line("  %s", section.leftOut())
		}
		p.Line("")
	}
}

type changeJSON struct {
	Path   string `json:"path"`
	Before any    `json:"before"`
	After  any    `json:"after"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Change string `json:"change"`
	// Old is set when the line is that of the revision.
	Old bool `json:"lineIsOld,omitempty"`
}

func (p *Printer) changesJSON(changes []analysis.Change) (entries []changeJSON) {
	for _, change := range changes {
		place := p.fileLine(change.Cause)
		path, before, after := change.Data()
		entries = append(entries, changeJSON{path, before, after, place.File, place.Line, change.Kind, change.CauseIsOld})
	}
	return entries
}

func (p *Printer) diffJSON(diff *analysis.Diff) {
	nodes, standIns := map[string][]changeJSON{}, map[string][]changeJSON{}
	for _, node := range diff.Nodes {
		list := nodes
		if node.IsStandIn {
			list = standIns
		}
		list[node.Name] = append(list[node.Name], p.changesJSON(node.Changes)...)
	}
	summary := map[string]any{"compared": diff.Compared, "stillFailing": diff.StillFailing}
	if diff.Partial > 0 {
		summary["comparedInPart"] = diff.Partial
	}
	if diff.ChangedUnseen > 0 {
		summary["changedUnseen"] = diff.ChangedUnseen
	}
	var doubtful []string
	for _, path := range diff.Doubtful {
		doubtful = append(doubtful, p.Path(path))
		summary["notCompared"] = doubtful
	}
	result := map[string]any{"nodes": nodes, "standIns": standIns, "summary": summary}
	p.addLeadJSON(result, diff)
	p.JSON(result)
}

// addLeadJSON adds the findings and the switches, where there are any.
func (p *Printer) addLeadJSON(result map[string]any, diff *analysis.Diff) {
	type finding struct {
		Rule     string `json:"rule"`
		Severity string `json:"severity"`
		Message  string `json:"message"`
		fileLine
		Nodes []string `json:"nodes"`
	}
	var findings []finding
	for _, f := range diff.NewFindings {
		findings = append(findings, finding{f.Rule, f.Severity.String(), f.Text(), p.fileLine(f.Span), orEmpty(f.Nodes())})
		result["newFindings"] = findings
	}
	switches := map[string][]changeJSON{}
	for _, node := range diff.Switches {
		switches[node.Name] = p.changesJSON(node.Changes)
		result["switches"] = switches
	}
}
