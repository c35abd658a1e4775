package reclass

import (
	"fmt"
	"slices"
)

// reclass evaluates a reference's target first, except in a few cases where it reads the target as it finds it.
// The result is then right only if the order of keys happened to get to the target earlier. The evaluator always
// computes the intended value; this file finds where reclass would not.

// settled returns what a term has come to so far: its value, or itself while it is pending.
func (e *evaluator) settled(t *term) *term {
	for t.kind == kindLink {
		t = t.items[0]
	}
	if result := e.result(t); t.kind.isPending() && result != nil {
		return result
	}
	return t
}

// isPending reports whether reclass would still have to evaluate t.
func (e *evaluator) isPending(t *term) bool {
	t = e.settled(t)
	if t.kind != kindStack {
		return t.kind.isPending()
	}
	// reclass folds a stack at once if its layers are unmarked, known and of one shape.
	shape := func(layer *term) Kind { return max(e.settled(layer).kind, String) }
	return slices.ContainsFunc(t.items, func(layer *term) bool {
		return layer.flags&marks != 0 || e.isPending(layer) || shape(layer) != shape(t.items[0]) && shape(layer) != kindStack && shape(t.items[0]) != kindStack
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
	// What is evaluated for the sake of such a read, reclass comes to later, and perhaps in good time.
	isEarly := slices.ContainsFunc(e.active[:len(e.active)-1], func(outer activeTerm) bool { return outer.retrying })
	// With nested references reclass goes over a value twice, which may cure the fault; so does overriding it.
	if !isEarly && (reference.Path == nil || !hasNested(top.term)) && lastWord(top.term).element == reference.Element {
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
// The references inside are not asked the same meanwhile, which would double the work with each level. They are asked
// when they are followed for their value.
func (e *evaluator) hasPendingMiddle(outer *Reference) bool {
	top := len(e.active) - 1
	if e.active[top].probing {
		return false
	}
	e.active[top].probing = true
	defer func() { e.active[top].probing = false }()
	for _, part := range outer.parts {
		if middle := part.reference; middle != nil && middle.Path == nil {
			e.noteOrder()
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

// A sharedStack is a key whose layers include a copy of a key that reclass had not folded yet. reclass then joins
// the two stacks in place: the copy's prefixes act again, and the original gets the layers that follow.
type sharedStack struct {
	stack, joined *term
	// original is set if reclass overwrites it.
	original *term
}

func (e *evaluator) noteSharedStacks(merged *term) {
	for _, member := range merged.items {
		if member.kind == Map && member.flags&layered != 0 {
			e.noteSharedStacks(member)
		}
		if member.kind != kindStack {
			continue
		}
		if slices.ContainsFunc(member.items, func(layer *term) bool { return layer.kind == kindLink }) {
			e.noteOrder()
		}
		shared, isShared := sharedStack{stack: member}, false
		var layers []*term
		for i, layer := range member.items {
			switch {
			case layer.kind != kindLink || !e.isPending(layer):
				layers = append(layers, layer)
			case layer.items[0].kind != kindStack:
				layers, isShared = append(layers, layer.items[0]), true
			default:
				layers, isShared = append(layers, layer.items[0].items...), true
				if i == 0 {
					shared.original = layer.items[0]
				}
			}
		}
		if isShared {
			shared.joined = member.withItems(kindStack, layers)
			e.shared = append(e.shared, shared)
		}
	}
}

// reportSharedStacks warns where the joining changes a value. Everything has been evaluated by now.
func (e *evaluator) reportSharedStacks() {
	for _, shared := range e.shared {
		e.reporting = false
		joined := e.valueOf(shared.joined)
		differs := !Equal(e.valueOf(shared.stack), joined) || shared.original != nil && !Equal(e.valueOf(shared.original), joined)
		e.reporting = true
		if differs {
			e.report(Problem{
				Kind: KeyOrder, Span: placeOf(shared.stack),
				Message: fmt.Sprintf("%s is merged with a copy that a reference brings in too early, so reclass mixes up the copy and its original", shared.stack.name),
			})
		}
	}
}
