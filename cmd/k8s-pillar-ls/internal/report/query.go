package report

import (
	"cmp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/words"
)

// Query prints the values of a query, as text or JSON.
func (p *Printer) Query(query *analysis.Query, asJSON bool) {
	if asJSON {
		p.queryJSON(query)
		return
	}
	for _, match := range query.Matches {
		p.Line("%s", p.paint(bold, match.Path))
		for _, group := range match.Groups {
			p.queryGroup(group)
		}
		p.Line("")
	}
	set := query.Nodes - len(query.Unset) - len(query.Unsure)
	p.Line("Set on %d of %s.", set, words.Count(query.Nodes, "node"))
	const few = 5
	if len(query.Unset) > 0 {
		p.Line("Not set on %s.", words.List(query.Unset, few))
	}
	if len(query.Unsure) > 0 {
		p.Line("A class that is not at hand may set it on %s.", words.List(query.Unsure, few))
	}
}

func (p *Printer) queryGroup(group *analysis.QueryGroup) {
	if lines := group.Value.Lines(); len(lines) == 1 {
		p.Line("  %s  on %s", p.paint(green, lines[0]), words.Count(group.Count, "node"))
	} else {
		p.Line("  on %s:", words.Count(group.Count, "node"))
		for _, line := range lines {
			p.Line("  │ %s", p.paint(green, line))
		}
	}
	for _, line := range group.Lines {
		place := cmp.Or(p.Place(line.Winner), setWithoutLine)
		if line.Origin.File != nil {
			place += ", from " + p.Place(line.Origin)
		}
		p.Line("    %s", p.paint(cyan, place))
		p.names("      ", line.Nodes)
	}
}

const setWithoutLine = "set by reclass or Salt itself"

// widestLine is where a list of names is wrapped.
const widestLine = 120

// names prints a whole list, in lines that fit a terminal.
func (p *Printer) names(indent string, names []string) {
	for len(names) > 0 {
		count, width := 1, len(indent)+len(names[0])
		for ; count < len(names) && width+len(", ")+len(names[count]) < widestLine; count++ {
			width += len(", ") + len(names[count])
		}
		line := strings.Join(names[:count], ", ")
		if names = names[count:]; len(names) > 0 {
			line += ","
		}
		p.Line("%s%s", indent, line)
	}
}

func (p *Printer) queryJSON(query *analysis.Query) {
	type line struct {
		fileLine
		Origin fileLine `json:"origin,omitzero"`
		Nodes  []string `json:"nodes"`
	}
	type value struct {
		Path  string   `json:"path"`
		Value any      `json:"value"`
		Known bool     `json:"known"`
		Nodes []string `json:"nodes"`
		Lines []line   `json:"lines"`
	}
	values := []value{}
	for _, match := range query.Matches {
		for _, group := range match.Groups {
			entry := value{Path: match.Path, Value: group.Value, Known: group.IsKnown()}
			for _, l := range group.Lines {
				entry.Lines = append(entry.Lines, line{p.fileLine(l.Winner), p.fileLine(l.Origin), l.Nodes})
				entry.Nodes = append(entry.Nodes, l.Nodes...)
			}
			slices.Sort(entry.Nodes)
			values = append(values, entry)
		}
	}
	p.JSON(struct {
		Values  []value  `json:"values"`
		Unset   []string `json:"unset"`
		Unsure  []string `json:"unsure"`
		Failing []string `json:"failing"`
	}{values, orEmpty(query.Unset), orEmpty(query.Unsure), orEmpty(query.Failing)})
}
