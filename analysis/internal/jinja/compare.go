package jinja

import (
	"cmp"
	"slices"
	"strings"
)

// An answer is a truth value that may be unknown.
type answer uint8

const (
	maybe answer = iota
	no
	yes
)

func answerOf(truth bool) answer {
	if truth {
		return yes
	}
	return no
}

func (a answer) negated() answer {
	if a == maybe {
		return maybe
	}
	return answerOf(a == no)
}

// value returns a boolean, or an Unknown that is named after one of the causes.
func (a answer) value(causes ...Value) Value {
	if a == maybe {
		return firstUnknown(causes...)
	}
	return NewBool(a == yes)
}

// IsFalse reports whether Python is sure to take the value for false.
func (v Value) IsFalse() bool { return v.truth() == no }

func (v Value) truth() answer {
	switch v.kind {
	case None, Undefined:
		return no
	case Bool, Int, Float:
		return answerOf(v.float() != 0)
	case String:
		return answerOf(v.text != "")
	case List, Tuple:
		if len(v.Items()) > 0 && !hasSureItem(v.Items()) {
			return maybe
		}
		return answerOf(len(v.Items()) > 0)
	case Map:
		return v.Dict().truth()
	case Unknown:
		return answer(v.number)
	}
	return yes
}

func (d *Dict) truth() answer {
	if d.source != nil && d.source.HasKeys() {
		return yes
	}
	entries := d.Printed()
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(e Entry) bool { return !e.Value.mayBeAbsent }) {
		return maybe
	}
	return answerOf(len(entries) > 0)
}

// test returns the truth of a value that a template decides by.
func (r *Render) test(v Value) answer {
	if r.Survey != nil {
		return maybe
	}
	if looksFalse(v) && !v.isDerived {
		r.Blame(Fault{Kind: TextIsTrue, Path: v.origin})
	}
	return r.Defined(v).truth()
}

func (r *Render) compare(operator string, a, b Value) Value {
	if r.Survey != nil {
		r.Survey.noteCompared(operator, r.Defined(a), r.Defined(b))
		return NewUnknown("comparison")
	}
	if operator == "in" {
		return r.contains(b, a).value(a, b)
	}
	a, b = r.Defined(a), r.Defined(b)
	switch operator {
	case "==":
		return r.equal(a, b).value(a, b)
	case "!=":
		return r.equal(a, b).negated().value(a, b)
	}
	order, isKnown := r.order(a, b)
	if !isKnown {
		return firstUnknown(a, b)
	}
	return NewBool(order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>' || order == 0 && len(operator) == 2)
}

func (r *Render) equal(a, b Value) answer {
	r.Spend(1 + len(a.text)/bytesPerStep)
	r.noteReadAsText(a)
	r.noteReadAsText(b)
	switch {
	case a.kind >= Undefined || b.kind >= Undefined:
		return maybe
	case a.isNumber() && b.isNumber():
		return answerOf(compareNumbers(a, b) == 0)
	case a.kind != b.kind:
		return no
	case a.kind <= String:
		return answerOf(a.text == b.text)
	case a.kind == Map:
		return r.equalMembers(a.Dict(), b.Dict())
	case a.IsSequence():
		return r.equalItems(a.Items(), b.Items())
	}
	return maybe
}

func (r *Render) equalItems(a, b []Value) answer {
	if hasDoubtfulItem(a) || hasDoubtfulItem(b) {
		return maybe
	}
	if len(a) != len(b) {
		return no
	}
	r.enter()
	defer r.leave()
	result := yes
	for i := range a {
		switch r.equal(a[i], b[i]) {
		case no:
			return no
		case maybe:
			result = maybe
		}
	}
	return result
}

func (r *Render) equalMembers(a, b *Dict) answer {
	valuesOf := func(d *Dict) []Value { return mapped(d.Printed(), func(e Entry) Value { return e.Value }) }
	ours, theirs := valuesOf(a), valuesOf(b)
	r.Spend(len(ours) + len(theirs))
	if len(ours) == len(theirs) && !hasDoubtfulItem(ours) && !hasDoubtfulItem(theirs) {
		for i, entry := range a.Entries() {
			var found bool
			theirs[i], found = b.Get(entry.Key)
			if !found {
				return no
			}
		}
	}
	return r.equalItems(ours, theirs)
}

func compareNumbers(a, b Value) int {
	if a.kind == Float || b.kind == Float {
		return cmp.Compare(a.float(), b.float())
	}
	return cmp.Compare(a.number, b.number)
}

// python2Ranks orders values of different kinds, which Python 3 refuses to.
var python2Ranks = [...]int{None: 0, Bool: 1, Int: 1, Float: 1, Map: 2, List: 3, String: 4, Tuple: 5}

func (r *Render) order(a, b Value) (order int, isKnown bool) {
	r.Spend(1 + len(a.text)/bytesPerStep)
	switch {
	case a.kind > Map || b.kind > Map || a.kind == Map && b.kind == Map:
		return 0, false
	case a.isNumber() && b.isNumber():
		return compareNumbers(a, b), true
	case a.kind != b.kind:
		return cmp.Compare(python2Ranks[a.kind], python2Ranks[b.kind]), true
	case !a.IsSequence():
		return strings.Compare(a.text, b.text), true
	}
	r.enter()
	defer r.leave()
	for i := range min(len(a.Items()), len(b.Items())) {
		if order, isKnown := r.order(a.Items()[i], b.Items()[i]); order != 0 || !isKnown {
			return order, isKnown
		}
	}
	return cmp.Compare(len(a.Items()), len(b.Items())), true
}

func (r *Render) contains(container, item Value) answer {
	container = r.Defined(container)
	if container.IsSequence() && len(container.Items()) == 0 {
		return no
	}
	if container.kind == Unknown {
		return maybe
	}
	item = r.Defined(item)
	switch {
	case container.IsSequence():
		result := no
		for _, candidate := range container.Items() {
			switch r.equal(candidate, item) {
			case yes:
				return yes
			case maybe:
				result = maybe
			}
		}
		return result
	case container.kind == Map:
		key := r.Key(item)
		member, found := container.Dict().Get(key)
		if key.Kind == Unknown || member.mayBeAbsent {
			return maybe
		}
		return answerOf(found)
	case container.kind != String:
		r.Mismatch("a list, a mapping or text", container)
	case item.kind == String:
		r.Spend(len(container.text) / bytesPerStep)
		return answerOf(strings.Contains(container.text, item.text))
	case item.kind != Unknown:
		r.Mismatch(String.String(), item)
	}
	return maybe
}
