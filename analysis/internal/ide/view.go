// Package ide answers an editor's questions as plain data. It counts in bytes and knows no protocol.
package ide

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/dialect/sls"
	"k8s-pillar-ls/analysis/internal/lint"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/schema"
)

// A View is one file of a checked model.
type View struct {
	*lint.Result
	// Open is the file that the questions are about. Its Content has an Entity.
	Open *model.File
	// Pinned is the ID of the node to speak for, if any.
	Pinned string
	// Keys returns the schemas, with what the formulas at hand read. The first call may take a moment.
	Keys func() *schema.Set
}

func (v *View) content() *model.Content   { return v.Open.Content() }
func (v *View) options() *reclass.Options { return v.content().Options }

// nodes returns the nodes that include the file, or just the pinned one if it is among them.
func (v *View) nodes() []*model.Node { return v.narrow(v.Including(v.Open.Path)) }

// placement returns the path under which the first node includes a plain pillar, and the nodes that agree with it.
func (v *View) placement() (under []string, nodes []*model.Node) {
	nodes = v.nodes()
	if !v.content().IsPillar || len(nodes) == 0 {
		return nil, nodes
	}
	under = nodes[0].Pillar.PathOf(v.Open.Source())
	differs := func(node *model.Node) bool { return !slices.Equal(node.Pillar.PathOf(v.Open.Source()), under) }
	return under, slices.DeleteFunc(slices.Clone(nodes), differs)
}

func (v *View) narrow(nodes []*model.Node) []*model.Node {
	if pinned := v.Machine(v.Pinned); pinned != nil && slices.Contains(nodes, pinned) {
		return []*model.Node{pinned}
	}
	return nodes
}

// parameterPath returns the path that steps from the root lead to, with "" for a list's item.
func parameterPath(content *model.Content, steps []yamldoc.Step) (path []string, inParameters bool) {
	if content.IsPillar && len(steps) > 1 && steps[1].Key != nil && steps[1].Key.Text == sls.IncludeKey {
		return nil, false
	}
	if !content.IsPillar {
		if len(steps) < 2 || steps[1].Key == nil || steps[1].Key.Text != "parameters" {
			return nil, false
		}
		steps = steps[1:]
	}
	for _, step := range steps[min(1, len(steps)):] {
		switch {
		case step.Key == nil:
			path = append(path, "")
		case step.Key.Kind != yamldoc.Merge:
			path = append(path, content.Options.KeyName(step.Key))
		}
	}
	return path, true
}

// PinnedNode returns the pinned node's name, or "" if there is no such node, and whether it includes the file.
func (v *View) PinnedNode() (name string, includesFile bool) {
	pinned := v.Machine(v.Pinned)
	if pinned == nil {
		return "", false
	}
	return pinned.ID, pinned.Merges(v.Open)
}
