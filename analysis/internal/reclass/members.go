package reclass

import (
	"hash/maphash"
	"math/bits"
)

// A nameHash is worked out once for each key, and leads to its place in a mapping.
type nameHash uint64

var hashSeed = maphash.MakeSeed()

func hashName(name string) nameHash { return nameHash(maphash.String(hashSeed, name)) }

func tableSize(entries int) int { return 1 << bits.Len(uint(entries+entries/2)) }

// A memberIndex finds the leading members of a mapping. A mapping that adds a few more shares it.
type memberIndex struct {
	// slots is open-addressed. The low bits of a slot hold a position plus one, and the others those of the hash.
	slots   []uint32
	covered int
}

// widestToScan is the number of members that may go without an index.
const widestToScan = 10

func (t *term) covered() int {
	if t.more == nil {
		return 0
	}
	return t.more.index.covered
}

// indexed gives a mapping a new index if it needs one.
func (t *term) indexed() *term {
	if t.kind != Map || len(t.items)-t.covered() <= widestToScan {
		return t
	}
	slots := make([]uint32, tableSize(len(t.items)))
	mask := uint32(len(slots) - 1)
	for i, item := range t.items {
		at := uint32(item.hash) & mask
		for slots[at] != 0 {
			at = (at + 1) & mask
		}
		slots[at] = uint32(item.hash)&^mask | uint32(i+1)
	}
	t.more = &termMore{index: memberIndex{slots, len(t.items)}}
	return t
}

// position returns where a mapping has the member whose key is the given string, or -1.
func (t *term) position(hash nameHash, name string) int {
	if t.more != nil {
		slots := t.more.index.slots
		mask := uint32(len(slots) - 1)
		for at := uint32(hash) & mask; slots[at] != 0; at = (at + 1) & mask {
			if i := int(slots[at]&mask) - 1; (slots[at]^uint32(hash))&^mask == 0 && t.items[i].isNamed(hash, name) {
				return i
			}
		}
	}
	for i := t.covered(); i < len(t.items); i++ {
		if t.items[i].isNamed(hash, name) {
			return i
		}
	}
	return -1
}

// member returns the item of a mapping whose key is the given string, or nil.
func (t *term) member(name string) *term { return t.hashedMember(hashName(name), name) }

// hashedMember is member for a name whose hash is at hand.
func (t *term) hashedMember(hash nameHash, name string) *term {
	if t.kind == Map {
		if at := t.position(hash, name); at >= 0 {
			return t.items[at]
		}
	}
	return nil
}

// namesake returns the member that has the key of a member of another mapping, or nil. t may be nil.
func (t *term) namesake(other *term) *term {
	if t == nil {
		return nil
	}
	return t.hashedMember(other.hash, other.name)
}

func (t *term) isNamed(hash nameHash, name string) bool {
	return t.hash == hash && t.flags&typedKey == 0 && t.name == name
}
