package reclass

import (
	"iter"
	"unsafe"
)

// A resultTable maps pending terms to their values. It is asked at every reference of every node, so it does
// without the builtin map's generality. The zero table is empty.
type resultTable struct {
	// slots is open-addressed, and at most half full.
	slots []resultSlot
	count int
}

type resultSlot struct{ pending, value *term }

func newResultTable(room int) resultTable {
	return resultTable{slots: make([]resultSlot, tableSize(room+room/3+1))}
}

// slotOf goes by the term's address, which stays the same on Go's heap.
func (r *resultTable) slotOf(t *term) *resultSlot {
	const goldenRatio = 0x9E3779B97F4A7C15
	mask := uint64(len(r.slots) - 1)
	for at := uint64(uintptr(unsafe.Pointer(t))) * goldenRatio >> 32; ; at++ {
		if slot := &r.slots[at&mask]; slot.pending == t || slot.pending == nil {
			return slot
		}
	}
}

func (r *resultTable) get(t *term) *term {
	if r.count == 0 {
		return nil
	}
	return r.slotOf(t).value
}

func (r *resultTable) set(t, value *term) {
	if 2*r.count >= len(r.slots) {
		larger := newResultTable(2*r.count + 4)
		for pending, known := range r.all() {
			larger.set(pending, known)
		}
		*r = larger
	}
	slot := r.slotOf(t)
	slot.value = value
	if slot.pending == nil {
		slot.pending = t
		r.count++
	}
}

func (r *resultTable) all() iter.Seq2[*term, *term] {
	return func(yield func(pending, value *term) bool) {
		for _, slot := range r.slots {
			if slot.pending != nil && !yield(slot.pending, slot.value) {
				return
			}
		}
	}
}

// emptied returns the table for use again, unless it has more than the given slots to clear.
func (r *resultTable) emptied(mostSlots int) resultTable {
	if len(r.slots) > mostSlots {
		return resultTable{}
	}
	if r.count > 0 {
		clear(r.slots)
	}
	return resultTable{slots: r.slots}
}
