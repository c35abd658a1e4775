package reclass

import (
	"iter"
	"strconv"

	"k8s-pillar-ls/analysis/yamldoc"
)

// A Value is a resolved value on one node. The zero Value is Absent, and every method accepts it.
type Value struct {
	pillar *Pillar
	term   *term
	// underSecret is set when the value was reached through a secret's key.
	underSecret bool
}

func (p *Pillar) valueOf(t *term) Value { return Value{pillar: p, term: t} }

func (v Value) resolved() *term {
	if v.term == nil {
		return &absent
	}
	return v.pillar.force(v.term)
}

var absent = term{kind: Absent}

// Kind returns the value's type.
func (v Value) Kind() Kind { return v.resolved().kind }

// Exists reports whether the value is set, or might be because what holds it is unsure.
func (v Value) Exists() bool { return v.term != nil }

// Pillar returns the node that the value belongs to.
func (v Value) Pillar() *Pillar { return v.pillar }

// Text returns a scalar as Python prints it. For an Unknown it is a placeholder, and for a container "".
func (v Value) Text() string { return v.resolved().text }

// String returns any value as Python prints it.
func (v Value) String() string {
	if !v.Kind().isContainer() {
		return v.Text()
	}
	p := printer{evaluator: v.pillar.reader()}
	p.print(v.term, 0)
	return string(p.text)
}

// IsTrue reports whether Python, and so a Salt template, takes the value for true.
func (v Value) IsTrue() bool {
	t := v.resolved()
	if number, isNumber := yamldoc.Number(yamldoc.Kind(t.kind), t.text); isNumber {
		return number.Sign() != 0
	}
	return len(t.items) > 0 || t.kind.IsScalar() && t.kind != Null && t.text != ""
}

// Name returns the key of a mapping's member.
func (v Value) Name() string {
	if v.term == nil {
		return ""
	}
	return v.term.name
}

// KeyKind returns the type of a member's key. Only a mapping that was never merged has keys that are no strings.
func (v Value) KeyKind() Kind { return v.term.keyKind() }

// Len returns the number of items or members.
func (v Value) Len() int { return len(v.resolved().items) }

func (v Value) child(t *term) Value {
	return Value{pillar: v.pillar, term: t, underSecret: v.underSecret || v.term.flags&sensitive != 0}
}

// Items yields a list's items or a mapping's members, in order.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for _, item := range v.resolved().items {
			if !yield(v.child(item)) {
				return
			}
		}
	}
}

// Names yields a mapping's keys.
func (v Value) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		if t := v.resolved(); t.kind == Map {
			for _, member := range t.items {
				if !yield(member.name) {
					return
				}
			}
		}
	}
}

// Get follows keys and list indexes. Below an unsure value everything is as unsure.
func (v Value) Get(path ...string) Value {
	for _, name := range path {
		t := v.resolved()
		var item *term
		switch {
		case t.kind.IsUnsure():
			return v
		case t.kind == List:
			if index, err := strconv.Atoi(name); err == nil && index >= 0 && index < len(t.items) {
				item = t.items[index]
			}
		default:
			item = t.member(name, hashName(name))
		}
		if item == nil {
			return Value{}
		}
		v = v.child(item)
	}
	return v
}

// A Change is a place at which two values differ.
type Change struct {
	Path          []string
	Before, After Value
}

// Changes yields the differences between two values. It goes into mappings, and takes a list as one value.
// The Path is only valid until the next change.
func Changes(before, after Value) iter.Seq[Change] {
	return func(yield func(Change) bool) { changes(make([]string, 0, 16), before, after, yield) }
}

func changes(path []string, before, after Value, yield func(Change) bool) bool {
	old, current := before.resolved(), after.resolved()
	if old == current && old.flags&dynamic == 0 {
		return true
	}
	if old.kind != Map || current.kind != Map {
		return Equal(before, after) || yield(Change{path, before, after})
	}
	for i, member := range current.items {
		if !changes(append(path, member.name), before.counterpart(old, i, member), after.child(member), yield) {
			return false
		}
	}
	for i, member := range old.items {
		if !after.counterpart(current, i, member).Exists() && !yield(Change{append(path, member.name), before.child(member), Value{}}) {
			return false
		}
	}
	return true
}

// counterpart returns the member of mapping that has the key of another mapping's i-th member.
func (v Value) counterpart(mapping *term, i int, other *term) Value {
	if i < len(mapping.items) && mapping.items[i].name == other.name {
		return v.child(mapping.items[i])
	}
	if member := mapping.member(other.name, other.hash); member != nil {
		return v.child(member)
	}
	for _, member := range mapping.items {
		if other.flags&typedKey != 0 && member.name == other.name {
			return v.child(member)
		}
	}
	return Value{}
}

// Equal reports whether two values are the same, whatever the order of their keys.
func Equal(a, b Value) bool {
	first, second := a.resolved(), b.resolved()
	switch {
	case first.kind != second.kind || len(first.items) != len(second.items):
		return false
	case first.kind == Map:
		return changes(nil, a, b, func(Change) bool { return false })
	}
	for i, item := range first.items {
		if !Equal(a.child(item), b.child(second.items[i])) {
			return false
		}
	}
	return first.text == second.text || first.kind == Failed
}
