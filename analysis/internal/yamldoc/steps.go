package yamldoc

import (
	"cmp"
	"iter"
	"sort"
	"sync"
)

// A Step is one level of the way from the root to an element. Key is nil for the root and for a list item.
type Step struct{ Key, Value *Element }

// stepCount returns the number of entries or items that are written in an element.
func (n *Element) stepCount() int {
	if n.Kind == Map {
		return int(n.count) / 2
	}
	return int(n.count)
}

func (n *Element) step(i int) Step {
	if n.Kind == Map {
		return Step{&n.Children()[2*i], &n.Children()[2*i+1]}
	}
	return Step{Value: &n.Children()[i]}
}

func (s Step) start() int { return cmp.Or(s.Key, s.Value).FullSpan().Start }
func (s Step) end() int   { return int(max(cmp.Or(s.Key, s.Value).end, s.Value.end)) }

// Walk calls visit for n and every value written below it, with the steps that lead there, the last being the
// value itself. It does not follow aliases. The steps are only valid during the call.
func (n *Element) Walk(visit func(steps []Step)) {
	if n != nil {
		room := stepRoom.Get().(*[16]Step)
		walk(append(room[:0], Step{Value: n}), visit)
		clear(room[:])
		stepRoom.Put(room)
	}
}

var stepRoom = sync.Pool{New: func() any { return new([16]Step) }}

func walk(steps []Step, visit func([]Step)) {
	visit(steps)
	n := steps[len(steps)-1].Value
	for i := range n.stepCount() {
		walk(append(steps, n.step(i)), visit)
	}
}

// Between yields the entries or items of n that touch the text from start to end.
func (n *Element) Between(start, end int) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		first := sort.Search(n.stepCount(), func(i int) bool { return n.step(i).end() >= start })
		for i := first; i < n.stepCount() && n.step(i).start() <= end; i++ {
			if !yield(n.step(i)) {
				return
			}
		}
	}
}

// StepsTo returns the way from n to the innermost entry or item that a cursor at offset touches.
func (n *Element) StepsTo(offset int) []Step {
	if n == nil {
		return nil
	}
	steps := []Step{{Value: n}}
	for depth := 0; depth < len(steps); depth++ {
		for step := range steps[depth].Value.Between(offset, offset) {
			steps = append(steps, step)
			break
		}
	}
	return steps
}

// ItemBefore returns the item of a list that stands before the given one, or nil.
func (n *Element) ItemBefore(item *Element) *Element {
	items := n.Children()
	at := sort.Search(len(items), func(i int) bool { return items[i].start >= item.start })
	if at == 0 {
		return nil
	}
	return &items[at-1]
}
