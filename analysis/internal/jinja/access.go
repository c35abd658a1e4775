package jinja

import (
	"slices"
	"strings"
)

type object interface {
	attribute(name string) (Value, bool)
}

type namespace struct{ Dict }

func (n *namespace) attribute(name string) (Value, bool) { return n.Get(Name(name)) }

// Key returns a value as the key of a mapping.
func (r *Render) Key(v Value) Key {
	if r.Survey != nil {
		return r.Survey.key(r.Defined(v))
	}
	v = r.Defined(v)
	if v.kind == Tuple {
		r.Stop("a tuple as a key is not supported")
	}
	if v.kind > String && v.kind != Unknown {
		v = r.Mismatch("a single value", v)
	}
	return Key{v.kind, r.Text(v)}
}

// attribute is owner.name, where a method comes before a member.
func (r *Render) attribute(owner Value, name string) Value {
	owner = r.Defined(owner)
	if method, isMethod := methodOf(owner.kind, name); isMethod {
		return NewFunction(func(c Call) Value { return c.apply(method, owner) })
	}
	switch owner.kind {
	case Unknown:
		return owner.blurred().Perhaps()
	case Map:
		if value, found := owner.Dict().Get(Name(name)); found {
			return value
		}
	case Object:
		if value, found := owner.ref.(object).attribute(name); found {
			return value
		}
	}
	return missing(owner, name)
}

// item is owner[key], where a member comes before a method.
func (r *Render) item(owner, key Value) Value {
	if r.Survey != nil {
		return r.Survey.item(r.Defined(owner), r.Defined(key))
	}
	owner, key = r.Defined(owner), r.Defined(key)
	switch {
	case owner.kind == Unknown || key.kind == Unknown:
		return firstUnknown(owner, key).Perhaps()
	case owner.kind == Map && key.kind <= String:
		if value, found := owner.Dict().Get(r.Key(key)); found {
			return value
		}
	case (key.kind == Int || key.kind == Bool) && (owner.IsSequence() || owner.kind == String):
		items := r.Iterate(owner)
		index := key.Int()
		if index < 0 {
			index += len(items)
		}
		if hasDoubtfulItem(items) {
			return unknownMember
		}
		if index >= 0 && index < len(items) {
			return items[index]
		}
		if owner.kind == String || key.Int() < 0 {
			return missing(Value{}, "an item")
		}
	}
	if key.kind == String {
		return r.attribute(owner, key.text)
	}
	return missing(owner, r.Text(key))
}

// dotted follows the attribute that a filter is given, such as "address.0".
func (r *Render) dotted(owner, path Value) Value {
	if path.kind != String {
		return r.item(owner, path)
	}
	for name := range strings.SplitSeq(path.text, ".") {
		key := NewString(name)
		if name != "" && runLength(name, isDigit) == len(name) {
			key = Scalar(Int, name)
		}
		owner = r.item(owner, key)
	}
	return owner
}

func (r *Render) slice(owner Value, bounds []Value) Value {
	if owner.kind == Unknown || slices.ContainsFunc(bounds, isUnknown) || hasDoubtfulItem(owner.Items()) {
		return firstUnknown(owner)
	}
	if !owner.IsSequence() && owner.kind != String {
		return r.Mismatch("text or a list", owner)
	}
	for _, bound := range bounds {
		if bound.kind > Int {
			return r.Mismatch(Int.String(), bound)
		}
	}
	items := r.Iterate(owner)
	step := 1
	if bounds[2].kind != None {
		step = max(min(bounds[2].Int(), MaxText), -MaxText)
	}
	if step == 0 {
		return r.Stop("the step of a slice is zero")
	}
	lowest, highest := 0, len(items)
	start, stop := lowest, highest
	if step < 0 {
		lowest, highest = -1, len(items)-1
		start, stop = highest, lowest
	}
	position := func(bound Value, otherwise int) int {
		switch {
		case bound.kind == None:
			return otherwise
		case bound.Int() < 0:
			return max(bound.Int()+len(items), lowest)
		}
		return min(bound.Int(), highest)
	}
	start, stop = position(bounds[0], start), position(bounds[1], stop)
	var chosen []Value
	for i := start; (stop-i)*step > 0; i += step {
		chosen = append(chosen, items[i])
	}
	if owner.kind == String {
		return r.join(chosen, "")
	}
	return Value{kind: owner.kind, ref: &list{chosen}}
}

func isUnknown(v Value) bool { return v.kind == Unknown }
