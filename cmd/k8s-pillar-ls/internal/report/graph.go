package report

import (
	"fmt"
	"strings"
	"unicode"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/words"
)

// GraphFormats holds the ways to print a graph, by the value of --format.
var GraphFormats = map[string]func(*Printer, *analysis.Graph){
	"text":    (*Printer).graphTree,
	"mermaid": (*Printer).graphMermaid,
	"dot":     (*Printer).graphDOT,
	"json":    (*Printer).graphJSON,
}

var includeRemarks = map[analysis.IncludeStatus]string{
	analysis.Circular: "includes itself",
	analysis.Absent:   "not in the checkout",
	analysis.Missing:  "not found",
	analysis.Computed: "no node works this name out",
}

func isFaulty(include *analysis.Include) bool {
	return include.Status == analysis.Missing || include.Status == analysis.Circular
}

func (p *Printer) graphTree(graph *analysis.Graph) {
	p.Line("%s", p.paint(bold, graph.Root.Name))
	p.branches(graph.Root.Includes, "")
	if len(graph.Merged) > 0 {
		p.Line("")
		p.Line("%s, numbered in merge order: a higher number wins.", words.Count(len(graph.Merged), "class"))
	}
}

func (p *Printer) branches(includes []*analysis.Include, indent string) {
	for i, include := range includes {
		branch, below := "├── ", "│   "
		if i == len(includes)-1 {
			branch, below = "└── ", "    "
		}
		accent, remark := dim, "("+includeRemarks[include.Status]+")"
		switch {
		case include.Status == analysis.Included && include.Hidden > 0:
			accent, remark = "", fmt.Sprintf("%d (and %d below)", include.Order, include.Hidden)
		case include.Status == analysis.Included:
			accent, remark = "", fmt.Sprint(include.Order)
		case include.Status == analysis.Repeated:
			remark = fmt.Sprintf("(merged already, as %d)", include.Order)
		case isFaulty(include):
			accent = red
		}
		p.Line("%s%s  %s", p.paint(dim, indent+branch), p.paint(accent, include.Name), p.paint(dim, remark))
		p.branches(include.Includes, indent+below)
	}
}

// A drawing is a graph with each class once, for the programs that lay it out.
type drawing struct {
	// boxes are in the order in which they are met, from the root.
	boxes  []*analysis.Include
	arrows [][2]int
}

func drawingOf(graph *analysis.Graph) drawing {
	d := drawing{boxes: []*analysis.Include{graph.Root}}
	numbers := map[string]int{}
	if !graph.IsOfNode {
		numbers[graph.Root.Name] = 0
	}
	var draw func(from int, includes []*analysis.Include)
	draw = func(from int, includes []*analysis.Include) {
		for _, include := range includes {
			number, isDrawn := numbers[include.Name]
			if !isDrawn {
				number = len(d.boxes)
				numbers[include.Name], d.boxes = number, append(d.boxes, include)
			}
			d.arrows = append(d.arrows, [2]int{from, number})
			draw(number, include.Includes)
		}
	}
	draw(0, graph.Root.Includes)
	return d
}

func labelOf(box *analysis.Include) string {
	switch {
	case box.Order > 0:
		return Clean(fmt.Sprintf("%s (%d)", box.Name, box.Order))
	case includeRemarks[box.Status] != "":
		return Clean(fmt.Sprintf("%s (%s)", box.Name, includeRemarks[box.Status]))
	}
	return Clean(box.Name)
}

func (p *Printer) graphMermaid(graph *analysis.Graph) {
	d := drawingOf(graph)
	p.Line("flowchart LR")
	for i, box := range d.boxes {
		p.Line(`  n%d["%s"]`, i, mermaidText(labelOf(box)))
		if box.Path == "" && i > 0 {
			p.Line("  style n%d stroke-dasharray: 4", i)
		}
	}
	for _, arrow := range d.arrows {
		p.Line("  n%d --> n%d", arrow[0], arrow[1])
	}
}

// mermaidText spells as an entity each character that Mermaid, or the Markdown and HTML in its labels, might act on.
func mermaidText(text string) string {
	var out strings.Builder
	previous := ' '
	for _, r := range text {
		isInWord := r == '_' && (unicode.IsLetter(previous) || unicode.IsDigit(previous))
		if unicode.IsLetter(r) || unicode.IsDigit(r) || isInWord || strings.ContainsRune(".-() ", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
		previous = r
	}
	return out.String()
}

var dotText = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func (p *Printer) graphDOT(graph *analysis.Graph) {
	d := drawingOf(graph)
	p.Line("digraph includes {")
	p.Line("  rankdir=LR;")
	p.Line("  node [shape=box];")
	for i, box := range d.boxes {
		style := ""
		if box.Path == "" && i > 0 {
			style = ", style=dashed"
		}
		p.Line(`  n%d [label="%s"%s];`, i, dotText.Replace(labelOf(box)), style)
	}
	for _, arrow := range d.arrows {
		p.Line("  n%d -> n%d;", arrow[0], arrow[1])
	}
	p.Line("}")
}

type includeJSON struct {
	Name     string        `json:"name"`
	Status   string        `json:"status"`
	File     string        `json:"file,omitempty"`
	Order    int           `json:"order,omitempty"`
	ListedAt fileLine      `json:"listedAt,omitzero"`
	Includes []includeJSON `json:"includes"`
}

func (p *Printer) graphJSON(graph *analysis.Graph) {
	merged := []string{}
	for _, include := range graph.Merged {
		merged = append(merged, include.Name)
	}
	p.JSON(struct {
		includeJSON
		Merged []string `json:"merged"`
	}{p.includeJSON(graph.Root), merged})
}

func (p *Printer) includeJSON(include *analysis.Include) includeJSON {
	result := includeJSON{Name: include.Name, Status: string(include.Status), Order: include.Order, ListedAt: p.fileLine(include.Entry), Includes: []includeJSON{}}
	if include.Path != "" {
		result.File = p.Path(include.Path)
	}
	for _, below := range include.Includes {
		result.Includes = append(result.Includes, p.includeJSON(below))
	}
	return result
}
