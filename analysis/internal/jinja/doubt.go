package jinja

import (
	"slices"
)

// This file runs the branches that an unknown decides.

type doubt struct {
	// doubts counts the branches around the current tag that may not be taken.
	doubts int
	// journal holds what the variables were before those branches set them.
	journal []binding
}

type binding struct {
	scope *scope
	name  string
	value Value
	isSet bool
}

func (r *Render) bindingOf(s *scope, name string) binding {
	value, isSet := r.lookUp(name, s)
	return binding{s, name, value, isSet && value.kind != Undefined}
}

func (b binding) isOfSameVariable(other binding) bool {
	return b.scope == other.scope && b.name == other.name
}

func (r *Render) journalBinding(s *scope, name string) {
	r.journal = append(r.journal, r.bindingOf(s, name))
}

// inDoubt does work that may not happen. It returns the faults, which do not count. If it stops, nothing of its text stays.
func (r *Render) inDoubt(work func()) (faults []Fault) {
	known := len(r.faults)
	out, template, at, depth, stack, doubts := r.out, r.template, r.at, r.depth, r.stack, r.doubts
	r.doubts++
	err := r.attempt(work)
	r.template, r.at, r.depth, r.stack, r.doubts = template, at, depth, stack, doubts
	if err != nil {
		r.out, r.hasGaps = out, true
		// A limit that is passed stays so.
		r.Spend(0)
	}
	faults, r.faults = slices.Clone(r.faults[known:]), r.faults[:known]
	return faults
}

// evaluateInDoubt returns an Unknown where the expression fails.
func (r *Render) evaluateInDoubt(e expression, s *scope) Value {
	value := unknownMember
	r.inDoubt(func() { value = e.evaluate(r, s) })
	return value
}

// A branch is what a part of a template would do.
type branch struct {
	changes []binding
	faults  []Fault
	jump    flow
}

// tryBranch runs a branch, and takes back what it has set in a scope.
func (r *Render) tryBranch(body []statement, s *scope) (b branch) {
	start := len(r.journal)
	b.faults = r.inDoubt(func() { b.jump = r.run(body, s) })
	for _, earlier := range r.journal[start:] {
		r.Spend(len(b.changes))
		if earlier.scope != s || slices.ContainsFunc(b.changes, earlier.isOfSameVariable) {
			continue
		}
		b.changes = append(b.changes, r.bindingOf(s, earlier.name))
		if !earlier.isSet {
			earlier.value = Value{kind: Undefined, text: earlier.name}
		}
		s.own.Set(Name(earlier.name), earlier.value)
	}
	r.journal = r.journal[:start]
	return b
}

// runEither runs both branches of a condition that is unknown, and keeps what they agree on.
func (r *Render) runEither(condition Value, then, otherwise []statement, s *scope) flow {
	r.openBranch("if", condition)
	one := r.tryBranch(then, s)
	if len(otherwise) > 0 {
		r.write(elseMarker)
	}
	other := r.tryBranch(otherwise, s)
	r.write(endMarker)
	for _, fault := range one.faults {
		if slices.ContainsFunc(other.faults, fault.isSame) {
			r.Blame(fault)
		}
	}
	after := func(changes []binding, variable binding) binding {
		if at := slices.IndexFunc(changes, variable.isOfSameVariable); at >= 0 {
			return changes[at]
		}
		return r.bindingOf(s, variable.name)
	}
	variables := slices.Concat(one.changes, other.changes)
	r.Spend(len(variables) * len(variables))
	values := mapped(variables, func(variable binding) Value {
		a, b := after(one.changes, variable), after(other.changes, variable)
		if (!a.isSet || !b.isSet) && r.Survey == nil {
			return unknownMember
		}
		return r.Either(a.value, b.value)
	})
	for i, variable := range variables {
		r.bind(s, variable.name, values[i])
	}
	if one.jump != goesOn || other.jump != goesOn {
		return mayJump
	}
	return goesOn
}

func (r *Render) openBranch(word string, cause Value) {
	if !r.out.isDiscarded {
		r.write(branchOpen + word + " " + cause.unknownName() + branchClose)
	}
}
