package reclass

import "iter"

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
	if member := mapping.namesake(other); member != nil {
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
