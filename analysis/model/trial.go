package model

import (
	"context"
	"iter"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/source"
)

// A Trial is a model with some edits made in memory, to see what they do before anyone is offered them.
type Trial struct {
	After *Resolution
	// Nodes holds the nodes that the edits reach.
	Nodes []NodePair
}

// A NodePair is one node in two versions of a model. One side is nil if the node comes or goes.
type NodePair struct{ Before, After *Node }

// Try resolves the model as it would be after the rewrites.
func (r *Resolution) Try(ctx context.Context, rewrites []source.Rewrite) (*Trial, error) {
	texts := map[string]string{}
	for _, rewrite := range rewrites {
		texts[rewrite.File.Path] = rewrite.NewText
	}
	next, err := r.With(Change{Texts: texts})
	if err != nil {
		return nil, err
	}
	after, err := next.Resolve(ctx, nil)
	if err != nil {
		return nil, err
	}
	return &Trial{After: after, Nodes: Pair(r.All, after.All)}, nil
}

// Pair matches the nodes of two versions by name, and leaves out those that the versions share.
func Pair(before, after []*Node) []NodePair {
	type identity struct {
		id        string
		isMachine bool
	}
	pairs := make([]NodePair, len(before))
	positions := make(map[identity][]int, len(before))
	for i, node := range before {
		key := identity{node.ID, node.IsMachine()}
		pairs[i].Before, positions[key] = node, append(positions[key], i)
	}
	for _, node := range after {
		if key := (identity{node.ID, node.IsMachine()}); len(positions[key]) > 0 {
			pairs[positions[key][0]].After, positions[key] = node, positions[key][1:]
		} else {
			pairs = append(pairs, NodePair{After: node})
		}
	}
	return slices.DeleteFunc(pairs, func(pair NodePair) bool { return pair.Before == pair.After })
}

// Either returns the earlier version of the node if there is one.
func (p NodePair) Either() *Node {
	if p.Before != nil {
		return p.Before
	}
	return p.After
}

// Changes yields the parameters that differ. The node must be in both versions.
func (p NodePair) Changes() iter.Seq[reclass.Change] {
	return reclass.Changes(p.Before.Pillar.Remembering().Parameters(), p.After.Pillar.Remembering().Parameters())
}

// Harm says how the node fares worse after an edit, whatever its values, or returns "".
func (p NodePair) Harm() string {
	switch {
	case p.Before == nil:
		return "a new node would come to be"
	case p.After == nil:
		return "the node would be gone"
	}
	return p.NewFailure()
}

// NewFailure describes a way in which the node fails only after an edit, or returns "".
func (p NodePair) NewFailure() string {
	known := map[reclass.ProblemKind]int{}
	open := map[string]bool{}
	for _, problem := range p.Before.Pillar.Problems {
		known[problem.Kind]++
		open[strings.Join(problem.Path, "\x00")] = problem.Path != nil
	}
	for _, problem := range p.After.Pillar.Problems {
		known[problem.Kind]--
		// A class alone has open references by nature, and a value that is copied has its reference twice.
		if known[problem.Kind] < 0 && !open[strings.Join(problem.Path, "\x00")] {
			return "reclass would fail: " + p.After.Pillar.Describe(&problem)
		}
	}
	return ""
}
