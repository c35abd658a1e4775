package report

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/compare"
	"k8s-pillar-ls/analysis/display"
	"k8s-pillar-ls/analysis/network"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/secret"
	"k8s-pillar-ls/analysis/words"
)

// A Diff is the outcome of the diff command.
type Diff struct {
	*compare.Result
	// Revision is as the user named it.
	Revision string
	// Doubtful lists the files that git holds through a filter, and that may have changed.
	Doubtful []string
	Secrecy  display.Secrecy
}

func (d Diff) spellPath(path []string) string {
	names := make([]string, len(path))
	for i, name := range path {
		names[i] = d.Secrecy.Key(name)
	}
	return strings.Join(names, d.Delimiter)
}

// DiffFormats holds the ways to print a diff, by the value of --format.
var DiffFormats = map[string]func(*Printer, Diff){
	"text":     (*Printer).diffText,
	"json":     (*Printer).diffJSON,
	"markdown": (*Printer).diffMarkdown,
}

// A changeRow is a change in words.
type changeRow struct{ what, before, after, cause string }

// A changeGroup holds the changes that exactly these nodes share.
type changeGroup struct {
	nodes []string
	rows  []changeRow
}

func (p *Printer) describeChange(change compare.Change, diff Diff) changeRow {
	row := changeRow{what: diff.spellPath(change.Path), cause: p.Place(change.Cause)}
	if change.CauseIsOld {
		row.cause += " at " + diff.Revision
	}
	switch change.Kind {
	case compare.Classes, compare.Applications:
		row.what = "(" + string(change.Kind) + ")"
		row.before, row.after = words.List(network.Without(change.OldNames, change.NewNames), 5), words.List(network.Without(change.NewNames, change.OldNames), 5)
		if row.before+row.after == "" {
			row.what = "(order of " + string(change.Kind) + ")"
		}
	case compare.Changed, compare.Added, compare.Removed:
		row.before, row.after = diff.describeValues(change.Before, change.After)
	default:
		row.what, row.before, row.after = "("+strings.ReplaceAll(string(change.Kind), "-", " ")+")", change.OldFailure, change.NewFailure
	}
	return row
}

// describeValues shows of two lists only the items that differ, and of two texts the part that does.
func (d Diff) describeValues(before, after reclass.Value) (string, string) {
	if d.isSecretChange(before, after) {
		return secret.Mask, secret.Mask + " (changed)"
	}
	if before.Kind() == reclass.List && after.Kind() == reclass.List {
		old, current := slices.Collect(before.Items()), slices.Collect(after.Items())
		same := 0
		for ; len(old) > 0 && len(current) > 0 && reclass.Equal(old[0], current[0]); same++ {
			old, current = old[1:], current[1:]
		}
		ending := ""
		for len(old) > 0 && len(current) > 0 && reclass.Equal(old[len(old)-1], current[len(current)-1]) {
			old, current, ending = old[:len(old)-1], current[:len(current)-1], "…"
		}
		spell := func(items []reclass.Value) string {
			texts := slices.Repeat([]string{"…"}, min(same, 1))
			for _, item := range items[:min(len(items), 20)] {
				texts = append(texts, d.Secrecy.Inline(item, 2*widestValue))
			}
			return "[" + strings.Join(slices.DeleteFunc(append(texts, ending), func(text string) bool { return text == "" }), ", ") + "]"
		}
		was, is := spell(old), spell(current)
		if was == is {
			// What differs is hidden, or past the items that are shown.
			was = words.Shorten(was, widestValue)
			return was, was + " (changed)"
		}
		return fromFirstDifference(was, is)
	}
	var texts [2]string
	for i, value := range []reclass.Value{before, after} {
		if value.Exists() {
			texts[i] = d.Secrecy.Inline(value, 1<<16)
		}
	}
	if texts[0] == texts[1] && strings.Contains(texts[0], secret.Mask) {
		return texts[0], texts[0] + " (changed)"
	}
	return fromFirstDifference(texts[0], texts[1])
}

