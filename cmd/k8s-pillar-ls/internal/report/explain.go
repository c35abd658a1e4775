package report

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis"
)

// Explanation prints where a value comes from, as text or JSON.
func (p *Printer) Explanation(node string, e *analysis.Explanation, asJSON bool) {
	if asJSON {
		p.JSON(p.explanationJSON(e))
		return
	}
	p.explanationText(e, e.Node, "")
	if len(e.Includes) > 0 {
		p.Line("")
		p.Line("%s gets class %s through:", node, e.Includes[len(e.Includes)-1].Class)
	}
	for _, step := range e.Includes {
		if step.Span.File == nil {
			p.Line("  %s", step.Class)
		} else {
			p.Line("  %s  %s", step.Class, p.paint(dim, "listed at "+p.Place(step.Span)))
		}
	}
}

func (p *Printer) explanationText(e *analysis.Explanation, parentNode, indent string) {
	where := ""
	if e.Node != parentNode {
		where = " (on the Salt master, " + e.Node + ")"
	}
	if block := e.Value.Block(200); indent == "" && strings.Contains(block, "\n") {
		p.Line("%s =", p.paint(bold, e.Path))
		for line := range strings.SplitSeq(block, "\n") {
			p.Line("    %s", p.paint(green, line))
		}
	} else {
		p.Line("%s%s = %s%s", indent, p.paint(bold, e.Path), p.paint(green, e.Value.Inline(2000)), where)
	}
	if len(e.Definitions) == 0 && e.Value.IsKnown() {
		p.Line("%s  set by reclass itself", indent)
	}
	for _, definition := range slices.Backward(e.Definitions) {
		status, place := string(definition.Status), p.Place(definition.Key)
		if place == "" {
			place = "set by Salt when it generates the node"
		}
		accent := cyan
		if definition.Status == analysis.Overridden {
			accent = dim
		}
		line := strings.TrimRight(place+"  "+definition.Written, " ")
		p.Line("%s  %s%s %s", indent, p.paint(accent, status), strings.Repeat(" ", len(analysis.Overridden)-len(status)), line)
	}
	for _, source := range e.Sources {
		p.explanationText(source, e.Node, indent+"    ")
	}
}

func (p *Printer) explanationJSON(e *analysis.Explanation) any {
	type definition struct {
		fileLine
		Class   string `json:"class"`
		Status  string `json:"status"`
		Written string `json:"written"`
	}
	type include struct {
		Class string `json:"class"`
		fileLine
	}
	result := struct {
		Node        string         `json:"node"`
		Path        string         `json:"path"`
		Value       analysis.Value `json:"value"`
		Definitions []definition   `json:"definitions"`
		Includes    []include      `json:"includes"`
		References  []any          `json:"references"`
	}{e.Node, e.Path, e.Value, []definition{}, []include{}, []any{}}
	for _, d := range e.Definitions {
		result.Definitions = append(result.Definitions, definition{p.fileLine(d.Key), d.Class, string(d.Status), d.Written})
	}
	for _, step := range e.Includes {
		result.Includes = append(result.Includes, include{step.Class, p.fileLine(step.Span)})
	}
	for _, source := range e.Sources {
		result.References = append(result.References, p.explanationJSON(source))
	}
	return result
}

// Failure says why reclass cannot render a node, unless failure is nil.
func (p *Printer) Failure(node string, failure *analysis.Failure) {
	if failure != nil {
		p.Line("Cannot render %s: %s: %s [%s]", node, p.Place(failure.Span), failure.Message, failure.Rule)
	}
}
