package report

import (
	"fmt"
	"strings"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/words"
)

const (
	// maxMarkdownSize leaves room for the last lines, and for a job's own, within the 65,536 that GitHub takes as one comment.
	maxMarkdownSize = 60_000
	// maxMarkdownLine is far more than a table shows well.
	maxMarkdownLine = 500
)

// A page is Markdown that stays within the size of a comment.
type page struct{ strings.Builder }

// add reports whether there was room for the text.
func (p *page) add(text string) bool {
	fits := p.Len()+len(text) <= maxMarkdownSize
	if fits {
		p.WriteString(text)
	}
	return fits
}

func code(text string) string { return words.CodeSpan(Clean(words.Shorten(text, maxMarkdownLine))) }

// cell returns some lines for a table, in which even a code span ends at a bare |.
func cell(lines ...string) string {
	const most = 40
	var shown []string
	for _, line := range lines[:min(len(lines), most)] {
		shown = append(shown, strings.ReplaceAll(code(line), "|", `\|`))
	}
	if len(lines) > most {
		shown = append(shown, code("and "+words.Count(len(lines)-most, "more line")))
	}
	return strings.Join(shown, "<br>")
}

func (p *Printer) diffMarkdown(diff *analysis.Diff) {
	var out page
	out.add("**" + headline(diff, code(diff.Revision)) + "**\n")
	for _, path := range diff.Doubtful {
		out.add(fmt.Sprintf("\n"+doubtNote+"\n", code(p.Path(path))))
	}
	groups := p.groupChanges(diff)
	for _, section := range p.leadOf(diff, groups) {
		out.addSection(section)
	}
	if isLong(groups) {
		out.WriteString("\n<details>\n<summary>All changes</summary>\n")
	}
	omitted := 0
	for _, group := range groups {
		omitted += out.addGroup(group)
	}
	if isLong(groups) {
		out.WriteString("\n</details>\n")
	}
	if omitted > 0 {
		fmt.Fprintf(&out, "\nLeft out for length: %s. `k8s-pillar-ls diff` prints them all.\n", words.Count(omitted, "change"))
	}
	p.write(out.String())
}

func (p *page) addSection(section leadSection) {
	p.add("\n### " + section.title + "\n\n")
	for _, item := range section.shown() {
		line := "- " + code(item.text())
		if item.place() != "" {
			line += " at " + code(item.place())
		}
		if len(item.nodes) > 0 {
			line += ", on " + code(item.nodesText())
		}
		p.add(line + "\n")
	}
	if section.leftOut() != "" {
		p.add("- " + section.leftOut() + "\n")
	}
}

// addGroup returns how many of the group's changes there was no room for.
func (p *page) addGroup(group *changeGroup) (omitted int) {
	head := fmt.Sprintf("\n#### %s\n\n%s\n\n| Value | Before | After | Line |\n|---|---|---|---|\n",
		words.Count(len(group.nodes), "node"), words.CodeSpan(Clean(words.List(group.nodes, 30))))
	for _, row := range group.rows {
		line := fmt.Sprintf("| %s | %s | %s | %s |\n", cell(row.what), cell(row.lines(row.before)...), cell(row.lines(row.after)...), cell(row.cause))
		if p.add(head + line) {
			head = ""
		} else {
			omitted++
		}
	}
	return omitted
}
