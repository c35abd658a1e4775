package migrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/network"
	"k8s-pillar-ls/analysis/parallel"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/source"
	"k8s-pillar-ls/schema"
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

	reasons := parallel.Map(ctx, trial.Nodes, func(pair model.NodePair) string { return members[pair.Before].judge(pair) })
	p.After, p.Verified = trial.After.Model, nil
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
	for _, role := range network.Roles {
		if definitions := node.Pillar.Definitions(network.Path(role)...); len(definitions) > 0 {
			return definitions[len(definitions)-1].KeySpan()
		}
	}
	return node.Place
}

// judge says how a node would change, or returns "". c is nil for a node that is not being migrated.
func (c *chain) judge(pair model.NodePair) string {
	if harm := pair.Harm(); harm != "" {
		return harm
	}
	if c != nil && pair.Before.Origin == model.Alone {
		for entity := range pair.Before.Pillar.Entities() {
			if c.leftOut[entity.File] {
				return ""
			}
		}
	}
	for change := range pair.Changes() {
		if _, _, inNetwork := network.Split(change.Path); c == nil || !inNetwork {
			return fmt.Sprintf("%s would change, which the migration must not touch", strings.Join(change.Path, ":"))
		}
	}
	for _, role := range network.Roles {
		if c == nil {
			break
		}
		before, after := pair.Before.Pillar.Get(network.Path(role)...), pair.After.Pillar.Get(network.Path(role)...)
		if difference := c.compareRole(before, after); difference != "" {
			return fmt.Sprintf("the %s %s", role, difference)
		}
	}
	return ""
}

func (c *chain) compareRole(before, after reclass.Value) string {
	old, current := network.ReadSwitches(before), network.ReadSwitches(after)
	meant := old.Active(c.target)
	// This is what the target's formula makes of it.
	runs := current.Listed()
	if c.target == schema.Enabled {
		runs = network.AsSet(append(current.Flagged(true), current.ByEngine()...))
	}
	switch {
	case old.Disagreement() != "":
		return "has two answers: " + old.Disagreement()
	case old.IsUnsure() != current.IsUnsure():
		return "chooses its CNI by a value that does not resolve"
	case !old.IsUnsure() && !slices.Equal(meant, runs) && len(c.outOfReach) > 0:
		return fmt.Sprintf("would run %s instead of %s, because a class that chooses its CNI is behind a link; migrate that checkout together with this one", network.Spell(runs), network.Spell(meant))
	case !old.IsUnsure() && !slices.Equal(meant, runs):
		return fmt.Sprintf("would run %s instead of %s", network.Spell(runs), network.Spell(meant))
	}
	if old.IsUnsure() || !old.Exist() {
		meant = nil
	}
	for _, cni := range meant {
		// The old section is read as the layout that it is leaving would, and the new one as the target does.
		was, is := network.Settings(before, cni, c.target.Other(), true), network.Settings(after, cni, c.target, true)
		if path := difference(was, is, true); path != nil {
			return fmt.Sprintf("would get another value for %s:%s", cni, strings.Join(path, ":"))
		}
	}
	return ""
}

// difference returns the first path at which two settings differ, or nil.
func difference(a, b *network.Setting, isSection bool) []string {
	if !isSection && (a == nil || b == nil || !a.IsMapping() || !b.IsMapping()) {
		if a != nil && b != nil && !a.IsMapping() && !b.IsMapping() && reclass.Equal(a.Value, b.Value) {
			return nil
		}
		return []string{}
	}
	for _, member := range slices.Concat(a.Members, b.Members) {
		if isSection && member.Name == schema.EnabledKey {
			continue
		}
		if path := difference(a.Member(member.Name), b.Member(member.Name), false); path != nil {
			return append([]string{member.Name}, path...)
		}
	}
	return nil
}
