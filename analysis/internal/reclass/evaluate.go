package reclass

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
)

// An evaluator turns the pending terms of one node into values, each at most once.
// A container's items stay pending until they are asked for themselves.
type evaluator struct {
	*Pillar
	// ctx is nil for the evaluator that answers a question about a finished pillar.
	ctx context.Context
	// steps counts the work since ctx was last looked at.
	steps int
	// results holds inProgress for the terms in active.
	results resultTable
	active  []activeTerm
	deepest int
	// reporting is off for the evaluator that answers a question about a finished pillar.
	reporting bool
	// ordered is set while terms are evaluated in reclass's own order, so that its faults of order can be seen.
	ordered bool
	shared  []sharedStack
	// revealed lists the pending terms that turned out to be containers.
	revealed []*term
	// spent is the work done so far, to be held against MaxExpansion.
	spent     int
	overLimit bool
	// copied is to one call of freeze what spent is to the node.
	copied int
	// made is about how many bytes of containers were allocated, and interpolated how many of text.
	made, interpolated int
	// withoutQueries is set while exports are gathered to answer a query.
	withoutQueries bool
}

type activeTerm struct {
	term *term
	// reference is the one being followed.
	reference *Reference
	// postponed is set when a target was left pending to see whether reclass gets to it in time.
	postponed, retrying bool
	// probing is set during hasPendingMiddle.
	probing bool
}

var (
	inProgress = new(term)
	failed     = newScalar(Failed, "")
	unknown    = newScalar(Unknown, "")
)

func (e *evaluator) report(problem Problem) {
	if e.reporting && problem.Span.File != nil {
		e.Problems = append(e.Problems, problem)
	}
}

func (e *evaluator) result(t *term) *term {
	if result := e.results[t]; result != nil {
		return result
	}
	return e.kept[t]
}

// force returns the value of a term: a scalar, a container, or something unsure.
func (e *evaluator) force(t *term) *term {
	if !t.kind.isPending() {
		return t
	}
	switch result := e.result(t); {
	case result == inProgress:
		e.reportCycle(t)
		return failed
	case result != nil && result != skimmed:
		return result
	case e.overLimit:
		return failed
	case len(e.active) >= MaxReferenceDepth:
		e.exceed(t, fmt.Sprintf("references lead on through more than the limit of %d others, on which reclass crashes", MaxReferenceDepth))
		return failed
	}

	e.heedCancellation(1)
	e.results[t] = inProgress
	e.active = append(e.active, activeTerm{term: t})
	e.deepest = max(e.deepest, len(e.active))
	reported := len(e.Problems)
	result := e.evaluate(t)
	if top := &e.active[len(e.active)-1]; top.postponed {
		top.retrying = true
		result = e.evaluate(t)
		e.dropRepeatedProblems(reported)
	}
	e.active = e.active[:len(e.active)-1]
	e.results[t] = result
	if result.kind.isContainer() {
		e.revealed = append(e.revealed, t)
	}
	return result
}

func (e *evaluator) dropRepeatedProblems(from int) {
	type cause struct {
		kind ProblemKind
		span source.Span
	}
	seen := map[cause]bool{}
	kept := e.Problems[:from]
	for _, problem := range e.Problems[from:] {
		if key := (cause{problem.Kind, problem.Span}); !seen[key] {
			seen[key] = true
			kept = append(kept, problem)
		}
	}
	e.Problems = kept
}

func (e *evaluator) evaluate(t *term) *term {
	if t.kind == kindStack {
		return e.fold(t)
	}
	result, missing := e.layer(t)
	for _, problem := range missing {
		e.report(problem)
	}
	return result
}

