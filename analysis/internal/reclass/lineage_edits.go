package reclass

import (
	"cmp"
	"slices"
)

// An edit seldom changes which classes a class lists. A lineage then keeps the list of its walk, and notes the new version.

type classEdit struct{ walked, current *Entity }

// mostEdits keeps the look-up of a class quick. Past it, the classes are walked again.
const mostEdits = 8

func (l *lineage) current(walked *Entity) *Entity {
	for _, edit := range l.edits {
		if edit.walked == walked {
			return edit.current
		}
	}
	return walked
}

// classAt returns the class at a position of the merge order.
func (l *lineage) classAt(position int) *Entity { return l.current(l.order[position].Class) }

// includes returns the merge order with the current version of each class.
func (l *lineage) includes() []Include {
	if l.edits == nil {
		return l.order
	}
	includes := slices.Clone(l.order)
	for i, include := range includes {
		includes[i].Class, includes[i].From = l.current(include.Class), l.current(include.From)
	}
	return includes
}

// withEdits returns the lineage with the new versions of its classes, or nil if a walk might go another way now.
func (l *lineage) withEdits(edited map[*Entity]*Entity) *lineage {
	if l == nil || edited == nil || l.personal || len(l.problems) > 0 || l.awaitsClasses || len(l.edits) >= mostEdits {
		return nil
	}
	revised := &lineage{
		order: l.order, mapped: l.mapped, absent: slices.Clone(l.absent), absentKeys: l.absentKeys, sought: l.sought, partial: l.partial,
		expansions: l.expansions,
		footprint:  includeBytes * (len(l.order) + len(l.absent)),
	}
	for i := range l.order {
		walked, before := l.order[i].Class, l.classAt(i)
		after := cmp.Or(edited[before], before)
		if after != before && !after.isWalkedLike(before) {
			return nil
		}
		if after != walked {
			revised.edits = append(revised.edits, classEdit{walked, after})
		}
	}
	for i, include := range l.absent {
		revised.absent[i].From = cmp.Or(edited[include.From], include.From)
	}
	revised.mergeClasses(l)
	return revised
}

func (e *Entity) isWalkedLike(earlier *Entity) bool {
	hasSameName := func(a, b ClassEntry) bool { return a.Name == b.Name && !a.IsComputed() }
	return len(e.Problems) == 0 && e.partial == earlier.partial && slices.EqualFunc(e.Classes, earlier.Classes, hasSameName)
}
