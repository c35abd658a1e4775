package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/words"
)

// A leadSection is one kind of what matters most in a diff.
type leadSection struct {
	title string
	items []*leadItem
	// rest says where to find the items that there is no room for.
	rest string
}

// A leadItem is one thing that has happened, to one or more keys and at one or more places.
type leadItem struct {
	event        string
	keys, places []string
	nodes        map[string]bool
	weight       int
}

// mostLeading keeps each section short enough to be read.
const mostLeading = 12

func (s leadSection) shown() []*leadItem { return s.items[:min(len(s.items), mostLeading)] }

// leftOut says how many items there is no room for, or returns "".
func (s leadSection) leftOut() string {
	if len(s.items) <= mostLeading {
		return ""
	}
	return fmt.Sprintf("and %d more, %s", len(s.items)-mostLeading, s.rest)
}

func (i *leadItem) text() string {
	if len(i.keys) == 0 {
		return i.event
	}
	return words.List(i.keys, 2) + ": " + i.event
}

func (i *leadItem) place() string { return words.List(i.places, 1) }

func (i *leadItem) nodesText() string {
	nodes := slices.Sorted(maps.Keys(i.nodes))
	if len(nodes) < 2 {
		return strings.Join(nodes, "")
	}
	return words.Count(len(nodes), "node") + ": " + words.List(nodes, 2)
}

// A gathering joins the reports of one thing into an item.
type gathering struct {
	items []*leadItem
	byID  map[string]*leadItem
}

// add leaves out a key or a place that is "".
func (g *gathering) add(id, event, key, place string, weight int, nodes ...string) {
	if g.byID == nil {
		g.byID = map[string]*leadItem{}
	}
	item := g.byID[id]
	if item == nil {
		item = &leadItem{event: event, weight: weight, nodes: map[string]bool{}}
		g.byID[id], g.items = item, append(g.items, item)
	}
	if key != "" && !slices.Contains(item.keys, key) {
		item.keys = append(item.keys, key)
	}
	if place != "" && !slices.Contains(item.places, place) {
		item.places = append(item.places, place)
	}
	for _, node := range nodes {
		item.nodes[node] = true
	}
}

// section puts first what weighs most, and then what most nodes share.
func (g *gathering) section(title, rest string) leadSection {
	slices.SortStableFunc(g.items, func(a, b *leadItem) int { return cmp.Or(b.weight-a.weight, len(b.nodes)-len(a.nodes)) })
	return leadSection{title, g.items, rest}
}

// isLong reports whether the changes are more than fit on a screen.
func isLong(groups []*changeGroup) bool {
	const mostLines = 30
	lines := 0
	for _, group := range groups {
		for _, row := range group.rows {
			lines += 1 + len(row.lines(row.before)) + len(row.lines(row.after))
		}
	}
	return lines > mostLines
}

// leadOf returns the sections that have anything in them. A short diff speaks for itself, but for its findings.
func (p *Printer) leadOf(diff *analysis.Diff, groups []*changeGroup) []leadSection {
	failing := p.wholeNodes(diff, analysis.Change.BreaksNode, "newly failing node")
	sections := []leadSection{p.newFindings(diff, failing)}
	if isLong(groups) {
		sections = []leadSection{failing, sections[0], p.switches(diff), p.wholeNodes(diff, analysis.Change.RemovesNode, "removed node")}
	}
	return slices.DeleteFunc(sections, func(section leadSection) bool { return len(section.items) == 0 })
}

const amongChanges = "among the changes below"

func (p *Printer) wholeNodes(diff *analysis.Diff, isWanted func(analysis.Change) bool, noun string) leadSection {
	var g gathering
	nodes := map[string]bool{}
	for _, node := range diff.Nodes {
		for _, change := range node.Changes {
			if isWanted(change) {
				row := p.describeChange(change, diff)
				event := cmp.Or(row.after, "the node is gone")
				g.add(event, event, "", row.cause, 0, node.Name)
				nodes[node.Name] = true
			}
		}
	}
	return g.section(words.Count(len(nodes), noun), amongChanges)
}

// newFindings leaves out those that are the reason for which a node now fails.
func (p *Printer) newFindings(diff *analysis.Diff, failing leadSection) leadSection {
	explained := map[string]bool{}
	for _, item := range failing.items {
		for _, place := range item.places {
			explained[place] = true
		}
	}
	var g gathering
	count := 0
	for _, f := range diff.NewFindings {
		if place := p.Place(f.Span); !f.BreaksNodes || !explained[place] {
			event := fmt.Sprintf("%s: %s [%s]", f.Severity, f.Message, f.Rule)
			g.add(event, event, "", place, int(f.Severity), f.Nodes()...)
			count++
		}
	}
	return g.section(words.Count(count, "new finding"), "which k8s-pillar-ls check lists")
}

// switches joins the keys that one line flips, as a parameter and its copies are.
func (p *Printer) switches(diff *analysis.Diff) leadSection {
	var g gathering
	for _, node := range diff.Switches {
		for _, change := range node.Changes {
			row := p.describeChange(change, diff)
			event := cmp.Or(row.before, "not set") + " → " + cmp.Or(row.after, "not set")
			g.add(event+row.cause, event, row.what, row.cause, change.Weight(), node.Name)
		}
	}
	if len(g.items) == 1 {
		return g.section("1 flipped switch", amongChanges)
	}
	return g.section(fmt.Sprintf("%d flipped switches", len(g.items)), amongChanges)
}

func titlesOf(lead []leadSection) string {
	var titles []string
	for _, section := range lead {
		titles = append(titles, section.title)
	}
	return words.List(titles, len(titles))
}