// layer evaluates a term that is no stack. The caller decides whether the references that are missing matter.
func (e *evaluator) layer(t *term) (result *term, missing []Problem) {
	switch {
	case t.kind == kindLink:
		return e.force(t.items[0]), nil
	case t.kind != kindTemplate:
		return t, nil
	case t.more.query != nil:
		result = e.answer(t, &missing)
	case len(t.more.parts) == 1:
		result = e.follow(t.more.parts[0].reference, false, &missing)
		if !e.afford(len(result.text)/valueBytes, t) {
			result = failed
		}
	default:
		kind, text := e.interpolate(t.more.parts, false, &missing)
		e.interpolated += len(text)
		result = &term{kind: kind, text: text, key: t.key, element: t.element}
	}
	return result, missing
}

// interpolate prints parts into one text. Its kind is String unless a part is unsure.
func (e *evaluator) interpolate(parts []part, inner bool, missing *[]Problem) (Kind, string) {
	var room [128]byte
	kind, text := String, room[:0]
	for _, part := range parts {
		if part.reference == nil {
			text = append(text, part.text...)
			continue
		}
		value := e.follow(part.reference, inner, missing)
		if value.kind.isContainer() {
			printer := printer{evaluator: e, reference: part.reference, kind: String}
			printer.print(value, 0)
			value = newScalar(printer.kind, string(printer.text))
		}
		if value.kind.IsUnsure() {
			kind = max(kind, value.kind)
		} else if value.kind != String && !inner {
			e.noteRespelling(part.reference, value)
		}
		if !e.affordText(value.text, part.reference) {
			return Failed, ""
		}
		text = append(text, e.Options.spellScalar(value)...)
	}
	return kind, string(text)
}

// noteRespelling records a scalar that goes into a final string in another spelling than it was written in.
func (e *evaluator) noteRespelling(reference *Reference, value *term) {
	if e.reporting && len(e.active) > 0 && value.element != nil && value.element.Text == value.text && value.element.Span().Text() != value.text &&
		lastWord(e.active[len(e.active)-1].term).element == reference.Element {
		e.Respellings = append(e.Respellings, reference)
	}
}

// follow returns the value that a reference leads to.
func (e *evaluator) follow(reference *Reference, inner bool, missing *[]Problem) *term {
	path, fallback, late := reference.Path, reference.fallback, false
	if path == nil {
		late = e.ordered && e.hasPendingMiddle(reference)
		kind, text := e.interpolate(reference.parts, true, missing)
		if kind != String {
			return newScalar(kind, text)
		}
		path, fallback = e.Options.splitDefault(text, reference)
		e.noteComputedRead(reference, path)
	}
	if len(e.active) > 0 {
		top := &e.active[len(e.active)-1]
		// On the second attempt, only what was postponed is still pending.
		top.reference, late = reference, late || top.retrying
	}
	found := e.find(e.root, path, reference)
	if found.lacksKey && fallback != nil && !e.MayLack(path...) {
		return e.takeDefault(fallback, reference)
	}
	if found.term == nil {
		return e.miss(reference, path, inner || found.crashes, missing)
	}
	if found.isIndirect && found.term.kind.isPending() {
		e.noteOrder()
	}
	if (found.late || late) && e.ordered && e.isPending(found.term) && !e.mayForce(reference) {
		return unknown
	}
	return e.force(found.term)
}

func (e *evaluator) takeDefault(fallback *term, reference *Reference) *term {
	if fallback == failed {
		e.report(Problem{Kind: ReferenceSyntax, Span: reference.Span(), Message: "the default of this reference is not valid YAML"})
	}
	return fallback
}

// found is the term at the end of a path, not yet evaluated.
type found struct {
	term *term
	// late is set when reclass does not evaluate the target before it reads it.
	late bool
	// isIndirect is set where it would be, given another order of keys.
	isIndirect bool
	// crashes is set for a list index that reclass cannot use.
	crashes bool
	// lacksKey is set where the way ends in a mapping.
	lacksKey bool
}

