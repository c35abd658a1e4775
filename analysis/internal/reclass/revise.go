package reclass

import (
	"context"
	"slices"
)

// After an edit, most of a node's values are what they were. Revising the node merges again only along the keys of the
// edited classes, and evaluates only the affected paths and those that had something to report. Whatever makes a value
// depend on more than the paths that it reads sends the node back to a whole evaluation.

// A history is what an evaluation leaves for the next revision.
type history struct {
	// loadProblems counts the leading problems, which came before evaluation.
	loadProblems  int
	computedReads []computedRead
	// spentSoFar is at least what a whole evaluation would count towards MaxExpansion.
	spentSoFar int
	// isIrregular is set for a node with a query, a long chain, or a fault other than a missing value.
	isIrregular bool
	// dependsOnOrder is set where another order of evaluation might show a fault of order.
	dependsOnOrder bool
	// isPatchy is set if not all values were evaluated.
	isPatchy bool
}

func (e *evaluator) noteOrder() {
	if e.ordered {
		e.dependsOnOrder = true
	}
}

func (e *evaluator) noteComputedRead(reference *Reference, path []string) {
	if e.reporting {
		e.computedReads = append(e.computedReads, computedRead{reference, path})
	}
}

func (e *evaluator) noteHistory() {
	e.spentSoFar += e.spent
	e.dependsOnOrder = e.dependsOnOrder || slices.ContainsFunc(e.Problems, func(problem Problem) bool { return problem.Kind == KeyOrder })
	isOtherFault := func(problem Problem) bool { return problem.Kind != UnresolvedReference && problem.Kind != KeyOrder }
	e.isIrregular = e.UsesInventory || e.overLimit || e.deepest > longChain || e.spentSoFar > MaxExpansion/2 ||
		slices.ContainsFunc(e.Problems[e.loadProblems:], isOtherFault)
}

// Revise resolves a node again, whose own entity is the same as before. affected comes from Readers that were given
// earlier. keepsValues says that no value outside affected has changed. The pillar is nil when ctx ends.
func (r *Resolver) Revise(ctx context.Context, earlier *Pillar, input *Input, affected *PathSet) (pillar *Pillar, keepsValues bool) {
	pillar = r.merge(ctx, input, earlier)
	keepsValues = !earlier.isIrregular && pillar.hasClassesOf(earlier)
	if keepsValues && !earlier.dependsOnOrder {
		pillar.spentSoFar, pillar.isPatchy = earlier.spentSoFar, true
		if pillar.evaluate(ctx, func(e *evaluator) { e.visitChanges(affected, earlier) }) == nil {
			return nil, false
		}
		if !pillar.isIrregular && !pillar.dependsOnOrder && pillar.missesAlike(earlier) {
			pillar.footprint = max(pillar.footprint, earlier.footprint)
			return pillar, true
		}
		pillar = r.merge(ctx, input, earlier)
	}
	if pillar.evaluate(ctx, (*evaluator).visitAll) == nil {
		return nil, false
	}
	return pillar, keepsValues && !pillar.isIrregular && pillar.missesAlike(earlier)
}

// formerMerge returns what a revision with another lineage can take over of the pillar's root.
func (p *Pillar) formerMerge(revised *lineage) formerMerge {
	if !p.root.isPlainMap() {
		return formerMerge{}
	}
	return formerMerge{p.root, []layerEdit{{p.lineage.before, revised.before}, {p.lineage.after, revised.after}}}
}

func (p *Pillar) hasClassesOf(earlier *Pillar) bool {
	return p.late == earlier.late && p.lineage.mapped == earlier.lineage.mapped && slices.Equal(p.lineage.numbers, earlier.lineage.numbers) &&
		slices.EqualFunc(p.lineage.absent, earlier.lineage.absent, func(a, b Include) bool { return a.Name == b.Name }) &&
		slices.Equal(p.lineage.absentKeys, earlier.lineage.absentKeys)
}

// missesAlike reports whether a missing value comes to the same on both: on a partial node it is unknown, not failed.
func (p *Pillar) missesAlike(earlier *Pillar) bool {
	return p.IsPartial() == earlier.IsPartial() || !p.hasPlainMiss() && !earlier.hasPlainMiss()
}

func (p *Pillar) hasPlainMiss() bool {
	return slices.ContainsFunc(p.Problems[p.loadProblems:], func(problem Problem) bool {
		return len(problem.Path) > 0 && !slices.Contains(p.lineage.absentKeys, problem.Path[0])
	})
}

func (e *evaluator) visitChanges(affected *PathSet, earlier *Pillar) {
	e.visitSet(e.root, affected)
	for _, problem := range earlier.Problems[earlier.loadProblems:] {
		e.visitHolders(problem.Reference)
	}
	for _, reference := range earlier.Respellings {
		e.visitHolders(reference)
	}
}

func (e *evaluator) visitSet(t *term, set *PathSet) {
	if t.flags&dynamic == 0 {
		return
	}
	if set.isWhole || !t.isPlainMap() {
		e.visitWhole(t)
		return
	}
	for _, below := range set.members {
		if member := t.hashedMember(below.hash, below.name); member != nil {
			e.visitSet(member, below)
		}
	}
}

func (e *evaluator) visitHolders(reference *Reference) {
	for _, path := range reference.holders {
		t := e.root
		for i := 0; i < len(path) && t != nil && t.isPlainMap(); i++ {
			t = t.member(path[i])
		}
		if t != nil {
			e.visitWhole(t)
		}
	}
}

func (e *evaluator) visitWhole(t *term) {
	if t.kind.isPending() {
		e.force(t)
	} else {
		e.visit(t)
	}
}

// InOrder returns the pillar with its problems in the order in which reclass would meet them.
func (p *Pillar) InOrder() *Pillar {
	if !p.isPatchy || len(p.Problems)-p.loadProblems < 2 {
		return p
	}
	whole := *p
	whole.Problems, whole.Respellings, whole.kept = p.Problems[:p.loadProblems:p.loadProblems], nil, nil
	whole.history = history{loadProblems: p.loadProblems}
	return whole.evaluate(context.Background(), (*evaluator).visitAll)
}

// Numbers returns the library's number of each class, in merge order. The caller must not change the slice.
func (p *Pillar) Numbers() []int32 { return p.lineage.numbers }

// Seeks reports whether the node looks in vain for a class for which matches holds.
func (p *Pillar) Seeks(matches func(class string) bool) bool {
	return slices.ContainsFunc(p.lineage.sought, matches) || p.Input.Late != nil && matches(p.Input.Late.Name)
}
