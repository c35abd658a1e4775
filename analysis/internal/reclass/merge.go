package reclass

import (
	"slices"
	"sync"
)

// Merging needs no node: plain mappings merge key by key, and whatever else meets at a key is left as a stack of
// layers for the evaluator to fold. A subtree that only one layer has is shared, not copied.

// A merger holds scratch space, used as a stack by the nested calls of one merge.
type merger struct {
	table  []int32
	groups []memberGroup
	links  []memberLink
	layers []*term
	// made is about how many bytes the merge has allocated.
	made int
	// replaces is set for the Plain engine.
	replaces bool
}

// A memberGroup chains the members that share a name, in layer order.
type memberGroup struct {
	hash        nameHash
	first, last int32
}

type memberLink struct {
	member *term
	next   int32
}

var mergers = sync.Pool{New: func() any { return new(merger) }}

// mergeMaps merges mappings, oldest first, whatever marks they carry themselves.
func mergeMaps(layers ...*term) *term {
	merged, _ := mergeAndMeasure(layers...)
	return merged
}

// mergeAndMeasure is mergeMaps, and also says about how many bytes of the result are shared with no layer.
func mergeAndMeasure(layers ...*term) (merged *term, made int) {
	return mergeAgain(layers, formerMerge{})
}

// A formerMerge is what the same layers came to before some of them were edited. The zero one knows nothing.
type formerMerge struct {
	merged *term
	edits  []layerEdit
}

// A layerEdit is one layer in two versions. Either may be nil.
type layerEdit struct{ before, after *term }

// about returns the former result for a key if no layer has changed there, and else what is known of its members.
func (f formerMerge) about(key *term) (untouched *term, below formerMerge) {
	if f.merged == nil {
		return nil, below
	}
	merged := f.merged.namesake(key)
	for _, edit := range f.edits {
		if member := (layerEdit{edit.before.namesake(key), edit.after.namesake(key)}); member.before != member.after {
			below.edits = append(below.edits, member)
		}
	}
	if below.edits == nil {
		return merged, below
	}
	if merged != nil && merged.isPlainMap() {
		below.merged = merged
	}
	return nil, below
}

// isPlainMap reports whether the term is a mapping that merges key by key.
func (t *term) isPlainMap() bool { return t.kind == Map && t.flags&marks == 0 }

// mergeAgain is mergeAndMeasure, which takes over from a former merge whatever the edits do not touch.
func mergeAgain(layers []*term, former formerMerge) (merged *term, made int) {
	m := mergers.Get().(*merger)
	defer mergers.Put(m)
	m.made = 0
	merged = m.maps(layers, former)
	return merged, m.made
}

// count accounts for a new container.
func (m *merger) count(container *term) *term {
	m.made += termBytes + pointerBytes*len(container.items)
	return container
}

func (m *merger) maps(layers []*term, former formerMerge) *term {
	total, filled := 0, layers[0]
	for _, layer := range layers {
		total += len(layer.items)
		if len(layer.items) > 0 {
			filled = layer
		}
	}
	if total == len(filled.items) && filled.flags&marks == 0 {
		return filled
	}

	// A wide first layer is taken over as it is, since a node changes few of its classes' hundreds of parameters.
	first, base := layers[0], emptyMap
	if first.more != nil && first.flags&raw == 0 {
		base, layers = first, layers[1:]
	}
	groupsBase, linksBase := len(m.groups), len(m.links)
	m.group(layers, total-len(base.items))
	groupsEnd := len(m.groups)

	merged := first.withItems(Map, nil)
	merged.items = append(make([]*term, 0, len(base.items)+groupsEnd-groupsBase), base.items...)
	merged.size, merged.more = base.size, base.more
	merged.flags |= base.flags & (dynamic | layered)
	for i := groupsBase; i < groupsEnd; i++ {
		key := m.links[m.groups[i].first].member
		at := base.position(key.hash, key.name)
		// What only one layer has is taken as it is.
		member, below := key, formerMerge{}
		if at >= 0 || m.groups[i].first != m.groups[i].last {
			member, below = former.about(key)
		}
		if member == nil {
			layersBase := len(m.layers)
			if at >= 0 {
				m.layers = append(m.layers, base.items[at])
			}
			for link := m.groups[i].first; link >= 0; link = m.links[link].next {
				m.layers = append(m.layers, m.links[link].member)
			}
			member = m.key(slices.Clip(m.layers[layersBase:]), below)
			m.layers = m.layers[:layersBase]
		}
		if at >= 0 {
			merged.items[at] = member
			merged.takeIn(member, member.bulk()-base.items[at].bulk())
		} else {
			merged.items = append(merged.items, member)
			merged.takeIn(member, member.bulk())
		}
	}
	m.groups, m.links = m.groups[:groupsBase], m.links[:linksBase]
	return m.count(merged.indexed())
}

