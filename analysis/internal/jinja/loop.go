package jinja

import (
	"slices"
	"strings"
)

type forStatement struct {
	site
	target, items   expression
	condition       expression
	body, otherwise []statement
}

// A loop is what the variable of that name holds.
type loop struct {
	items []Value
	index int
	// isVague is set when the positions are unknown, since some items may not be there.
	isVague bool
}

func (f *forStatement) run(r *Render, s *scope) flow {
	items := r.Iterate(f.items.evaluate(r, s))
	if f.condition != nil {
		items = f.filter(r, s, items)
	}
	state := &loop{items: items, isVague: hasDoubtfulItem(items)}
	inner := &scope{parent: s}
	jump, isInDoubt := goesOn, false
	turn := func() {
		r.at = f.place()
		inner.own = Dict{entries: inner.own.entries[:0]}
		inner.own.add(Name("loop"), Value{kind: Object, ref: state})
		r.assign(f.target, items[state.index].Guess(), inner)
		jump = r.run(f.body, inner)
	}
	for i, item := range items {
		state.index = i
		r.Spend(1)
		if item.mayBeAbsent || isInDoubt {
			r.openBranch("for", item)
			r.inDoubt(turn)
			r.write(endMarker)
		} else {
			turn()
		}
		if jump == breaks && !item.mayBeAbsent {
			break
		}
		isInDoubt = isInDoubt || jump == breaks || jump == mayJump
	}
	switch {
	case len(f.otherwise) == 0 || hasSureItem(items):
		return goesOn
	case len(items) > 0:
		return r.runEither(items[0], f.otherwise, nil, &scope{parent: s})
	}
	return r.run(f.otherwise, &scope{parent: s})
}

func (f *forStatement) filter(r *Render, s *scope, items []Value) []Value {
	inner := &scope{parent: s}
	return r.keep(items, func(item Value) answer {
		r.assign(f.target, item, inner)
		return r.test(f.condition.evaluate(r, inner))
	})
}

// keep returns the items that pass a test, and those that may.
func (r *Render) keep(items []Value, passes func(Value) answer) (kept []Value) {
	for _, item := range items {
		verdict := maybe
		if item.mayBeAbsent {
			r.inDoubt(func() { verdict = passes(item.Guess()) })
		} else {
			verdict = passes(item)
		}
		switch verdict {
		case yes:
			kept = append(kept, item)
		case maybe:
			kept = append(kept, item.Perhaps())
		}
	}
	return kept
}

func hasDoubtfulItem(items []Value) bool {
	return slices.ContainsFunc(items, func(item Value) bool { return item.mayBeAbsent })
}

func hasSureItem(items []Value) bool {
	return slices.ContainsFunc(items, func(item Value) bool { return !item.mayBeAbsent })
}

func (l *loop) attribute(name string) (Value, bool) {
	if l.isVague {
		return unknownMember, true
	}
	left := len(l.items) - l.index
	switch name {
	case "index":
		return NewInt(l.index + 1), true
	case "index0":
		return NewInt(l.index), true
	case "revindex":
		return NewInt(left), true
	case "revindex0":
		return NewInt(left - 1), true
	case "first":
		return NewBool(l.index == 0), true
	case "last":
		return NewBool(left == 1), true
	case "length":
		return NewInt(len(l.items)), true
	case "previtem":
		return l.items[max(l.index-1, 0)], l.index > 0
	case "nextitem":
		return l.items[min(l.index+1, len(l.items)-1)], left > 1
	case "cycle":
		return NewFunction(func(c Call) Value { return c.Arg(l.index%max(len(c.Args), 1), "") }), true
	}
	return Value{}, false
}

// Iterate returns what a loop over a value sees. An item that may not be there is an Unknown.
func (r *Render) Iterate(v Value) (items []Value) {
	v = r.Defined(v)
	switch v.kind {
	case List, Tuple:
		items = v.Items()
	case Map:
		if r.Survey != nil {
			return r.Survey.iterate(v.Dict())
		}
		items = members(v.Dict(), func(e Entry) Value { return v.Dict().keyValue(e.Key) })
	case String:
		r.Spend(len(v.text))
		items = mapped(strings.Split(v.text, ""), func(character string) Value { return NewString(character).madeFrom(v) })
	case Unknown:
		items = []Value{v.blurred().Perhaps()}
	default:
		items = []Value{r.Mismatch(List.String(), v).Perhaps()}
	}
	r.Spend(len(items))
	return items
}

// members returns one item for each entry of a mapping.
func members(d *Dict, item func(Entry) Value) []Value {
	return mapped(d.Printed(), func(e Entry) Value {
		if e.Value.mayBeAbsent {
			return item(e).Perhaps()
		}
		return item(e)
	})
}

// keyValue returns a key as a value that is made from its member.
func (d *Dict) keyValue(key Key) Value {
	value := key.Value()
	value.origin, value.isDerived = d.origin.Child(key.Text), true
	return value
}

func (d *Dict) pairs() []Value {
	return members(d, func(e Entry) Value { return newTuple(d.keyValue(e.Key), e.Value) })
}
