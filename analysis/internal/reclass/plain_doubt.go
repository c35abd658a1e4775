package reclass

import "slices"

// This file is for the plain pillars that only some machines of a node get.

// ByMachine stands for a value that a branch or a loop over a machine's facts decides on.
const ByMachine = "⟨by.machine⟩"

func (c ClassEntry) isDoubtful() bool { return c.Terms != nil && c.Terms.IsDoubtful }

// mergeInDoubt returns a layer that makes unknown whatever a pillar would change in those before it.
func (w *plainWalk) mergeInDoubt(include Include, entry ClassEntry, under []string) *term {
	if w.side == nil {
		w.side = w.resolver.newPlainWalk(w.ctx, w.input, true)
	}
	layer := w.side.mergeOne(include, entry, under)
	w.side.after = w.side.overlay(w.side.after, layer)
	layers := []*term{emptyMap}
	for _, earlier := range w.order {
		layers = append(layers, contested(earlier.Class.parameters, layer))
	}
	return w.overlay(layers...)
}

// contested returns the members of a mapping to which another gives other values, as unknown ones.
func contested(mapping, rival *term) *term {
	var members []*term
	for _, other := range rival.items {
		switch own := mapping.namesake(other); {
		case own == nil || own.kind.IsScalar() && own.kind == other.kind && own.text == other.text:
		case own.kind == Map && other.kind == Map:
			if below := contested(own, other); len(below.items) > 0 {
				members = append(members, below)
			}
		default:
			unknown := own.withItems(Unknown, nil)
			unknown.text = ByMachine
			members = append(members, unknown)
		}
	}
	return mapping.withItems(Map, members)
}

// sides returns the walks of the pillars that a machine may get besides the node's own.
func (p *Pillar) sides() (sides []*lineage) {
	if p.lineage.possible != nil {
		sides = append(sides, p.lineage.possible)
	}
	if p.beside != nil {
		sides = append(sides, p.beside)
	}
	return sides
}

// mayHold reports whether a term has something at a path, or something other than a mapping on the way there.
func (t *term) mayHold(path []string) bool {
	for i := 0; i < len(path) && t != nil && t.kind == Map; i++ {
		t = t.member(path[i])
	}
	return t != nil
}

func (p *Pillar) mayBeSuppliedBeside(path []string) bool {
	return slices.ContainsFunc(p.sides(), func(side *lineage) bool { return side.partial || side.after.mayHold(path) })
}

// PossibleSetters returns the pillars that a machine may get besides the node's own, and that have a say in a path.
func (p *Pillar) PossibleSetters(path ...string) (setters []*Entity) {
	for _, side := range p.sides() {
		for _, include := range side.order {
			if include.Class.parameters.mayHold(path) {
				setters = append(setters, include.Class)
			}
		}
	}
	return setters
}

// MayLackSome is false if MayLack is false for every path, on a node that is not partial.
func (p *Pillar) MayLackSome() bool { return len(p.lineage.absent) > 0 || p.sides() != nil }

// ReadsBeyondItsClasses reports whether the node draws on other pillars than its own, or on a reading of its own.
func (p *Pillar) ReadsBeyondItsClasses() bool {
	return p.Options.Engine == Plain && (p.sides() != nil || p.lineage.personal)
}

// MayLackAnything reports whether MayLack is true for every path.
func (p *Pillar) MayLackAnything() bool {
	return p.IsPartial() || slices.ContainsFunc(p.sides(), func(side *lineage) bool { return side.partial })
}

// MayGet reports whether a machine of the node may get the pillar with a number, besides the node's own.
func (p *Pillar) MayGet(number int32) bool {
	return slices.ContainsFunc(p.sides(), func(side *lineage) bool { return slices.Contains(side.numbers, number) })
}