// isSecretChange hides both sides when either is secret, since one may well be the other without its reference.
func (d Diff) isSecretChange(before, after reclass.Value) bool {
	return before.Exists() && after.Exists() && (d.Secrecy.IsSecret(before) || d.Secrecy.IsSecret(after))
}

func fromFirstDifference(before, after string) (string, string) {
	old, current := []rune(before), []rune(after)
	same := 0
	for same < len(old) && same < len(current) && old[same] == current[same] {
		same++
	}
	if skip := same - widestValue/4; same > widestValue/2 && max(len(old), len(current)) > widestValue {
		before, after = "…"+string(old[skip:]), "…"+string(current[skip:])
	}
	return words.Shorten(before, widestValue), words.Shorten(after, widestValue)
}

// groupChanges puts first the changes that most nodes share.
func (p *Printer) groupChanges(diff Diff) []*changeGroup {
	var rows []changeRow
	nodes := map[changeRow][]string{}
	for _, node := range diff.Nodes {
		for _, change := range node.Changes {
			row := p.describeChange(change, diff)
			if nodes[row] == nil {
				rows = append(rows, row)
			}
			nodes[row] = append(nodes[row], node.ID)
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
func (d Diff) headline(revision string) string {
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

func (p *Printer) diffText(diff Diff) {
	for _, group := range p.groupChanges(diff) {
		p.Line("%s %s", p.paint(bold, words.Count(len(group.nodes), "node")+":"), strings.Join(group.nodes, ", "))
		for _, row := range group.rows {
			p.Line("  %s  %s", p.paint(cyan, row.what), p.paint(dim, row.cause))
			if row.before != "" {
				p.Line("    %s", p.paint(red, "- "+row.before))
			}
			if row.after != "" {
				p.Line("    %s", p.paint(green, "+ "+row.after))
			}
		}
		p.Line("")
	}
	p.Line("%s", diff.headline(diff.Revision))
	for _, path := range diff.Doubtful {
		p.Line(doubtNote, p.Path(path))
	}
}

// maxMarkdownSize keeps the text within what GitHub takes as one comment.
const maxMarkdownSize = 60_000

func (p *Printer) diffMarkdown(diff Diff) {
	// In a table cell even a code span ends at a bare |.
	code := func(text string) string { return strings.ReplaceAll(words.CodeSpan(Clean(text)), "|", `\|`) }
	var page strings.Builder
	page.WriteString("**" + diff.headline(words.CodeSpan(Clean(diff.Revision))) + "**\n")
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
			fmt.Fprintf(&page, "| %s | %s | %s | %s |\n", code(row.what), code(row.before), code(row.after), code(row.cause))
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&page, "\nLeft out for length: %s. `k8s-pillar-ls diff` prints them all.\n", words.Count(omitted, "change"))
	}
	p.write(page.String())
}

func (p *Printer) diffJSON(diff Diff) {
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
	failure := func(text string) any {
		if text == "" {
			return nil
		}
		return text
	}
	nodes, standIns := map[string][]entry{}, map[string][]entry{}
	for _, node := range diff.Nodes {
		list := nodes
		if node.IsStandIn {
			list = standIns
		}
		for _, change := range node.Changes {
			place := p.fileLine(change.Cause)
			e := entry{diff.spellPath(change.Path), failure(change.OldFailure), failure(change.NewFailure), place.File, place.Line, string(change.Kind), change.CauseIsOld}
			switch {
			case change.Kind == compare.Classes || change.Kind == compare.Applications:
				e.Path, e.Before, e.After = string(change.Kind), change.OldNames, change.NewNames
			case diff.isSecretChange(change.Before, change.After):
				e.Before, e.After = secret.Mask, secret.Mask
			case change.Before.Exists() || change.After.Exists():
				e.Before = display.Masked{Value: change.Before, Secrecy: diff.Secrecy}
				e.After = display.Masked{Value: change.After, Secrecy: diff.Secrecy}
			}
			list[node.ID] = append(list[node.ID], e)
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
