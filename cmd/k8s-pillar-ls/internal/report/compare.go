package report

import (
	"cmp"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/words"
)

// The marks and colours of the first and the second node.
var (
	sideMarks   = [2]string{"- ", "+ "}
	sideAccents = [2]style{red, green}
)

// Comparison prints what differs between two nodes, as text or JSON.
func (p *Printer) Comparison(c *analysis.Comparison, asJSON bool) {
	if asJSON {
		p.comparisonJSON(c)
		return
	}
	for i, node := range c.Nodes {
		p.Line("%s", p.paint(sideAccents[i], sideMarks[i]+node))
	}
	p.Line("")
	p.namesApart("applications", c.Applications)
	p.namesApart("classes", c.Classes)
	for _, alike := range groupDifferences(c.Differences) {
		for _, difference := range alike {
			p.Line("%s", p.paint(cyan, difference.Path))
		}
		for i, side := range alike[0].Sides {
			if side.IsSet {
				p.Line("  %s  %s", p.paint(sideAccents[i], sideMarks[i]+side.Text), p.paint(dim, cmp.Or(p.Place(side.Cause), setWithoutLine)))
			}
		}
	}
	switch count := len(c.Differences); {
	case count == 0 && (c.IsPartial || len(c.Unknown) > 0):
		p.Line("No known value differs.")
	case count == 0:
		p.Line("No value differs.")
	case count == 1:
		p.Line("\n1 value differs.")
	default:
		p.Line("\n%d values differ.", count)
	}
	if len(c.Unknown) > 0 {
		p.Line("Not compared, because they are unknown on both: %s.", words.List(c.Unknown, 3))
	}
}

func (p *Printer) namesApart(title string, names [2][]string) {
	if len(names[0])+len(names[1]) == 0 {
		return
	}
	p.Line("%s", p.paint(cyan, "("+title+")"))
	for i := range names {
		for _, name := range names[i] {
			p.Line("  %s", p.paint(sideAccents[i], sideMarks[i]+name))
		}
	}
}

// groupDifferences joins the paths that have the same two values from the same two lines, as copies of a parameter do.
func groupDifferences(differences []analysis.Difference) (groups [][]analysis.Difference) {
	type sides struct {
		texts  [2]string
		causes [2]analysis.Span
	}
	positions := map[sides]int{}
	for _, d := range differences {
		key := sides{[2]string{d.Sides[0].Text, d.Sides[1].Text}, [2]analysis.Span{d.Sides[0].Cause, d.Sides[1].Cause}}
		if _, isKnown := positions[key]; !isKnown {
			positions[key], groups = len(groups), append(groups, nil)
		}
		groups[positions[key]] = append(groups[positions[key]], d)
	}
	return groups
}

// A pairJSON holds something of each of two nodes.
type pairJSON[T any] struct {
	First  T `json:"first"`
	Second T `json:"second"`
}

func (p *Printer) comparisonJSON(c *analysis.Comparison) {
	type side struct {
		Value any `json:"value"`
		fileLine
	}
	type difference struct {
		Path string `json:"path"`
		pairJSON[*side]
	}
	differences := []difference{}
	for _, d := range c.Differences {
		var sides [2]*side
		for i, s := range d.Sides {
			if s.IsSet {
				sides[i] = &side{s.Data, p.fileLine(s.Cause)}
			}
		}
		differences = append(differences, difference{d.Path, pairJSON[*side]{sides[0], sides[1]}})
	}
	names := func(apart [2][]string) pairJSON[[]string] {
		return pairJSON[[]string]{orEmpty(apart[0]), orEmpty(apart[1])}
	}
	p.JSON(struct {
		pairJSON[string]
		Applications pairJSON[[]string] `json:"applications"`
		Classes      pairJSON[[]string] `json:"classes"`
		Differences  []difference       `json:"differences"`
		Unknown      []string           `json:"unknown,omitempty"`
	}{pairJSON[string]{c.Nodes[0], c.Nodes[1]}, names(c.Applications), names(c.Classes), differences, c.Unknown})
}
