package report

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/analysis/display"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/reclass"
)

var statusNames = [...]string{reclass.Overridden: "overridden", reclass.Merged: "merged", reclass.Winning: "wins"}

const widestValue = 120

// Explanation prints where a value comes from, as text or JSON.
func (p *Printer) Explanation(m *model.Model, node *model.Node, e *analysis.Explanation, asJSON bool) {
	if asJSON {
		p.JSON(p.explanationJSON(m, e))
		return
	}
	p.explanationText(m, e, node.Pillar.Node.Name, "")
	if len(e.Includes) > 0 {
		p.Line("")
		p.Line("%s gets class %s through:", node.ID, e.Includes[len(e.Includes)-1].Class)
	}
	for _, step := range e.Includes {
		if step.Span.File == nil {
			p.Line("  %s", step.Class)
		} else {
			p.Line("  %s  %s", step.Class, p.paint(dim, "listed at "+p.Place(step.Span)))
		}
	}
}

func (p *Printer) explanationText(m *model.Model, e *analysis.Explanation, parentNode, indent string) {
	where := ""
	if e.Node != parentNode {
		where = " (on the Salt master, " + e.Node + ")"
	}
	if block := display.Block(e.Value, 200); indent == "" && strings.Contains(block, "\n") {
		p.Line("%s =", p.paint(bold, e.Path))
		for line := range strings.SplitSeq(block, "\n") {
			p.Line("    %s", p.paint(green, line))
		}
	} else {
		p.Line("%s%s = %s%s", indent, p.paint(bold, e.Path), p.paint(green, display.Inline(e.Value, 2000)), where)
	}
	if len(e.Definitions) == 0 && e.Value.Exists() && !e.Value.Kind().IsUnsure() {
		p.Line("%s  set by reclass itself", indent)
	}
	for _, definition := range slices.Backward(e.Definitions) {
		status, place := statusNames[definition.Status], p.Place(definition.KeySpan())
		if place == "" {
			place = "set by Salt when it generates the node"
		}
		accent := cyan
		if definition.Status == reclass.Overridden {
			accent = dim
		}
		line := strings.TrimRight(place+"  "+writtenValue(m, definition), " ")
		p.Line("%s  %s%s %s", indent, p.paint(accent, status), strings.Repeat(" ", len(statusNames[reclass.Overridden])-len(status)), line)
	}
	for _, source := range e.Sources {
		p.explanationText(m, source, e.Node, indent+"    ")
	}
}

// writtenValue hides a literal that is secret only by where it ends up, which the line itself does not show.
func writtenValue(m *model.Model, definition reclass.Definition) string {
	if value := definition.Value; !value.Source().Exists() && (value.References() == nil && value.IsSecret() || value.IsSecretByKey()) {
		return display.Inline(value, widestValue)
	}
	return display.Written(m, definition.Place, widestValue)
}

func (p *Printer) explanationJSON(m *model.Model, e *analysis.Explanation) any {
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
		Value       display.Masked `json:"value"`
		Definitions []definition   `json:"definitions"`
		Includes    []include      `json:"includes"`
		References  []any          `json:"references"`
	}{e.Node, e.Path, display.Masked{Value: e.Value, Secrecy: display.Hide}, []definition{}, []include{}, []any{}}
	for _, d := range e.Definitions {
		result.Definitions = append(result.Definitions, definition{p.fileLine(d.KeySpan()), d.Entity.Name, statusNames[d.Status], writtenValue(m, d)})
	}
	for _, step := range e.Includes {
		result.Includes = append(result.Includes, include{step.Class, p.fileLine(step.Span)})
	}
	for _, source := range e.Sources {
		result.References = append(result.References, p.explanationJSON(m, source))
	}
	return result
}
