// Package jinja interprets Jinja templates, within limits and without running anything.
//
// It differs from Python's Jinja on purpose in three ways. A value remembers the path in the host's data that it came
// from. A value may be unknown, and a branch that depends on one is tried without its failures counting. A failure that
// the host's data causes is noted as a Fault, and the template goes on.
package jinja

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
)

// Kind is the type of a value.
type Kind uint8

// The kinds of value.
const (
	None Kind = iota
	Bool
	Int
	Float
	String
	List
	Tuple
	Map
	Function
	// Object is a loop, a namespace or an imported template.
	Object
	Undefined
	Unknown
)

var kindNames = [...]string{
	None: "null", Bool: "a boolean", Int: "an integer", Float: "a decimal number", String: "text", List: "a list", Tuple: "a list",
	Map: "a mapping", Function: "a function", Object: "an object", Undefined: "undefined", Unknown: "unknown",
}

// String names the kind for use in a sentence.
func (k Kind) String() string { return kindNames[k] }

// A Path leads to a value in the host's data, or to where one would be. The root has no parent.
type Path struct {
	Parent *Path
	Name   string
}

// Child returns nil for a nil path.
func (p *Path) Child(name string) *Path {
	if p == nil {
		return nil
	}
	return &Path{p, name}
}

// Equal accepts nil.
func (p *Path) Equal(other *Path) bool {
	for p != other && p != nil && other != nil && p.Name == other.Name {
		p, other = p.Parent, other.Parent
	}
	return p == other
}

// Names returns the steps from the root.
func (p *Path) Names() (names []string) {
	for ; p.Parent != nil; p = p.Parent {
		names = append(names, p.Name)
	}
	slices.Reverse(names)
	return names
}

// A Value is what an expression comes to. The zero Value is None.
type Value struct {
	kind Kind
	// owner is the kind of the value that lacks an Undefined one.
	owner Kind
	// mayBeAbsent is set for an Unknown that may also be undefined, or no member of its container.
	mayBeAbsent bool
	// isDerived is set when the value is made from the one at origin, rather than being that.
	isDerived bool
	// isLenient is set for the Undefined of an inline if without else, which counts as empty.
	isLenient bool
	number    int64
	// text is also an Unknown's placeholder, and an Undefined's name.
	text   string
	ref    any
	origin *Path
}

type list struct{ items []Value }

// NewBool returns a boolean.
func NewBool(truth bool) Value {
	if truth {
		return Value{kind: Bool, number: 1}
	}
	return Value{kind: Bool}
}

// NewInt returns an integer.
func NewInt[T int | int64](number T) Value { return Value{kind: Int, number: int64(number)} }

// NewFloat returns a decimal number.
func NewFloat(number float64) Value {
	return Value{kind: Float, number: int64(math.Float64bits(number))}
}

// NewString returns a text.
func NewString(text string) Value { return Value{kind: String, text: text} }

// NewList returns a list that owns the items.
func NewList(items []Value) Value { return Value{kind: List, ref: &list{items}} }

func newTuple(items ...Value) Value { return Value{kind: Tuple, ref: &list{items}} }

// NewFunction returns a value that a template can call.
func NewFunction(f Func) Value { return Value{kind: Function, ref: f} }

// Kind returns the value's type.
func (v Value) Kind() Kind { return v.kind }

// IsSequence reports whether the value is a list or a tuple.
func (v Value) IsSequence() bool { return v.kind == List || v.kind == Tuple }

func (v Value) isNumber() bool { return v.kind == Bool || v.kind == Int || v.kind == Float }

func (v Value) float() float64 {
	if v.kind == Float {
		return math.Float64frombits(uint64(v.number))
	}
	return float64(v.number)
}

// Int returns an integer's number, and 0 or 1 for a boolean.
func (v Value) Int() int { return int(v.number) }

// Items returns nil for a value that is no sequence. The caller must not change the slice.
func (v Value) Items() []Value {
	if !v.IsSequence() {
		return nil
	}
	return v.ref.(*list).items
}

// Dict returns nil for a value that is no mapping.
func (v Value) Dict() *Dict {
	if v.kind != Map {
		return nil
	}
	return v.ref.(*Dict)
}

