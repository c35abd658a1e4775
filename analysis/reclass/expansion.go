package reclass

import (
	"fmt"
	"slices"
)

// bytesPerUnit is how many bytes of text count as one value towards MaxExpansion.
const bytesPerUnit = 2

// evaluateAll evaluates every value of the node in reclass's order: the merged tree first, then what its
// references and stacks turn out to hold.
func (e *evaluator) evaluateAll() {
	e.ordered = true
	e.visit(e.root)
	next := e.visitRevealed(0)
	e.ordered = false
	e.visit(e.exports)
	e.visitRevealed(next)
	e.lineage.pending.Store(int32(e.results.count))

	sizes := map[*term]int{}
	for _, t := range e.revealed {
		if e.overLimit {
			break
		}
		if e.spent += e.measure(t, sizes); e.spent > MaxExpansion {
			e.exceed(t, expansionMessage)
		}
	}
	if e.Failure() == nil {
		e.reportSharedStacks()
	}
	if e.overLimit {
		e.root, e.exports = failed, failed
	}
}

// worthKeeping returns the results that a later reader could not work out again cheaply, or not in the same way.
func (e *evaluator) worthKeeping() resultTable {
	const longChain = 20
	switch {
	case e.overLimit:
		return resultTable{}
	case e.UsesInventory || e.deepest > longChain || slices.ContainsFunc(e.Problems, func(p Problem) bool { return p.Kind == ReferenceCycle }):
		kept := newResultTable(e.results.count)
		for pending, value := range e.results.all() {
			if value.kind.IsScalar() || value.kind.IsUnsure() {
				value = new(*value) // it may be scratch
			}
			kept.set(pending, value)
		}
		return kept
	}
	kept := newResultTable(len(e.revealed))
	for _, t := range e.revealed {
		kept.set(t, e.results.get(t))
	}
	return kept
}

var expansionMessage = fmt.Sprintf("references expand this node past the limit of %d values or %d MB of text",
	MaxExpansion, MaxExpansion*bytesPerUnit/1_000_000)

func (e *evaluator) visit(container *term) {
	for _, item := range container.items {
		if item.kind.isPending() {
			e.force(item)
		} else if item.flags&dynamic != 0 {
			e.visit(item)
		}
	}
}

// maxRevealDepth bounds how often a container that a reference delivers may hold further such containers.
// Only a container that is merged with itself gets that far.
const maxRevealDepth = 400

func (e *evaluator) visitRevealed(next int) int {
	for depth := 0; next < len(e.revealed) && !e.overLimit; depth++ {
		if depth > maxRevealDepth {
			e.reportEndless(e.revealed[next])
			e.overLimit = true
		}
		for end := len(e.revealed); next < end && !e.overLimit; next++ {
			t := e.revealed[next]
			if e.spent += len(e.results.get(t).items); e.spent > MaxExpansion {
				e.exceed(t, expansionMessage)
			}
			e.visit(e.results.get(t))
		}
	}
	return next
}

// measure returns the number of values that t expands to, and cuts off a container that holds itself.
func (e *evaluator) measure(t *term, sizes map[*term]int) int {
	const measuring = -1
	if t.flags&dynamic == 0 {
		return 1 + int(t.size) + len(t.text)/bytesPerUnit/8
	}
	value := e.force(t)
	if !value.kind.isContainer() {
		return 1 + len(value.text)/bytesPerUnit/8
	}
	if t.kind.isPending() {
		switch size := sizes[t]; {
		case size == measuring:
			e.reportEndless(t)
			e.results.set(t, failed)
			return 1
		case size > 0:
			return size
		}
		sizes[t] = measuring
	}
	size := 1
	for _, item := range value.items {
		if size += e.measure(item, sizes); size > MaxExpansion {
			break
		}
	}
	if t.kind.isPending() {
		sizes[t] = size
	}
	return size
}

func (e *evaluator) reportEndless(t *term) {
	e.report(Problem{
		Kind: ReferenceCycle, Span: placeOf(t),
		Message: "this value refers to a mapping or list that holds it, so it never ends and reclass crashes",
	})
}

// afford charges work to the node, and reports whether it is still within the limit.
func (e *evaluator) afford(units int, reference *Reference) bool {
	if e.spent += units; e.spent > MaxExpansion {
		e.exceed(&term{node: reference.Node}, expansionMessage)
	}
	return !e.overLimit
}

func (e *evaluator) exceed(t *term, message string) {
	if !e.overLimit {
		e.overLimit = true
		e.report(Problem{Kind: LimitExceeded, Span: placeOf(t), Message: message})
	}
}
