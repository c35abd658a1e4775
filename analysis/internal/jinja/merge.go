package jinja

// Copy returns a value that shares no container with v. What has not been read yet is not read for it.
func (r *Render) Copy(v Value) Value {
	switch v.kind {
	case Map:
		r.enter()
		copied := *v.Dict()
		copied.entries = mapped(copied.entries, func(e Entry) Entry { return Entry{e.Key, r.Copy(e.Value)} })
		copied.reindex()
		v.ref = &copied
		r.leave()
	case List, Tuple:
		r.enter()
		v.ref = &list{mapped(v.Items(), r.Copy)}
		r.leave()
	}
	r.Spend(1)
	return v
}

// Merge lays a copy of a mapping or an Unknown over another mapping, in place. Mappings merge, and all else is replaced.
// The work is done for a member only when that is read.
func (r *Render) Merge(into *Dict, over Value) {
	switch {
	case over.kind == Unknown && r.Survey != nil:
		r.Survey.open(into)
	case over.kind == Unknown:
		r.unsettle(into, true)
	case r.doubts > 0 && r.Survey == nil:
		r.mergeInDoubt(into, r.Copy(over).Dict())
	default:
		r.merge(into, r.Copy(over).Dict())
	}
}

// unsettle lays an Unknown over a mapping, which may replace any member. A deep one merges with the mappings below.
func (r *Render) unsettle(d *Dict, isDeep bool) {
	r.enter()
	for _, entry := range d.Entries() {
		r.Spend(1)
		if isDeep && entry.Value.kind == Map {
			r.unsettle(entry.Value.Dict(), isDeep)
		} else {
			d.Set(entry.Key, r.Either(entry.Value, unknownMember.Present()))
		}
	}
	d.Open()
	r.leave()
}

func (r *Render) mergeInDoubt(into, upper *Dict) {
	r.enter()
	for _, entry := range upper.Printed() {
		if member, _ := into.Get(entry.Key); member.kind == Map && entry.Value.kind == Map {
			r.mergeInDoubt(member.Dict(), entry.Value.Dict())
		} else {
			r.put(into, entry.Key, entry.Value)
		}
	}
	r.leave()
}

// merge needs an upper mapping that will not change.
func (r *Render) merge(into, upper *Dict) {
	r.enter()
	lower := *into
	*into = Dict{origin: upper.origin}
	if into.origin == nil {
		into.origin = lower.origin
	}
	into.source = &layers{r, &lower, upper, into.origin}
	// The template may hold on to the containers that it has read.
	for _, entry := range lower.entries {
		if entry.Value.kind == Map || entry.Value.kind == List {
			over, isCovered := upper.fresh(entry.Key)
			into.add(entry.Key, r.cover(entry.Value, over, isCovered, into.origin, entry.Key))
		}
	}
	into.layOver(&lower, upper)
	r.leave()
}

// layOver takes note that the mapping's source reads two others. It keeps the chain, and so the stack, short.
func (d *Dict) layOver(one, other *Dict) {
	d.sources = max(one.sources, other.sources) + 1
	if d.sources > MaxDepth {
		d.Entries()
	}
}

// cover returns what a member comes to in a merge.
func (r *Render) cover(member, over Value, isCovered bool, parent *Path, key Key) Value {
	if r.Survey != nil && isCovered && member.kind != Map {
		return r.Survey.OrDefault(over.Thawed(), member)
	}
	switch {
	case !isCovered && member.kind == Map:
		return member.StandingIn(parent.Child(key.Text))
	case !isCovered:
		return member
	case member.kind == Map && over.kind == Map:
		r.merge(member.Dict(), over.Dict())
		return member
	case member.kind == Map && over.mayBeAbsent && r.Survey == nil:
		r.unsettle(member.Dict(), true)
		return member
	case member.kind == Map && over.mayBeAbsent:
		member.Dict().Open()
		return member
	}
	over.mayBeAbsent = over.mayBeAbsent && member.mayBeAbsent
	return over
}

// layers is the source of a merged mapping.
type layers struct {
	render       *Render
	lower, upper *Dict
	origin       *Path
}

func (l *layers) Get(key Key) (Value, bool) {
	l.render.Spend(1)
	over, isCovered := l.upper.fresh(key)
	if isCovered && over.kind != Map && !over.mayBeAbsent {
		return over, true
	}
	member, found := l.lower.fresh(key)
	if !found {
		return over, isCovered
	}
	return l.render.cover(member, over, isCovered, l.origin, key), true
}

func (l *layers) Keys() ([]Key, bool) {
	lower, isLowerOpen := l.lower.Keys()
	upper, isUpperOpen := l.upper.Keys()
	l.render.Spend(len(lower) + len(upper))
	return union(lower, upper), isLowerOpen || isUpperOpen
}

func (l *layers) HasKeys() bool {
	l.render.Spend(1)
	return l.lower.HasKeys() || l.upper.HasKeys()
}

// update sets each member of another mapping.
func (r *Render) update(into, other *Dict) {
	for _, entry := range other.Entries() {
		r.put(into, entry.Key, entry.Value)
	}
	into.isOpen = into.isOpen || other.isOpen
}

// put sets a member. On a branch that may not be taken, the member may also stay as it is.
func (r *Render) put(into *Dict, key Key, value Value) {
	r.Spend(1)
	if key.Kind == Unknown {
		into.Open()
		return
	}
	if r.doubts > 0 {
		earlier, found := into.Get(key)
		value = r.eitherOrNone(value, earlier, found)
	}
	into.Set(key, value)
}

func (r *Render) eitherOrNone(value, other Value, hasOther bool) Value {
	if !hasOther && r.Survey != nil {
		return value
	}
	if !hasOther {
		return value.Perhaps()
	}
	return r.Either(value, other)
}

// Either returns what can be told of a value that is one of two.
func (r *Render) Either(a, b Value) Value {
	if r.Survey != nil {
		return r.Survey.AnyOf(a, b)
	}
	switch {
	case a.kind == Map && b.kind == Map && a.ref == b.ref:
		return a
	case a.kind == Map && b.kind == Map:
		joined := &Dict{source: &alternatives{r, r.Copy(a).Dict(), r.Copy(b).Dict()}, origin: a.Origin()}
		joined.layOver(a.Dict(), b.Dict())
		return joined.Value()
	case a.kind == Undefined && b.kind == Undefined:
		return a
	case a.kind == Undefined || b.kind == Undefined || a.mayBeAbsent || b.mayBeAbsent:
		return unknownMember
	case a.kind == b.kind && r.equal(a, b) == yes:
		return a
	}
	return firstUnknown(a, b)
}

// firstUnknown returns what is made from some values, of which one is or holds an Unknown.
func firstUnknown(values ...Value) Value {
	for _, v := range values {
		if v.kind == Unknown {
			return v.blurred()
		}
	}
	return unknownMember.blurred()
}

// alternatives is the source of a mapping that is one of two.
type alternatives struct {
	render     *Render
	one, other *Dict
}

func (a *alternatives) Get(key Key) (Value, bool) {
	a.render.Spend(1)
	one, inOne := a.one.fresh(key)
	other, inOther := a.other.fresh(key)
	if !inOne || !inOther {
		return unknownMember, inOne || inOther
	}
	return a.render.Either(one, other), true
}

func (a *alternatives) Keys() ([]Key, bool) { return (&layers{a.render, a.one, a.other, nil}).Keys() }

func (a *alternatives) HasKeys() bool {
	a.render.Spend(1)
	return a.one.HasKeys() && a.other.HasKeys()
}
