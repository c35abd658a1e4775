package jinja

import (
	"slices"
	"strings"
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

// inDoubt does work that may not happen. If it fails, that is no fault, and nothing of its text stays.
func (r *Render) inDoubt(work func()) (hasSucceeded bool) {
	out, template, at, depth, stack, doubts := r.out, r.template, r.at, r.depth, r.stack, r.doubts
	r.doubts++
	err := r.attempt(work)
	r.template, r.at, r.depth, r.stack, r.doubts = template, at, depth, stack, doubts
	if err != nil {
		r.out = out
		// A limit that is passed stays so.
		r.Spend(0)
	}
	return err == nil
}

// evaluateInDoubt returns an Unknown where the expression fails.
func (r *Render) evaluateInDoubt(e expression, s *scope) Value {
	value := unknownMember
	r.inDoubt(func() { value = e.evaluate(r, s) })
	return value
}

// tryBranch runs a branch and takes back what it has set in a scope, which it returns.
func (r *Render) tryBranch(body []statement, s *scope) (changes []binding, jump flow) {
	start := len(r.journal)
	r.inDoubt(func() { jump = r.run(body, s) })
	for _, earlier := range r.journal[start:] {
		r.Spend(len(changes))
		if earlier.scope != s || slices.ContainsFunc(changes, earlier.isOfSameVariable) {
			continue
		}
		changes = append(changes, r.bindingOf(s, earlier.name))
		if !earlier.isSet {
			earlier.value = Value{kind: Undefined, text: earlier.name}
		}
		s.own.Set(Name(earlier.name), earlier.value)
	}
	r.journal = r.journal[:start]
	return changes, jump
}

// runEither runs both branches of a condition that is unknown, and keeps what they agree on.
func (r *Render) runEither(condition Value, then, otherwise []statement, s *scope) flow {
	r.openBranch("if", condition)
	one, oneJump := r.tryBranch(then, s)
	if len(otherwise) > 0 {
		r.write(elseMarker)
	}
	other, otherJump := r.tryBranch(otherwise, s)
	r.write(endMarker)
	after := func(changes []binding, variable binding) binding {
		if at := slices.IndexFunc(changes, variable.isOfSameVariable); at >= 0 {
			return changes[at]
		}
		return r.bindingOf(s, variable.name)
	}
	variables := slices.Concat(one, other)
	r.Spend(len(variables) * len(variables))
	values := mapped(variables, func(variable binding) Value {
		a, b := after(one, variable), after(other, variable)
		if !a.isSet || !b.isSet {
			return unknownMember
		}
		return r.Either(a.value, b.value)
	})
	for i, variable := range variables {
		r.bind(s, variable.name, values[i])
	}
	if oneJump != goesOn || otherJump != goesOn {
		return mayJump
	}
	return goesOn
}

func (r *Render) openBranch(word string, cause Value) {
	if !r.out.isDiscarded {
		r.write(branchOpen + word + " " + cause.unknownName() + branchClose)
	}
}

// Flatten removes the markers of unknown branches from an output, and keeps the first of each set of branches, or none.
// doubts has a byte for each line of what is left, which is 1 if some of the line is from a branch. It may be shorter.
func Flatten(text string, keepsFirst bool) (flat string, doubts []byte) {
	if !strings.Contains(text, branchOpen) {
		return text, nil
	}
	var out strings.Builder
	doubts = []byte{0}
	// isKept has an entry for each branch that is open.
	var isKept []bool
	for text != "" {
		piece, rest, _ := strings.Cut(text, branchOpen)
		if !slices.Contains(isKept, false) {
			out.WriteString(piece)
			doubts = appendDoubts(doubts, piece, len(isKept) > 0)
		}
		var marker string
		marker, text, _ = strings.Cut(rest, branchClose)
		switch last := len(isKept) - 1; {
		case marker == "end" && last >= 0:
			isKept = isKept[:last]
		case marker == "else" && last >= 0:
			isKept[last] = false
		case len(isKept) < maxNesting:
			isKept = append(isKept, keepsFirst)
		}
	}
	return out.String(), doubts
}

func appendDoubts(doubts []byte, piece string, isInBranch bool) []byte {
	for line := range strings.Lines(piece) {
		if isInBranch && strings.TrimSpace(line) != "" {
			doubts[len(doubts)-1] = 1
		}
		if strings.HasSuffix(line, "\n") {
			doubts = append(doubts, 0)
		}
	}
	return doubts
}
