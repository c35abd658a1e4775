package migrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// verify resolves the rewritten model. A chain that changes a node is tried again with its aliases written out,
// and then given up. It reports whether every chain held.
func (p *Plan) verify(ctx context.Context, before *model.Resolution, chains []*chain) (bool, error) {
	trial, err := before.Try(ctx, p.Rewrites)
	if err != nil {
		return false, err
	}
	owners, members := map[string]*chain{}, map[*model.Node]*chain{}
	for _, c := range chains {
		for _, rewrite := range c.rewrites {
			owners[rewrite.File.Path] = c
		}
		for _, node := range c.nodes {
			members[node] = c
		}
	}

	reasons := trial.Judge(ctx, func(pair model.NodePair) model.Allowance { return members[pair.Before].allowance(pair) })
	p.after, p.Verified = trial.After, nil
	faults := map[*chain]Remark{}
	for i, pair := range trial.Nodes {
		node := pair.Either()
		if reasons[i] == "" {
			if node.Origin != model.Alone {
				p.Verified = append(p.Verified, node.ID)
			}
			continue
		}
		culprits := chains
		if c := culpritOf(pair, members, owners); c != nil {
			culprits = []*chain{c}
		}
		for _, c := range culprits {
			if _, known := faults[c]; !known {
				faults[c] = Remark{c.placeFor(node), fmt.Sprintf("on %s %s", node.ID, reasons[i])}
			}
		}
	}
	for c, fault := range faults {
		if c.expandsAliases {
			if len(c.outOfReach) == 0 {
				fault.Text += "; migrate its classes by hand"
			}
			c.block(fault.Span, fault.Text)
		} else {
			c.expandsAliases = true
			c.rewrite()
		}
	}
	return len(faults) == 0, ctx.Err()
}

func culpritOf(pair model.NodePair, members map[*model.Node]*chain, owners map[string]*chain) *chain {
	if c := members[pair.Before]; c != nil {
		return c
	}
	for entity := range pair.Either().Pillar.Entities() {
		if c := owners[entity.File.Path]; c != nil {
			return c
		}
	}
	return nil
}

// placeFor returns the last site of the chain that a node sees.
func (c *chain) placeFor(node *model.Node) source.Span {
	for _, role := range kubernetes.Roles {
		if definitions := node.Pillar.Definitions(kubernetes.Path(role)...); len(definitions) > 0 {
			return definitions[len(definitions)-1].KeySpan()
		}
	}
	return node.Place
}

// allowance lets a node's network sections be written anew, as long as they mean the same.
// c is nil for a node that is not being migrated.
func (c *chain) allowance(pair model.NodePair) model.Allowance {
	if c == nil {
		return model.Allowance{}
	}
	for entity := range pair.Before.Pillar.Entities() {
		if pair.Before.Origin == model.Alone && c.leftOut[entity.File] {
			return model.Allowance{MayChange: model.AnyChange}
		}
	}
	isInNetwork := func(change reclass.Change) bool {
		_, _, inNetwork := kubernetes.Split(change.Path)
		return inNetwork
	}
	return model.Allowance{MayChange: isInNetwork, Objection: func() string {
		for _, role := range kubernetes.Roles {
			before, after := pair.Before.Pillar.Get(kubernetes.Path(role)...), pair.After.Pillar.Get(kubernetes.Path(role)...)
			if difference := c.compareRole(before, after); difference != "" {
				return fmt.Sprintf("the %s %s", role, difference)
			}
		}
		return ""
	}}
}

func (c *chain) compareRole(before, after reclass.Value) string {
	old, current := kubernetes.ReadSwitches(before), kubernetes.ReadSwitches(after)
	meant := old.Active(c.target)
	// This is what the target's formula makes of it.
	runs := current.Listed()
	if c.target == kubernetes.Enabled {
		runs = kubernetes.AsSet(append(current.Flagged(true), current.ByEngine()...))
	}
	switch {
	case old.Disagreement() != "":
		return "has two answers: " + old.Disagreement()
	case old.IsUnsure() != current.IsUnsure():
		return "chooses its CNI by a value that does not resolve"
	case !old.IsUnsure() && !slices.Equal(meant, runs) && len(c.outOfReach) > 0:
		return fmt.Sprintf("would run %s instead of %s, because a class that chooses its CNI is behind a link; migrate that checkout together with this one", kubernetes.Spell(runs), kubernetes.Spell(meant))
	case !old.IsUnsure() && !slices.Equal(meant, runs):
		return fmt.Sprintf("would run %s instead of %s", kubernetes.Spell(runs), kubernetes.Spell(meant))
	}
	if old.IsUnsure() || !old.Exist() {
		meant = nil
	}
	for _, cni := range meant {
		// The old section is read as the layout that it is leaving would, and the new one as the target does.
		was, is := kubernetes.Settings(before, cni, c.target.Other(), true), kubernetes.Settings(after, cni, c.target, true)
		if path := difference(was, is, true); path != nil {
			return fmt.Sprintf("would get another value for %s:%s", cni, strings.Join(path, ":"))
		}
	}
	return ""
}

// difference returns the first path at which two settings differ, or nil.
func difference(a, b *kubernetes.Setting, isSection bool) []string {
	if !isSection && (a == nil || b == nil || !a.IsMapping() || !b.IsMapping()) {
		if a != nil && b != nil && !a.IsMapping() && !b.IsMapping() && reclass.Equal(a.Value, b.Value) {
			return nil
		}
		return []string{}
	}
	for _, member := range slices.Concat(a.Members, b.Members) {
		if isSection && member.Name == kubernetes.EnabledKey {
			continue
		}
		if path := difference(a.Member(member.Name), b.Member(member.Name), false); path != nil {
			return append([]string{member.Name}, path...)
		}
	}
	return nil
}