func (m *merger) group(layers []*term, total int) {
	m.table = slices.Grow(m.table[:0], tableSize(total))[:tableSize(total)]
	clear(m.table)
	mask := uint32(len(m.table) - 1)
	for _, layer := range layers {
		for _, member := range layer.items {
			link := int32(len(m.links))
			m.links = append(m.links, memberLink{member, -1})
			for slot := uint32(member.hash) & mask; ; slot = (slot + 1) & mask {
				if m.table[slot] == 0 {
					m.groups = append(m.groups, memberGroup{member.hash, link, link})
					m.table[slot] = int32(len(m.groups))
					break
				}
				if group := &m.groups[m.table[slot]-1]; group.hash == member.hash && m.links[group.first].member.isNamed(member.hash, member.name) {
					m.links[group.last].next, group.last = link, link
					break
				}
			}
		}
	}
}

// key merges what several layers state for one key.
func (m *merger) key(layers []*term, former formerMerge) *term {
	if m.replaces {
		return m.replace(layers)
	}
	if len(layers) == 1 || plainRun(layers) == len(layers) {
		return m.run(layers, former)
	}
	stack := make([]*term, 0, len(layers))
	for len(layers) > 0 {
		count := max(plainRun(layers), 1)
		if layers[0].kind == kindStack {
			stack = append(stack, layers[0].items...)
		} else {
			stack = append(stack, m.run(layers[:count], formerMerge{}))
		}
		layers = layers[count:]
	}
	return m.count(stack[0].withItems(kindStack, stack))
}

// plainRun counts the leading layers that merge alike on every node: unmarked mappings, lists or non-null scalars.
func plainRun(layers []*term) int {
	shape := func(t *term) Kind {
		switch {
		case t.flags&marks != 0 || t.kind == Null || t.kind > Map:
			return Absent
		case t.kind.IsScalar():
			return String
		}
		return t.kind
	}
	first, count := shape(layers[0]), 0
	for first != Absent && count < len(layers) && shape(layers[count]) == first {
		count++
	}
	return count
}

func (m *merger) run(layers []*term, former formerMerge) *term {
	switch last := layers[len(layers)-1]; {
	case len(layers) == 1 || last.kind.IsScalar():
		return last
	case last.kind == Map:
		return m.maps(layers, former)
	default:
		return m.count(appendLists(layers))
	}
}

func appendLists(lists []*term) *term {
	var items []*term
	for _, list := range lists {
		items = append(items, list.items...)
	}
	return lists[len(lists)-1].withItems(List, items)
}

// normalize turns the prefixes of a mapping's keys into marks, and its keys into strings. reclass does this when it
// merges a mapping, so a mapping in a list or under a marked key stays raw until another is merged with it.
func (o *Options) normalize(t *term) *term {
	if t.kind != Map || t.flags&raw == 0 {
		return t
	}
	// Each member becomes a layer of its own, because k and ~k in one mapping are two layers of one key.
	layers := make([]*term, 0, len(t.items)+1)
	layers = append(layers, t.withItems(Map, nil))
	for _, member := range t.items {
		name, override, constant := o.SplitKey(member.name)
		if name == member.name && member.flags&marks == 0 {
			member = o.normalize(member)
		}
		if name != member.name || member.flags&typedKey != 0 {
			member = member.named(name)
		}
		if override {
			member.flags |= markOverride
		}
		if constant {
			member.flags |= markConstant
		}
		layers = append(layers, t.withItems(Map, []*term{member}))
	}
	normal := *mergeMaps(layers...)
	normal.flags |= t.flags & marks
	return &normal
}

// spend returns a mapping as a reference delivers it: each member is one value, with its marks and layers used up.
func spend(t *term) *term {
	if t.flags&layered == 0 {
		return t
	}
	members := make([]*term, len(t.items))
	stillRaw := t.flags & raw
	for i, member := range t.items {
		switch {
		case member.kind == kindStack || member.kind.isPending() && member.flags&marks != 0:
			member = member.withItems(kindLink, []*term{member})
		case member.flags&marks != 0:
			unmarked := *member
			unmarked.flags &^= marks
			member = &unmarked
		}
		members[i] = member
		if member.kind == Map {
			members[i] = spend(member)
		}
	}
	spent := t.withItems(Map, members)
	spent.flags |= stillRaw
	return spent
}
