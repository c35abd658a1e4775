package jinja

import (
	"hash/maphash"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
)

// A FaultKind says what is wrong with a value of the host's data.
type FaultKind uint8

// The kinds of fault. All but TextIsTrue would stop Python's Jinja.
const (
	// Missing is a member that the template needs.
	Missing FaultKind = iota
	// WrongKind is a value that the template cannot use as it does.
	WrongKind
	// TextIsTrue is a text such as "false" that the template only tests, and so takes for true.
	TextIsTrue
	// BreaksText is a value that is printed into a text, which can then not be read as data.
	BreaksText
	// RepeatsKey is a value that is printed into a text, which then has one key twice.
	RepeatsKey
)

// A Fault is a place where a template cannot use the host's data.
type Fault struct {
	Kind FaultKind
	// Path leads to the value or, for Missing, to the mapping. It is nil if the mapping has lost its origin on a way
	// through text, or never had one. Shape may then tell.
	Path  *Path
	Shape Shape
	// Detail is the missing key, the kind that is needed, or what the text's reader says.
	Detail string
	Span   source.Span
}

func (f Fault) isSame(other Fault) bool {
	return f.Kind == other.Kind && f.Detail == other.Detail && f.Shape == other.Shape && f.Path.Equal(other.Path)
}

// maxFaults bounds the faults of one render.
const maxFaults = 200

// Blame notes a fault at the current tag, unless it has a span. It returns the Unknown to go on with.
func (r *Render) Blame(fault Fault) Value {
	if fault.Span.File == nil {
		fault.Span = *r.at
	}
	if len(r.faults) < maxFaults && !slices.ContainsFunc(r.faults, fault.isSame) {
		r.faults = append(r.faults, fault)
	}
	return NewUnknown("error")
}

// Defined returns a value that is about to be used. For one that is undefined, that is a fault or the render's end.
func (r *Render) Defined(v Value) Value {
	if r.Survey != nil {
		return r.Survey.defined(v)
	}
	switch {
	case v.kind != Undefined:
		return v
	case v.isLenient:
		return NewString("")
	case v.origin != nil && (v.owner == Map || v.owner == List && isDigit(v.text[0])):
		return r.Blame(Fault{Kind: Missing, Path: v.origin, Detail: v.text})
	case v.origin != nil:
		return r.Blame(Fault{Kind: WrongKind, Path: v.origin, Detail: Map.String()})
	case v.owner == Map:
		return r.Blame(Fault{Kind: Missing, Shape: v.ref.(*Dict).shape(), Detail: v.text})
	}
	err := &Error{Span: *r.at, Message: v.text + " is undefined"}
	if _, isImported := v.ref.(*module); isImported || v.owner == None && v.ref == nil {
		err.UnsetName = v.text
	}
	panic(err)
}

// missing returns what stands for a member that a value lacks.
func missing(owner Value, name string) Value {
	if name == "" {
		name = "''"
	}
	absent := Value{kind: Undefined, owner: owner.kind, text: name, ref: owner.ref}
	if !owner.isDerived {
		absent.origin = owner.Origin()
	}
	return absent
}

// Mismatch is for values that do not fit their use. It blames the first that is the host's, or else ends the render.
func (r *Render) Mismatch(needed string, values ...Value) Value {
	if r.Survey != nil {
		return r.Survey.AnyOf(values...)
	}
	for _, v := range values {
		if v.Origin() != nil && !v.isDerived {
			return r.Blame(Fault{Kind: WrongKind, Path: v.Origin(), Detail: needed})
		}
	}
	return r.Stop("the template needs %s, and has %s", needed, values[0].kind)
}

func looksFalse(v Value) bool {
	return v.kind == String && v.origin != nil && len(v.text) <= len("false") &&
		(strings.EqualFold(v.text, "false") || strings.EqualFold(v.text, "no") || strings.EqualFold(v.text, "off"))
}

func (r *Render) noteReadAsText(v Value) {
	if looksFalse(v) && len(r.readAsText) < maxFaults {
		r.readAsText = append(r.readAsText, v.origin)
	}
}

// isMeantAsText reports whether a text is tested only to see that there is one.
func (r *Render) isMeantAsText(fault Fault) bool {
	return fault.Kind == TextIsTrue && slices.ContainsFunc(r.readAsText, fault.Path.Equal)
}

// A Shape is a digest of a mapping's keys and scalars, which stays the same when that is printed and read again.
// It is zero for an empty one.
type Shape uint64

func (d *Dict) shape() (sum Shape) {
	type member struct {
		key, text string
		number    int64
	}
	for _, entry := range d.Entries() {
		sum += Shape(maphash.Comparable(digestSeed, member{entry.Key.Text, entry.Value.text, entry.Value.number}))
	}
	return sum
}

// Printing wraps the turning of a container into text, of which size bytes are made so far.
func (r *Render) Printing(container Value, size int, printMembers func()) {
	if r.Survey != nil && container.Origin() != nil {
		r.Survey.Pass(container)
		return
	}
	r.limitText(size)
	r.Spend(1 + len(container.Items()))
	if d := container.Dict(); d != nil {
		r.Spend(len(d.Entries()))
		r.noteOrigin(d)
	}
	r.enter()
	printMembers()
	r.leave()
}

func (r *Render) noteOrigin(d *Dict) {
	if d.origin == nil || len(d.entries) == 0 {
		return
	}
	if r.origins == nil {
		r.origins = map[Shape]*Path{}
	}
	r.origins[d.shape()] = d.origin
}
