package model

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// A Trial is a model with some edits made in memory, to see what they do before anyone is offered them.
type Trial struct {
	Rewrites []source.Rewrite
	After    *Resolution
	// Nodes holds the nodes that the edits reach.
	Nodes []NodePair
}

// A NodePair is one node in two versions of a model. One side is nil if the node comes or goes.
type NodePair struct{ Before, After *Node }

// Rehearse tries edits that must stay inside the root and leave each file sound YAML.
func (r *Resolution) Rehearse(ctx context.Context, edits []source.Edit) (*Trial, error) {
	edits = slices.Clone(edits)
	for i, edit := range edits {
		edits[i].Span.File = r.Original(edit.Span.File)
		if file := r.File(edit.Span.File.Path); file != nil && file.Content().HasJinjaIn(edit.Span) {
			return nil, errors.New("the edit would overwrite Jinja in " + r.Config.Relative(file.Path))
		}
	}
	rewrites, err := source.Apply(edits)
	if err != nil {
		return nil, err
	}
	for _, rewrite := range rewrites {
		if _, inside := source.Reach(r.FS, r.Config.Root, rewrite.File.Path); !inside {
			return nil, fmt.Errorf("%s is outside the model, behind a link", r.Config.Relative(rewrite.File.Path))
		}
	}
	trial, err := r.Try(ctx, rewrites)
	if err != nil {
		return nil, err
	}
	for _, rewrite := range rewrites {
		path := rewrite.File.Path
		switch doc := trial.After.File(path).Content().Doc; {
		case len(doc.Errors) > 0:
			return nil, errors.New(r.Config.Relative(path) + " would not be valid YAML")
		case len(doc.Repeats) > len(r.File(path).Content().Doc.Repeats):
			return nil, errors.New(r.Config.Relative(path) + " has that key already, and YAML keeps only one; join the two by hand")
		}
	}
	return trial, nil
}

// Try resolves the model as it would be after the rewrites.
func (r *Resolution) Try(ctx context.Context, rewrites []source.Rewrite) (*Trial, error) {
	for _, rewrite := range rewrites {
		if r.breaksSeal(rewrite) {
			return nil, errors.New(r.Config.Relative(rewrite.File.Path) + " is sealed by SOPS, and could not be decrypted after an edit; change it with sops")
		}
	}
	fsys, touched := r.FS.After(rewrites)
	next, err := r.With(Change{FS: fsys, Touched: touched, Loose: r.loose})
	if err != nil {
		return nil, err
	}
	after, err := next.Resolve(ctx, r, nil)
	if err != nil {
		return nil, err
	}
	return &Trial{Rewrites: rewrites, After: after, Nodes: Pair(r.All, after.All)}, nil
}

// breaksSeal reports whether a rewrite changes a file whose checksum SOPS keeps. That covers the clear values too.
func (r *Resolution) breaksSeal(rewrite source.Rewrite) bool {
	file := r.File(rewrite.File.Path)
	if file == nil || rewrite.Operation == source.Delete || rewrite.NewText == rewrite.File.Text {
		return false
	}
	return file.Content().Doc.Root.Get("sops", "mac") != nil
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
