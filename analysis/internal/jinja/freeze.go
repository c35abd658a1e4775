package jinja

import "hash/maphash"

// A Digest is equal for frozen values that are equal and have the same origins.
type Digest uint64

var digestSeed = maphash.MakeSeed()

// Freeze returns a copy of a value that has been read in full and will not change, for other renders to thaw.
// It shares what was thawed and has not been touched since.
func (r *Render) Freeze(v Value) Value {
	v = r.Defined(v)
	r.Spend(1)
	switch v.kind {
	case Map:
		return r.freezeDict(v.Dict()).Value()
	case List, Tuple:
		r.enter()
		v.kind, v.ref = List, &list{mapped(v.Items(), r.Freeze)}
		r.leave()
	case Function, Object:
		return NewUnknown("object")
	default:
		v.ref = nil
	}
	return v
}

func (r *Render) freezeDict(d *Dict) *Dict {
	if frozen := d.untouched(); frozen != nil && frozen.digest != 0 {
		if frozen.origin == d.origin {
			return frozen
		}
		moved := *frozen
		moved.origin = d.origin
		return &moved
	}
	r.enter()
	entries := mapped(d.Entries(), func(e Entry) Entry { return Entry{e.Key, r.Freeze(e.Value)} })
	r.leave()
	frozen := &Dict{entries: entries, origin: d.origin, isOpen: d.isOpen}
	frozen.reindex()
	frozen.Seal()
	return frozen
}

// untouched returns the mapping that d is a copy of, if d cannot differ from that yet, and else nil.
func (d *Dict) untouched() *Dict {
	copied, isCopy := d.source.(thawing)
	if !isCopy || len(d.entries) > 0 || d.isOpen {
		return nil
	}
	return copied.Dict
}

// Seal ends the making of a mapping that will not change. The mappings in it must be sealed.
func (d *Dict) Seal() {
	sum := combine(1, Digest(NewBool(d.isOpen).number))
	for i := range d.entries {
		entry := &d.entries[i]
		sum = combine(combine(sum, digestOf(entry.Key.Text)+Digest(entry.Key.Kind)), entry.Value.Digest())
	}
	d.digest = sum
}

// Digest is for a value that is frozen.
func (v Value) Digest() Digest {
	sum := Digest(v.kind)<<2 | Digest(NewBool(v.mayBeAbsent).number)<<1 | Digest(NewBool(v.isDerived).number)
	for path := v.Origin(); path != nil; path = path.Parent {
		sum = combine(sum, digestOf(path.Name))
	}
	if v.kind == Map {
		return combine(sum, v.Dict().digest)
	}
	for _, item := range v.Items() {
		sum = combine(sum, item.Digest())
	}
	return combine(combine(sum, Digest(v.number)), digestOf(v.text))
}

func digestOf(text string) Digest { return Digest(maphash.String(digestSeed, text)) }

func combine(a, b Digest) Digest { return Digest(maphash.Comparable(digestSeed, [2]Digest{a, b})) }
