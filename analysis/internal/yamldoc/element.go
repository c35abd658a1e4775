// Package yamldoc reads YAML as reclass does, with YAML 1.1 types, and gives every element its byte span.
package yamldoc

import (
	"iter"
	"unsafe"

	"k8s-pillar-ls/analysis/internal/source"
)

// Kind is the type of an element.
type Kind uint8

// The kinds of element. Those before List are scalars.
const (
	Null Kind = iota
	Bool
	Int
	Float
	Time
	String
	List
	Map
	// Alias is a *name that stands for an anchored element.
	Alias
	// Merge is the << key.
	Merge
)

// Style is how an element is written.
type Style uint8

// The styles. A collection is Plain when it is written as a block.
const (
	Plain Style = iota
	SingleQuoted
	DoubleQuoted
	// BlockText is a | or > scalar.
	BlockText
	// Flow is a collection in brackets or braces.
	Flow
)

// An Element is a scalar, a collection or an alias, as it is written.
type Element struct {
	File *source.File
	// Text is a string's content, or Python's spelling of any other scalar: True, None, 493, 1.1.
	Text string

	// first and count are the children. As a slice they would make every element a quarter larger.
	first      *Element
	rare       *rare
	count      int32
	start, end int32
	Kind       Kind
	Style      Style
}

// Children returns a list's items, or a mapping's keys and values in turn, as written.
func (n *Element) Children() []Element { return unsafe.Slice(n.first, n.count) }

// rare holds what few elements have, to keep the others small.
type rare struct {
	anchor string
	// properties is where the element's anchor or tag starts, if it has either.
	properties    int32
	hasProperties bool
	target        *Element
	// pairs is set when repeated keys or << make a mapping differ from what is written.
	pairs []Pair
	// index is set for a long string.
	index *textIndex
}

// IsMappingOrEmpty reports whether an entry can be written into the element, which may be nil.
func (n *Element) IsMappingOrEmpty() bool { return n != nil && (n.Kind == Map || n.Kind == Null) }

// TextElement returns a span of a file as a plain string.
func TextElement(span source.Span) *Element {
	return &Element{File: span.File, Kind: String, Text: span.Text(), start: int32(span.Start), end: int32(span.End)}
}

// A Pair is one entry of a mapping.
type Pair struct{ Key, Value *Element }

// Span covers the element with its quotes or brackets, but without its anchor or tag.
func (n *Element) Span() source.Span { return n.File.Span(int(n.start), int(n.end)) }

// FullSpan covers the element with its anchor and tag.
func (n *Element) FullSpan() source.Span {
	if n.rare != nil && n.rare.hasProperties {
		return n.File.Span(int(n.rare.properties), int(n.end))
	}
	return n.Span()
}

// Anchor returns the name that aliases know the element by, or "".
func (n *Element) Anchor() string {
	if n.rare == nil {
		return ""
	}
	return n.rare.anchor
}

// IsScalar reports whether the element is neither a collection nor an alias.
func (n *Element) IsScalar() bool { return n.Kind < List }

// Target returns the element that an alias stands for, and any other element itself.
func (n *Element) Target() *Element {
	if n != nil && n.Kind == Alias {
		return n.rare.target
	}
	return n
}

// Pairs yields a mapping's entries as reclass sees them: << is applied, and a repeated key has its last value.
// A value may be an alias. Anything but a mapping, nil included, has no entries.
func (n *Element) Pairs() iter.Seq2[*Element, *Element] {
	return func(yield func(key, value *Element) bool) {
		n := n.Target()
		for i := range n.PairCount() {
			if pair := n.PairAt(i); !yield(pair.Key, pair.Value) {
				return
			}
		}
	}
}

// PairCount returns the number of entries that Pairs yields for a mapping.
func (n *Element) PairCount() int {
	switch {
	case n == nil || n.Kind != Map:
		return 0
	case n.rare != nil && n.rare.pairs != nil:
		return len(n.rare.pairs)
	}
	return len(n.Children()) / 2
}

// PairAt returns the i-th entry that Pairs yields.
func (n *Element) PairAt(i int) Pair {
	if n.rare != nil && n.rare.pairs != nil {
		return n.rare.pairs[i]
	}
	return Pair{n.Children()[2*i].Target(), &n.Children()[2*i+1]}
}

// Written yields a mapping's entries as they stand in the file, with repeated keys and <<.
func (n *Element) Written() iter.Seq2[*Element, *Element] {
	return func(yield func(key, value *Element) bool) {
		if n == nil || n.Kind != Map {
			return
		}
		for i := 0; i < len(n.Children()); i += 2 {
			if !yield(&n.Children()[i], &n.Children()[i+1]) {
				return
			}
		}
	}
}

// Items yields a list's items. Anything but a list, nil included, has none.
func (n *Element) Items() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		n := n.Target()
		if n == nil || n.Kind != List {
			return
		}
		for i := range n.Children() {
			if !yield(&n.Children()[i]) {
				return
			}
		}
	}
}

// Pair returns the entry of a mapping that has the given key, or the zero Pair.
func (n *Element) Pair(key string) Pair {
	for k, v := range n.Pairs() {
		if k.Text == key {
			return Pair{k, v}
		}
	}
	return Pair{}
}

// Get follows keys down through mappings and aliases. It returns nil where there is no such key.
func (n *Element) Get(keys ...string) *Element {
	for _, key := range keys {
		n = n.Pair(key).Value
	}
	return n.Target()
}
