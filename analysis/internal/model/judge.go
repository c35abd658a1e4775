package model

import (
	"context"
	"fmt"
	"strings"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/parallel"
)

// An Allowance says what an edit is meant to do to one node. The zero Allowance lets it do nothing.
type Allowance struct {
	MayComeOrGo bool
	// MayFailAnew lets the node meet a fault that it did not have.
	MayFailAnew bool
	// MayChange says whether a parameter may differ.
	MayChange func(reclass.Change) bool
	// Objection, if set, returns a reason of the edit's own against what it does to a node of both versions, or "".
	Objection func() string
}

// AnyChange is for Allowance.MayChange.
func AnyChange(reclass.Change) bool { return true }

// Judge returns, for each of the trial's nodes, how it goes beyond its allowance, or "".
func (t *Trial) Judge(ctx context.Context, allow func(NodePair) Allowance) []string {
	return parallel.Map(ctx, t.Nodes, func(pair NodePair) string { return pair.judge(allow(pair)) })
}

// Prove returns the trial's rewrites, or an error that names a node which goes beyond its allowance.
func (t *Trial) Prove(ctx context.Context, allow func(NodePair) Allowance) ([]source.Rewrite, error) {
	for i, reason := range t.Judge(ctx, allow) {
		if reason != "" {
			return nil, fmt.Errorf("on %s %s", t.Nodes[i].Either().ID, reason)
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return t.Rewrites, nil
}

func (p NodePair) judge(allowed Allowance) string {
	switch {
	case allowed.MayComeOrGo && (p.Before == nil || p.After == nil):
		return ""
	case p.Before == nil:
		return "a new node would come to be"
	case p.After == nil:
		return "the node would be gone"
	}
	if failure := p.newFailure(); failure != "" && !allowed.MayFailAnew {
		return failure
	}
	if allowed.Objection != nil {
		if objection := allowed.Objection(); objection != "" {
			return objection
		}
	}
	for change := range p.Changes() {
		if allowed.MayChange == nil || !allowed.MayChange(change) {
			return p.After.Pillar.Options.JoinPath(change.Path) + " would change"
		}
	}
	return ""
}

// newFailure describes a way in which the node fails only after an edit, or returns "".
func (p NodePair) newFailure() string {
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
			return "rendering would fail: " + p.After.Pillar.Describe(&problem)
		}
	}
	return ""
}
