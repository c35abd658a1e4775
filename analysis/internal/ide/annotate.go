package ide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/words"
)

// An InlayHint is a value to show after a reference.
type InlayHint struct {
	Offset int
	Label  string
	// InText is set when more of the value follows.
	InText bool
}

// InlayHints returns the value of each outermost reference between two offsets. It stops early when ctx ends.
func (v *View) InlayHints(ctx context.Context, start, end int) []InlayHint {
	var hints []InlayHint
	type question struct {
		text     string
		isSecret bool
	}
	labels := map[question]string{}
	nodes, covered := v.nodes(), 0
	for _, reference := range v.content().Entity.References {
		if ctx.Err() != nil {
			break
		}
		if written := reference.Element.Span(); written.End < start || written.Start > end {
			continue
		}
		span := reference.Span()
		if span.End <= covered || span.End < start || span.End > end {
			continue
		}
		covered = span.End
		key := question{span.Text(), reference.IsSecret()}
		label, known := labels[key]
		if !known {
			label = hintLabel(&target{reference: reference, nodes: nodes})
			labels[key] = label
		}
		if label != "" {
			hints = append(hints, InlayHint{span.End, label, span.End < span.File.LineAt(span.End).End})
		}
	}
	return hints
}

func hintLabel(t *target) string {
	groups, ungrouped := groupValues(t)
	// The diagnostics speak of the nodes on which it fails.
	groups = slices.DeleteFunc(groups, func(g *valueGroup) bool { return g.value.Kind() == reclass.Absent || g.value.Kind() == reclass.Failed })
	switch {
	case len(groups) == 0:
		return ""
	case ungrouped > 0:
		return fmt.Sprintf("%d+ values", len(groups)+1)
	}
	return valuesInBrief(groups)
}

// valuesInBrief spells the values if they are few and short, and else counts them.
func valuesInBrief(groups []*valueGroup) string {
	const most, widest = 3, 40
	var texts []string
	for _, group := range groups[:min(len(groups), most)] {
		texts = append(texts, display.Inline(group.value, widest))
	}
	if text := strings.Join(texts, " | "); len(groups) == 1 || len(groups) <= most && len(text) <= widest {
		return "= " + text
	}
	return fmt.Sprintf("%d values", len(groups))
}

// Reach says in a few words which nodes include the file, and whether there is one to pin or show.
func (v *View) Reach() (text string, hasNodes bool) {
	switch nodes := v.Including(v.Open.Path); {
	case v.Open.Role == model.TopFile || v.content().IsPillar && !v.HasMachines(v.Open):
		return "", false
	case !v.HasMachines(v.Open):
		return "No node includes this class", false
	case v.Open.Role == model.NodeFile:
		if v.Failure(nodes[0]) != nil {
			return "1 node, which does not render: " + v.Open.Name, true
		}
		return "1 node: " + v.Open.Name, true
	case len(nodes) == 1:
		return "1 node includes this " + v.Config.ClassWord(), true
	default:
		return words.Count(len(nodes), "node") + " include this " + v.Config.ClassWord(), true
	}
}

// TokenKind says what a token is.
type TokenKind uint8

// The kinds, by the names that editors know them by.
const (
	Punctuation TokenKind = iota
	PathPart
	PathEnd
	ClassName
)

// A Token is a stretch of one line to colour.
type Token struct {
	Span source.Span
	Kind TokenKind
}

// Tokens returns the parts of a file's references, and its class names, in order.
func Tokens(content *model.Content) []Token {
	var tokens []Token
	add := func(span source.Span, kind TokenKind) {
		if span.Start < span.End && span.End <= span.File.LineAt(span.Start).End {
			tokens = append(tokens, Token{span, kind})
		}
	}
	for _, entry := range content.Entity.Classes {
		if !entry.IsComputed() {
			add(entry.Element.TextSpan(0, len(entry.Element.Text)), ClassName)
		}
	}
	options := content.Options
	for _, reference := range content.Entity.References {
		whole := reference.Span()
		start, end := whole.Start+len(options.ReferenceOpen), whole.End-len(options.ReferenceClose)
		if !strings.HasPrefix(whole.Text(), options.ReferenceOpen) || start > end {
			continue
		}
		add(whole.File.Span(whole.Start, start), Punctuation)
		add(whole.File.Span(end, whole.End), Punctuation)
		for _, inner := range reference.Inner() {
			add(whole.File.Span(start, inner.Span().Start), PathPart)
			start = inner.Span().End
		}
		if last := strings.LastIndex(whole.File.Text[min(start, end):end], options.Delimiter); last >= 0 {
			add(whole.File.Span(start, start+last+len(options.Delimiter)), PathPart)
			start += last + len(options.Delimiter)
		}
		add(whole.File.Span(start, end), PathEnd)
	}
	slices.SortFunc(tokens, func(a, b Token) int { return a.Span.Start - b.Span.Start })
	return slices.Compact(tokens)
}

// RenderedPillar returns a node as YAML, with its secrets hidden.
func RenderedPillar(m *model.Model, node *model.Node) string {
	text := fmt.Appendf(nil, "# %s, as %s resolves it.\n# Secrets are hidden; k8s-pillar-ls render prints them.\n", display.AppendString(nil, node.ID), m.Config.Renderer())
	if failure := m.Failure(node); failure != nil {
		place := m.Config.Place(failure.Span) + ": " + failure.Message
		text = fmt.Appendf(text, "# %s fails on this node, so what follows is only what does resolve.\n# %s\n", m.Config.Renderer(), display.AppendString(nil, place))
	}
	return string(display.AppendPillar(text, node.Pillar, 0, display.Inside(node.Pillar.Parameters())))
}
