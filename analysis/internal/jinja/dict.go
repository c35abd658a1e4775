package jinja

import "slices"

// A Key is a scalar that names a member of a mapping.
type Key struct {
	Kind Kind
	// Text is the scalar as it is printed.
	Text string
}

// Name returns the key that is a text.
func Name(text string) Key { return Key{String, text} }

// Value returns the key as a template sees it.
func (k Key) Value() Value { return Scalar(k.Kind, k.Text) }

// A Source supplies a mapping's members as they are asked for. Each call returns a container that nobody else has.
type Source interface {
	Get(key Key) (value Value, found bool)
	// Keys lists the members in order. isOpen says that there may be others, which are unknown.
	Keys() (keys []Key, isOpen bool)
	// HasKeys reports whether Keys would list any.
	HasKeys() bool
}

// A Dict is a mapping that keeps the order of its keys.
type Dict struct {
	// entries holds all members or, while there is a source, those that have been read or set.
	entries []Entry
	index   map[Key]int
	source  Source
	// sources is about how many lie below one another.
	sources int
	origin  *Path
	isOpen  bool
	// digest is zero unless the mapping is sealed.
	digest Digest
}

// An Entry is one member of a mapping.
type Entry struct {
	Key   Key
	Value Value
}

// A mapping with more entries than this gets an index.
const maxUnindexed = 24

// NewDict returns a mapping that starts with the members of a source, which may be nil.
func NewDict(source Source) *Dict { return &Dict{source: source} }

// Reserve makes room for some members.
func (d *Dict) Reserve(count int) { d.entries = slices.Grow(d.entries, count) }

// Value returns the mapping as a value.
func (d *Dict) Value() Value { return Value{kind: Map, ref: d} }

// Open says that the mapping may have other members, which are unknown.
func (d *Dict) Open() { d.isOpen = true }

func (d *Dict) position(key Key) int {
	if d.index != nil {
		return d.index[key] - 1
	}
	for i := range d.entries {
		if d.entries[i].Key == key {
			return i
		}
	}
	return -1
}

// Get returns a member. One that an open mapping may have is found, and Unknown.
func (d *Dict) Get(key Key) (Value, bool) {
	if at := d.position(key); at >= 0 {
		return d.entries[at].Value, true
	}
	value, found := d.fromSource(key)
	// A template may change a container, and must then see that one again.
	if found && (value.kind == Map || value.kind == List) {
		d.add(key, value)
	}
	return value, found
}

func (d *Dict) fromSource(key Key) (Value, bool) {
	if d.source != nil {
		if value, found := d.source.Get(key); found {
			return value, true
		}
	}
	if d.isOpen {
		return unknownMember, true
	}
	return Value{}, false
}

var unknownMember = NewUnknown("unknown").Perhaps()

// Set adds or replaces a member.
func (d *Dict) Set(key Key, value Value) {
	if at := d.position(key); at >= 0 {
		d.entries[at].Value = value
		return
	}
	d.add(key, value)
}

func (d *Dict) add(key Key, value Value) {
	d.entries = append(d.entries, Entry{key, value})
	if d.index != nil {
		d.index[key] = len(d.entries)
	} else {
		d.reindex()
	}
}

func (d *Dict) reindex() {
	d.index = nil
	if len(d.entries) <= maxUnindexed {
		return
	}
	d.index = make(map[Key]int, len(d.entries))
	for i := range d.entries {
		d.index[d.entries[i].Key] = i + 1
	}
}

func (d *Dict) remove(key Key) {
	d.Entries()
	if at := d.position(key); at >= 0 {
		d.entries = slices.Delete(slices.Clone(d.entries), at, at+1)
		d.reindex()
	}
}

// Keys lists the members without reading their values.
func (d *Dict) Keys() (keys []Key, isOpen bool) {
	if d.source != nil {
		keys, isOpen = d.source.Keys()
	}
	return union(keys, mapped(d.entries, func(e Entry) Key { return e.Key })), isOpen || d.isOpen
}

func union(keys, more []Key) []Key {
	if len(keys) == 0 {
		return more
	}
	isKnown := func(key Key) bool { return slices.Contains(keys, key) }
	if len(more) > maxUnindexed {
		known := make(map[Key]bool, len(keys))
		for _, key := range keys {
			known[key] = true
		}
		isKnown = func(key Key) bool { return known[key] }
	}
	all := slices.Clip(keys)
	for _, key := range more {
		if !isKnown(key) {
			all = append(all, key)
		}
	}
	return all
}

// HasKeys reports whether any member is known.
func (d *Dict) HasKeys() bool { return len(d.entries) > 0 || d.source != nil && d.source.HasKeys() }

// Entries returns the known members in order. The caller must not change the slice.
func (d *Dict) Entries() []Entry {
	if d.source == nil {
		return d.entries
	}
	keys, isOpen := d.Keys()
	entries := make([]Entry, len(keys))
	for i, key := range keys {
		entries[i].Key = key
		if at := d.position(key); at >= 0 {
			entries[i].Value = d.entries[at].Value
		} else {
			entries[i].Value, _ = d.source.Get(key)
		}
	}
	// In a survey, the source still has every other key.
	if slices.Contains(keys, Name(AnyName)) {
		return entries
	}
	d.entries, d.source, d.sources, d.isOpen = entries, nil, 0, isOpen
	d.reindex()
	return entries
}

// Printed returns the entries, and a placeholder for the other members of an open mapping.
func (d *Dict) Printed() []Entry {
	entries := d.Entries()
	if d.isOpen {
		return append(slices.Clip(entries), Entry{Key{Unknown, unknownMember.text}, unknownMember})
	}
	return entries
}

// thawing is the source of a copy of a mapping that no longer changes.
type thawing struct{ *Dict }

func (t thawing) Get(key Key) (Value, bool) { return t.fresh(key) }

// fresh returns a copy of a member of a mapping that no longer changes.
func (d *Dict) fresh(key Key) (Value, bool) {
	if at := d.position(key); at >= 0 {
		return d.entries[at].Value.Thawed(), true
	}
	return d.fromSource(key)
}
