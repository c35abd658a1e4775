package reclass

import (
	"math"

	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// Kind is the type of a resolved value.
type Kind uint8

// The kinds of value. Those up to Map are yamldoc's.
const (
	Null   = Kind(yamldoc.Null)
	Bool   = Kind(yamldoc.Bool)
	Int    = Kind(yamldoc.Int)
	Float  = Kind(yamldoc.Float)
	Time   = Kind(yamldoc.Time)
	String = Kind(yamldoc.String)
	List   = Kind(yamldoc.List)
	Map    = Kind(yamldoc.Map)
)

const (
	// Unknown is a value that the model cannot tell, such as a machine's fact. It fits every type.
	Unknown = Map + 1 + iota
	// Failed is a value that a problem keeps from resolving.
	Failed
	// Absent is the kind of a value that is not set.
	Absent

	// The remaining kinds are pending: each node evaluates them for itself.
	kindTemplate
	// kindStack holds, in items, the layers of a key that could not be merged at once.
	kindStack
	// kindLink stands for items[0] with its prefixes spent.
	kindLink
)

var kindNames = [...]string{
	Null: "null", Bool: "a boolean", Int: "an integer", Float: "a decimal number", Time: "a date", String: "text",
	List: "a list", Map: "a mapping", Unknown: "unknown", Failed: "unresolved", Absent: "not set",
}

// String names the kind for use in a sentence.
func (k Kind) String() string { return kindNames[k] }

// IsScalar reports whether the kind is that of a known, single value.
func (k Kind) IsScalar() bool { return k < List }

// IsUnsure reports whether nothing can be said about a value of this kind.
func (k Kind) IsUnsure() bool { return k == Unknown || k == Failed }

func (k Kind) isContainer() bool { return k == List || k == Map }
func (k Kind) isPending() bool   { return k >= kindTemplate }

type flags uint8

const (
	markOverride flags = 1 << iota
	markConstant
	// dynamic is set when the term or one below it is pending.
	dynamic
	// layered is set on a mapping with marks or stacks below it.
	layered
	// raw is set on a mapping with keys, at any depth, that merging has yet to strip of prefixes or turn into strings.
	raw
	// typedKey is set on a member of a raw mapping whose key is no string.
	typedKey
	// sensitive is set on a term that is written under a secret's key.
	sensitive

	marks = markOverride | markConstant
)

// A term is a value as the classes state it. Terms are immutable and shared between classes, nodes and snapshots.
// What a look-up reads comes first, to lie in one cache line.
type term struct {
	hash nameHash
	// origin is a position in the origins of a generated node, plus one.
	origin uint16
	kind   Kind
	flags  flags
	// size is the bulk of the terms below this one.
	size  int32
	more  *termMore
	items []*term
	text  string
	// name is the key of a mapping's member.
	name string
	// key and element are where the term is written. Both are nil for automatic parameters.
	key, element *yamldoc.Element
}

type termMore struct {
	template
	// index is that of a wide mapping.
	index memberIndex
}

// valueBytes is what a value adds to a bulk beside its key and its text.
const valueBytes = 16

// bulk returns about how many bytes the term takes when it is printed with its references unexpanded.
func (t *term) bulk() int { return valueBytes + len(t.name) + len(t.text) + int(t.size) }

// units returns what a copy of the term counts towards MaxExpansion.
func (t *term) units() int { return t.bulk() / valueBytes }

// seal derives a container's flags and index from its items.
func (t *term) seal() *term {
	t.flags &^= dynamic | layered | raw
	t.size, t.more = 0, nil
	for _, item := range t.items {
		t.takeIn(item, item.bulk())
	}
	return t.indexed()
}

// takeIn accounts for an item that makes a container larger by the given bulk.
func (t *term) takeIn(item *term, growth int) {
	if t.size < math.MaxInt32 {
		t.size = int32(min(max(int(t.size)+growth, 0), math.MaxInt32))
	}
	t.flags |= item.flags & dynamic
	switch {
	case t.kind != Map:
	case item.flags&marks != 0 || item.kind == kindStack:
		t.flags |= layered
	case item.kind == Map:
		t.flags |= item.flags & (layered | raw)
	}
}

// withItems returns a container that stands where t does but holds other items.
func (t *term) withItems(kind Kind, items []*term) *term {
	container := &term{name: t.name, hash: t.hash, key: t.key, element: t.element, kind: kind, items: items}
	container.flags = t.flags & (sensitive | typedKey)
	container.seal()
	if kind.isPending() {
		container.flags |= dynamic
	}
	return container
}

// named returns a copy of t for use as the member of a mapping.
func (t *term) named(name string) *term {
	member := *t
	member.name, member.hash = name, hashName(name)
	member.flags &^= typedKey
	return &member
}

func newScalar(kind Kind, text string) *term { return &term{kind: kind, text: text} }

func newMap(name string, members ...*term) *term {
	return (&term{kind: Map, name: name, hash: hashName(name), items: members}).seal()
}

var (
	emptyMap = newMap("")
	null     = newScalar(Null, "None")
)