// Origin returns the path that the value is at or is made from, or nil.
func (v Value) Origin() *Path {
	if v.kind == Map {
		return v.Dict().origin
	}
	return v.origin
}

// At returns the value as the one that is, or stands in for what would be, at a path. A mapping changes in place.
func (v Value) At(origin *Path) Value {
	if v.kind == Map {
		v.Dict().origin = origin
	}
	v.origin, v.isDerived = origin, false
	return v
}

// StandingIn returns a default as the value at a path where there is none, unless it has an origin of its own.
func (v Value) StandingIn(origin *Path) Value {
	if v.Origin() != nil || v.kind == Undefined {
		return v
	}
	return v.At(origin)
}

// madeFrom gives a new value the origin of the first source that has one.
func (v Value) madeFrom(sources ...Value) Value {
	if v.kind == Map || v.origin != nil {
		return v
	}
	for _, source := range sources {
		if origin := source.Origin(); origin != nil {
			v.origin, v.isDerived = origin, true
			break
		}
	}
	return v
}

// Thawed returns a copy, made as it is read, of a value that will not change any more. Such a value may be shared by renders.
func (v Value) Thawed() Value {
	switch v.kind {
	case Map:
		v.ref = &Dict{source: thawing{cmp.Or(v.Dict().untouched(), v.Dict())}, origin: v.Origin(), sources: v.Dict().sources + 1}
	case List, Tuple:
		v.ref = &list{mapped(v.Items(), Value.Thawed)}
	case Unknown:
		if guess, isGuess := v.ref.(*Value); isGuess {
			v.ref = new(guess.Thawed())
		}
	}
	return v
}

func mapped[T, R any](items []T, change func(T) R) []R {
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = change(item)
	}
	return results
}

// Placeholders stand in the output for what is unknown. Brackets of their own keep them apart from all real text.
const (
	unknownOpen, unknownClose = "⟨", "⟩"
	branchOpen, branchClose   = "⟪", "⟫"

	elseMarker = branchOpen + "else" + branchClose
	endMarker  = branchOpen + "end" + branchClose
)

// NewUnknown returns a value that cannot be told. The name says where it comes from.
func NewUnknown(name string) Value {
	isOdd := func(r rune) bool { return r != '.' && r != '-' && (r > 'z' || !isNameByte(byte(r))) }
	if strings.ContainsFunc(name, isOdd) {
		name = strings.Join(strings.FieldsFunc(name, isOdd), ".")
	}
	return Value{kind: Unknown, text: unknownOpen + name + unknownClose}
}

// NewText returns a text, which is Unknown if it has placeholders.
func NewText(text string) Value {
	if HasPlaceholder(text) {
		return Value{kind: Unknown, text: text}
	}
	return NewString(text)
}

// HasPlaceholder reports whether some of a text is unknown.
func HasPlaceholder(text string) bool {
	return strings.Contains(text, unknownOpen) || strings.Contains(text, branchOpen)
}

var placeholder = regexp.MustCompile(unknownOpen + ".*?" + unknownClose)

// ReplacePlaceholders puts something else for each unknown value in a text.
func ReplacePlaceholders(text, with string) string {
	return placeholder.ReplaceAllLiteralString(text, with)
}

// Perhaps returns an Unknown that may be v, or something else, or nothing at all.
func (v Value) Perhaps() Value {
	guess := v
	if v.kind != Unknown {
		v = NewUnknown("unknown")
		v.ref = &guess
	}
	v.mayBeAbsent = true
	return v
}

// Present returns the value as one that is known to be there, though it may still be unknown.
func (v Value) Present() Value {
	if v.mayBeAbsent {
		return v.blurred()
	}
	return v
}

// Guess returns what Perhaps was given, and any other value as it is.
func (v Value) Guess() Value {
	if guess, isGuess := v.ref.(*Value); isGuess {
		return *guess
	}
	return v
}

// unknownName returns the name in an Unknown's first placeholder.
func (v Value) unknownName() string {
	_, rest, _ := strings.Cut(v.text, unknownOpen)
	name, _, found := strings.Cut(rest, unknownClose)
	if !found {
		return "unknown"
	}
	return name
}

// blurred returns what is made from an Unknown: a value of which no part can be told.
func (v Value) blurred() Value { return NewUnknown(v.unknownName()) }
