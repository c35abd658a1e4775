package reclass

import (
	"iter"
	"strconv"

	"k8s-pillar-ls/analysis/internal/yamldoc"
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

// frozen returns the value with all of it evaluated.
func (v Value) frozen() (t *term) {
	v.pillar.read(func(e *evaluator) { t = e.freeze(v.term, 0) })
	return t
}

// Kind returns the value's type.
func (v Value) Kind() Kind { return v.resolved().kind }

// Exists reports whether the value is set, or might be because what holds it is unsure.
func (v Value) Exists() bool { return v.term != nil }

// Pillar returns the node that the value belongs to.
func (v Value) Pillar() *Pillar { return v.pillar }

// On returns the value as a revision of its node has it. No edited file may have a part in writing the value.
func (v Value) On(revision *Pillar) Value {
	v.pillar = revision
	return v
}

// An Identity is equal for the values that the same classes state, whatever they come to on each node.
type Identity struct{ term *term }

// Identity returns the value's identity.
func (v Value) Identity() Identity { return Identity{v.term} }

// Text returns a scalar as Python prints it. For an Unknown it is a placeholder, and for a container "".
func (v Value) Text() string { return v.resolved().text }

// Scalar returns Kind and Text at once.
func (v Value) Scalar() (Kind, string) {
	t := v.resolved()
	return t.kind, t.text
}

// String returns any value as Python prints it.
func (v Value) String() string {
	if !v.Kind().isContainer() {
		return v.Text()
	}
	var p printer
	v.pillar.read(func(e *evaluator) {
		p.evaluator = e
		p.print(v.term, 0)
	})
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
	underSecret := v.underSecret || v.term.flags&sensitive != 0 || IsLabelledKey(t.name) && v.labelsAsSecret(t)
	return Value{pillar: v.pillar, term: t, underSecret: underSecret}
}

func (v Value) childAt(container *term, index int) Value {
	child := v.child(container.items[index])
	child.underSecret = child.underSecret || isAnnouncedFromAfar(container, index)
	return child
}

// Items yields a list's items or a mapping's members, in order.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		container := v.resolved()
		for i := range container.items {
			if !yield(v.childAt(container, i)) {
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
		switch {
		case t.kind.IsUnsure():
			return v
		case t.kind == List:
			index, err := strconv.Atoi(name)
			if err != nil || index < 0 || index >= len(t.items) {
				return Value{}
			}
			v = v.childAt(t, index)
		default:
			member := t.member(name)
			if member == nil {
				return Value{}
			}
			v = v.child(member)
		}
	}
	return v
}
