package reclass

import (
	"fmt"
	"slices"
)

// reclass evaluates a reference's target first, except in a few cases where it reads the target as it finds it.
// The result is then right only if the order of keys happened to get to the target earlier. The evaluator always
// computes the intended value; this file finds where reclass would not.

// isPending reports whether reclass would still have to evaluate t.
func (e *evaluator) isPending(t *term) bool {
	for t.kind == kindLink {
		t = t.items[0]
	}
	if !t.kind.isPending() || e.result(t) != nil {
		return false
	}
	// reclass folds a stack of unmarked scalars before it starts.
	return t.kind != kindStack || slices.ContainsFunc(t.items, func(layer *term) bool {
		return !layer.kind.IsScalar() || layer.flags&marks != 0
	})
}

// mayForce is asked before evaluating a term that reclass reads too early. The first time it says no, because another
// reference of the same value may still get to the term; on the second attempt it reports the fault.
func (e *evaluator) mayForce(reference *Reference) bool {
	if len(e.active) == 0 {
		return true
	}
	top := &e.active[len(e.active)-1]
	if !top.retrying {
		top.postponed = true
		return false
	}
	// With nested references reclass goes over a value twice, which may cure the fault.
	if reference.Path == nil || !hasNested(top.term) {
		e.report(Problem{
			Kind: KeyOrder, Span: reference.Span(),
			Message: fmt.Sprintf("reclass reads %s before it has resolved it, and would leave unresolved text in this value", e.Options.SpellWritten(reference)),
		})
	}
	return true
}

func hasNested(t *term) bool {
	return t.kind == kindTemplate && t.more.nested || t.kind == kindStack && slices.ContainsFunc(t.items, hasNested)
}

// hasPendingMiddle reports whether a reference is nested three deep and the middle one is not evaluated yet.
func (e *evaluator) hasPendingMiddle(outer *Reference) bool {
	for _, part := range outer.parts {
		if middle := part.reference; middle != nil && middle.Path == nil {
			var ignored []Problem
			if kind, path := e.interpolate(middle.parts, false, &ignored); kind == String {
				if target := e.find(e.root, e.Options.SplitPath(path), nil).term; target != nil && e.isPending(target) {
					return true
				}
			}
		}
	}
	return false
}
