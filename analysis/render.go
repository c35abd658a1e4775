package analysis

import (
	"context"
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// A Rendering holds nodes as reclass resolves them, in order of name.
type Rendering struct {
	Nodes []RenderedNode
	// IsCutShort is set when a limit has kept some nodes out.
	IsCutShort bool
}

// A RenderedNode is one machine with its values, secrets included.
type RenderedNode struct {
	Name string
	// Failure is nil for a node that renders.
	Failure *Failure
	// IsIncomplete is set for one that renders without some of its classes.
	IsIncomplete bool

	node *model.Node
}

// Render resolves the named machines or, without names, all but the stand-ins for those that register later.
func (s *Snapshot) Render(ctx context.Context, names []string) (*Rendering, error) {
	nodes, isCutShort, err := s.nodesToRender(ctx, names)
	if err != nil {
		return nil, err
	}
	rendering := &Rendering{IsCutShort: isCutShort}
	isMissed := func(include reclass.Include) bool { return !include.Ignored }
	for _, node := range nodes {
		rendered := RenderedNode{Name: node.ID, Failure: s.model.Failure(node), node: node}
		rendered.IsIncomplete = rendered.Failure == nil && (node.Pillar.IsPartial() || slices.ContainsFunc(node.Pillar.Absent(), isMissed))
		rendering.Nodes = append(rendering.Nodes, rendered)
	}
	return rendering, nil
}

func (s *Snapshot) nodesToRender(ctx context.Context, names []string) (nodes []*model.Node, isCutShort bool, err error) {
	if len(names) > 0 {
		nodes, err = s.resolveNamed(ctx, slices.Compact(slices.Sorted(slices.Values(names)))...)
		return nodes, false, err
	}
	nodes, err = s.model.ResolveMachines(ctx, nil)
	isCutShort = model.MayBeCutShort(nodes)
	nodes = slices.DeleteFunc(nodes, func(node *model.Node) bool { return node.IsStandIn || node.ID != node.Pillar.Input.Name })
	if err == nil && len(nodes) == 0 {
		err = s.noNodes()
	}
	return slices.CompactFunc(nodes, func(a, b *model.Node) bool { return a.ID == b.ID }), isCutShort, err
}

// AppendYAML appends the node as a member of a mapping that is indented by two. spell says where a failure is.
func (n RenderedNode) AppendYAML(out []byte, spell func(Span) string) []byte {
	out = append(out, "  "...)
	out = display.AppendString(out, n.Name)
	out = append(out, ":\n"...)
	if n.Failure == nil {
		return display.AppendPillar(out, n.node.Pillar, 4, display.Reveal)
	}
	out = fmt.Appendf(out, "    error: %s\n    message: ", n.Failure.Rule)
	out = display.AppendString(out, spell(n.Failure.Span)+": "+n.Failure.Message)
	return append(out, '\n')
}

// AppendJSON appends the node as a member of an object, on one line.
func (n RenderedNode) AppendJSON(out []byte, spell func(Span) string) []byte {
	out = display.AppendJSONString(out, n.Name)
	if n.Failure != nil {
		out = fmt.Appendf(out, `: {"error":"%s","message":`, n.Failure.Rule)
		out = display.AppendJSONString(out, spell(n.Failure.Span)+": "+n.Failure.Message)
		return append(out, '}')
	}
	out = appendNames(out, `: {"classes":`, n.node.Pillar.ClassNames())
	out = appendNames(out, `,"applications":`, n.node.Pillar.Applications())
	out = append(out, `,"parameters":`...)
	out = display.AppendJSON(out, n.node.Pillar.Remembering().Parameters(), display.Reveal)
	return append(out, '}')
}

func appendNames(out []byte, key string, names []string) []byte {
	out = append(out, key+"["...)
	for i, name := range names {
		if i > 0 {
			out = append(out, ',')
		}
		out = display.AppendJSONString(out, name)
	}
	return append(out, ']')
}