// find walks a path as a reference does. It returns an unsure ancestor in place of the target.
func (e *evaluator) find(t *term, path []string, reference *Reference) (result found) {
	for i, name := range path {
		if t.kind.isPending() {
			result.late = result.late || e.ordered && e.isPending(t)
			result.isIndirect = true
			t = e.force(t)
		}
		isMap := t.kind == Map
		switch {
		case t.kind.IsUnsure():
			return found{term: t}
		case t.kind == List && i < len(path)-1 && e.Options.Engine != Rust:
			index, err := strconv.Atoi(strings.TrimSpace(name))
			if err != nil || index >= len(t.items) || index < -len(t.items) {
				return found{crashes: true}
			}
			t = t.items[(index+len(t.items))%len(t.items)]
			result.late, result.isIndirect = true, true
		case reference != nil && reference.Path != nil && i < len(reference.hashes):
			t = t.hashedMember(reference.hashes[i], name)
		default:
			t = t.member(name)
		}
		if t == nil {
			return found{lacksKey: isMap}
		}
	}
	result.term = t
	return result
}

// miss accounts for a reference that leads nowhere.
func (e *evaluator) miss(reference *Reference, path []string, fatal bool, missing *[]Problem) *term {
	problem := Problem{
		Kind: UnresolvedReference, Reference: reference, Path: path,
		deferred: !fatal && e.Options.groupErrors,
	}
	result := failed
	if e.late != nil && e.find(e.late.parameters, path, nil).term != nil {
		problem.HeldBack, problem.excused, problem.IsEarly = true, e.Input.ComesLate, !e.Input.ComesLate
	} else {
		problem.HeldBack, problem.excused = e.mayBeSupplied(path)
	}
	if problem.HeldBack {
		result = newScalar(Unknown, e.Options.SpellReference(path))
	}
	if !e.reporting {
		*missing = append(*missing, problem)
		return result
	}
	problem.Span = reference.Span()
	if fatal {
		e.report(problem)
	} else {
		*missing = append(*missing, problem)
	}
	return result
}

// reportCycle names a cycle from its first place in file order, so that every node reports the same thing.
func (e *evaluator) reportCycle(t *term) {
	start := slices.IndexFunc(e.active, func(a activeTerm) bool { return a.term == t })
	var cycle []*Reference
	for _, step := range e.active[max(start, 0):] {
		if step.reference != nil {
			cycle = append(cycle, step.reference)
		}
	}
	if len(cycle) == 0 {
		e.report(Problem{Kind: ReferenceCycle, Span: placeOf(t), Message: "this value depends on itself"})
		return
	}
	first := slices.Index(cycle, slices.MinFunc(cycle, func(a, b *Reference) int { return a.Span().Compare(b.Span()) }))
	cycle = slices.Concat(cycle[first:], cycle[:first])

	problem := Problem{Kind: ReferenceCycle, Span: cycle[0].Span()}
	names := []string{e.Options.SpellWritten(cycle[len(cycle)-1])}
	for i, reference := range cycle {
		names = append(names, e.Options.SpellWritten(reference))
		if i > 0 && i < maxCycleSteps {
			problem.Related = append(problem.Related, Related{reference.Span(), "the circle goes on here"})
		}
	}
	problem.Message = "references go in a circle: " + spellCycle(names)
	if len(cycle) == 1 {
		problem.Message = names[0] + " refers to itself; a reference sees the final value, never the one that it overrides"
	}
	e.report(problem)
}

// placeOf returns the best place at which to speak of a term: its key, or else its value.
func placeOf(t *term) source.Span {
	for t.kind == kindStack || t.kind == kindLink {
		t = t.items[len(t.items)-1]
	}
	switch {
	case t.key != nil:
		return t.key.Span()
	case t.element != nil:
		return t.element.Span()
	}
	return source.Span{}
}

// A resultTable maps pending terms to their values.
type resultTable map[*term]*term

// emptied returns the table for use again, unless it has more than so many entries to clear.
func (r resultTable) emptied(most int) resultTable {
	if len(r) > most {
		return resultTable{}
	}
	clear(r)
	return r
}
