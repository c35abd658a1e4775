package reclass

import (
	"fmt"
	"maps"
	"slices"
)

// bytesPerUnit is how many bytes of text that is put together count as one value towards MaxExpansion.
// Text that is copied whole takes no memory until it is printed, and counts by valueBytes.
const bytesPerUnit = 2

func (e *evaluator) visitAll() {
	e.visit(e.root)
	e.lineage.pending.Store(int32(len(e.results)))
}

// evaluateWith evaluates in reclass's order: what visit finds in the merged tree first, then what its references and
// stacks turn out to hold.
func (e *evaluator) evaluateWith(visit func(*evaluator)) {
	e.ordered = e.Options.Engine != Rust
	visit(e)
	next := e.visitRevealed(0)
	e.ordered = false
	e.visit(e.exports)
	e.visitRevealed(next)

	sizes := map[*term]int{}
	for _, t := range e.revealed {
		if e.overLimit {
			break
		}
		e.afford(e.measure(t, sizes), t)
	}
	if e.Failure() == nil {
		e.reportSharedStacks()
	}
	if e.overLimit {
		e.root, e.exports = failed, failed
	}
}

// longChain is a number of references that is too dear to follow again for each question.
const longChain = 20

// worthKeeping returns the results that a later reader could not work out again cheaply, or not in the same way.
func (e *evaluator) worthKeeping() resultTable {
	switch {
	case e.overLimit:
		return nil
	case e.UsesInventory || e.deepest > longChain || slices.ContainsFunc(e.Problems, func(p Problem) bool { return p.Kind == ReferenceCycle }):
		return maps.Clone(e.results)
	case len(e.revealed) == 0:
		return nil
	}
	kept := make(resultTable, len(e.revealed))
	for _, t := range e.revealed {
		kept[t] = e.results[t]
	}
	return kept
}

var expansionMessage = fmt.Sprintf("references expand this node past the limit of %d values, %d MB of new text or %d MB of copied text",
	MaxExpansion, MaxExpansion*bytesPerUnit/1_000_000, MaxExpansion*valueBytes/1_000_000)

// visit evaluates what is pending in a container, and returns the number of values that it went through.
func (e *evaluator) visit(container *term) int {
	visited := len(container.items)
	for _, item := range container.items {
		if item.kind.isPending() {
			e.settle(item)
		} else if item.flags&dynamic != 0 {
			visited += e.visit(item)
		}
	}
	return visited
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
			e.afford(e.visit(e.results[t]), t)
		}
	}
	return next
}

// measure returns the number of values that t expands to, and cuts off a container that holds itself.
func (e *evaluator) measure(t *term, sizes map[*term]int) int {
	const measuring = -1
	if t.flags&dynamic == 0 {
		return t.units()
	}
	value := e.force(t)
	if !value.kind.isContainer() {
		return 1 + (len(t.name)+len(value.text))/valueBytes
	}
	if t.kind.isPending() {
		switch size := sizes[t]; {
		case size == measuring:
			e.reportEndless(t)
			e.results[t] = failed
			return 1
		case size > 0:
			return size
		}
		sizes[t] = measuring
	}
	size := 1 + len(t.name)/valueBytes
	for _, item := range value.items {
		size += e.measure(item, sizes)
		if size > MaxExpansion {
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

// afford charges the work on a term to the node, and reports whether evaluation may go on.
func (e *evaluator) afford(units int, t *term) bool {
	e.spent += units
	if e.spent > MaxExpansion {
		e.exceed(t, expansionMessage)
	}
	e.heedCancellation(1 + units)
	return !e.overLimit
}

// affordText is afford for the text that a reference puts into another.
func (e *evaluator) affordText(text string, reference *Reference) bool {
	units := len(text) / bytesPerUnit
	if e.spent+units > MaxExpansion {
		e.exceed(&term{element: reference.Element}, expansionMessage)
	}
	return e.afford(units, nil)
}

// affordCopy charges for making a container anew, at any depth.
func (e *evaluator) affordCopy(container, t *term) bool {
	count := container.countMembers()
	e.made += termBytes * count
	return e.afford(count, t)
}

// countMembers returns the number of members in a mapping and in the mappings below it.
func (t *term) countMembers() int {
	count := len(t.items)
	for _, item := range t.items {
		if item.kind == Map {
			count += item.countMembers()
		}
	}
	return count
}

// heedCancellation now and then asks whether the result is still wanted, and stops as at a limit if it is not.
func (e *evaluator) heedCancellation(steps int) {
	const stepsBetweenLooks = 1024
	e.steps += steps
	if e.steps < stepsBetweenLooks {
		return
	}
	e.steps = 0
	if e.ctx != nil && e.ctx.Err() != nil {
		e.overLimit = true
	}
}

func (e *evaluator) exceed(t *term, message string) {
	if !e.overLimit {
		e.overLimit = true
		e.report(Problem{Kind: LimitExceeded, Span: placeOf(t), Message: message})
	}
}
