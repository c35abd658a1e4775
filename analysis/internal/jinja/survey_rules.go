package jinja

import (
	"slices"
	"strings"
)

// This file has what the evaluator does otherwise in a survey.

// run goes on after a statement that fails.
func (s *Survey) run(body []statement, in *scope) flow {
	r := s.render
	for _, next := range body {
		r.at = next.place()
		r.Spend(1)
		r.inDoubt(func() {
			r.doubts--
			next.run(r, in)
		})
	}
	return goesOn
}

// once does some work, unless that is under way already.
func (s *Survey) once(what any, work func()) {
	if s.running[what] {
		return
	}
	if s.running == nil {
		s.running = map[any]bool{}
	}
	s.running[what] = true
	defer delete(s.running, what)
	work()
}

// include runs each template that a name may stand for.
func (s *Survey) include(name Value, in *scope) {
	names := name.Items()
	if names == nil {
		names = []Value{name}
	}
	for _, name := range names {
		pattern := s.render.Text(name)
		templates := []*Template{s.render.environment.Load(pattern, s.render.template)}
		if strings.Contains(pattern, AnyName) {
			templates = s.Matching(pattern)
		}
		if len(templates) == 0 {
			s.render.write(unknownMember.text)
		}
		for _, template := range slices.DeleteFunc(templates, func(t *Template) bool { return t == nil || t.Err != nil }) {
			s.once(template, func() { s.render.runTemplate(template, &scope{parent: in}) })
		}
	}
}

// defined makes the best of a value that may not be there.
func (s *Survey) defined(v Value) Value {
	if v.kind == Undefined {
		return NewUnknown("undefined")
	}
	return v.Guess()
}

// key takes all that is not known for any name.
func (s *Survey) key(v Value) Key {
	if v.kind > String || strings.Contains(v.text, AnyName) {
		return Name(AnyName)
	}
	return Key{v.kind, v.String()}
}

// item is owner[key].
func (s *Survey) item(owner, key Value) Value {
	name := s.key(key)
	switch {
	case owner.IsSequence() && name.Kind == Int && key.Int() >= 0 && key.Int() < len(owner.Items()):
		return owner.Items()[key.Int()]
	case owner.IsSequence():
		return s.AnyOf(owner.Items()...)
	case owner.kind != Map:
		return NewUnknown("item")
	case name == Name(AnyName) && owner.Origin() == nil:
		return s.AnyOf(mapped(owner.Dict().Entries(), func(e Entry) Value { return e.Value })...)
	}
	if member, found := owner.Dict().Get(name); found {
		return member
	}
	member, _ := owner.Dict().Get(Name(AnyName))
	return member
}

// open is for defaults that something unknown is merged into, which may add keys at any depth.
func (s *Survey) open(d *Dict) {
	if d.origin != nil {
		return
	}
	s.render.enter()
	s.render.Spend(1)
	for _, entry := range d.Entries() {
		if member := entry.Value.Guess(); member.kind == Map {
			s.once(member.Dict(), func() { s.open(member.Dict()) })
		}
	}
	d.Open()
	s.render.leave()
}

// iterate gives the member for any name in place of that name, since the value may as well be a list.
func (s *Survey) iterate(d *Dict) []Value {
	return mapped(d.Printed(), func(e Entry) Value {
		if e.Key == Name(AnyName) {
			return e.Value
		}
		return d.keyValue(e.Key)
	})
}

// AnyOf returns a value through which each of several is read.
func (s *Survey) AnyOf(values ...Value) Value {
	if len(values) == 0 {
		return NewUnknown("nothing")
	}
	result := values[0].Guess()
	for _, next := range values[1:] {
		result = s.either(result, next.Guess())
	}
	return result
}

func (s *Survey) either(a, b Value) Value {
	s.render.Spend(1)
	switch {
	case a.kind == Map && b.kind == Map:
		return s.eitherMapping(a, b)
	case a.IsSequence() && b.IsSequence() && a.ref != b.ref:
		s.render.Spend(len(a.Items()) + len(b.Items()))
		return NewList(slices.Concat(a.Items(), b.Items()))
	case b.kind == Map:
		s.Pass(a)
		return b
	case a.kind == Map:
		s.Pass(b)
		return a
	case a.kind <= String && b.kind <= String && a.String() != b.String():
		return NewString(AnyName)
	case a.kind <= String || a.kind >= Undefined:
		return b
	}
	return a
}

func (s *Survey) eitherMapping(a, b Value) Value {
	switch {
	case a.ref == b.ref || !b.Dict().HasKeys():
		return a
	case !a.Dict().HasKeys():
		return b
	}
	origin := a.Origin()
	if origin == nil {
		origin = b.Origin()
	}
	return (&Dict{source: &both{s, a.Dict(), b.Dict()}, origin: origin}).Value()
}

// both is the source of a mapping that is one of two.
type both struct {
	survey     *Survey
	one, other *Dict
}

func (b *both) Get(key Key) (Value, bool) {
	var found []Value
	for _, d := range []*Dict{b.one, b.other} {
		if member, isThere := d.Get(key); isThere {
			found = append(found, member)
		}
	}
	return b.survey.AnyOf(found...), found != nil
}

func (b *both) Keys() ([]Key, bool) { return (&layers{b.survey.render, b.one, b.other, nil}).Keys() }

func (*both) HasKeys() bool { return true }

// OrDefault returns a value that a template has a default for.
func (s *Survey) OrDefault(v, fallback Value) Value {
	if use := s.useOf(v); use != nil {
		use.IsOptional = true
		if !s.render.isSecret {
			use.addDefault(fallback)
		}
	}
	if fallback.kind <= String || fallback.kind == Undefined {
		return v
	}
	return s.AnyOf(v, fallback)
}

func (s *Survey) noteCompared(operator string, a, b Value) {
	if operator == "in" && b.kind == Map {
		s.OrDefault(s.item(b, a), Value{})
		return
	}
	if a.kind != Map {
		a, b = b, a
	}
	use := s.useOf(a)
	for _, other := range append([]Value{b}, b.Items()...) {
		if use != nil && other.kind == String && other.text != "" && !strings.Contains(other.text, AnyName) && strings.ContainsAny(operator, "=i") {
			s.addCompared(use, other.text)
		}
	}
}

// Pass takes some values to be read whole.
func (s *Survey) Pass(values ...Value) {
	for _, v := range values {
		v = v.Guess()
		s.render.enter()
		s.render.Spend(1)
		s.Pass(v.Items()...)
		if v.kind == Map {
			s.once(v.Dict(), func() { s.passMapping(v.Dict()) })
		}
		s.render.leave()
	}
}

func (s *Survey) passMapping(d *Dict) {
	use := s.useOf(d.Value())
	if use != nil {
		use.IsWhole = true
	}
	if from, isBoth := d.source.(*both); isBoth {
		s.Pass(from.one.Value(), from.other.Value())
		return
	}
	if use != nil {
		return
	}
	s.Pass(mapped(d.Entries(), func(e Entry) Value { return e.Value })...)
}

// apply returns false for a filter, test or method that is left to the evaluator.
func (s *Survey) apply(name string, c Call, subject Value) (Value, bool) {
	subject = s.defined(subject)
	switch name {
	case "default", "d":
		return s.OrDefault(subject, c.Optional(0, "default_value", Value{})), true
	case "get", "pop", "setdefault":
		if subject.kind == Map && len(c.Args) > 0 {
			return s.OrDefault(s.item(subject, c.Args[0]), c.Optional(1, "", Value{})), true
		}
	case "defined", "undefined":
		s.OrDefault(subject, Value{})
		return NewUnknown(name), true
	case "update":
		if other := c.Optional(0, "", Value{}).Guess(); subject.kind == Map && other.Origin() != nil && other.kind == Map {
			c.merge(subject.Dict(), c.Copy(other).Dict())
			return Value{}, true
		}
	case "length", "count":
		return NewUnknown(name), true
	case "dictsort":
		if subject.kind == Map {
			return NewList(subject.Dict().pairs()), true
		}
	case "sort", "reverse", "unique", "list", "sequence", "copy", "select", "reject":
		return subject, true
	}
	// What text and lists can do, a value of the host's can too.
	if kind, isMethod := kindWithMethod(name); isMethod && kind != Map && s.useOf(subject) != nil {
		return subject, true
	}
	return Value{}, false
}

// passOn is for a call that is not followed.
func (c Call) passOn(subject ...Value) {
	if c.Survey != nil {
		c.Survey.Pass(slices.Concat(subject, c.Args, c.named)...)
	}
}

func (m *macro) runBody(c Call, outer *scope) {
	switch run := func() { c.run(m.body, m.bind(c, outer)) }; {
	case c.Survey == nil:
		run()
	case c.Survey.running[m]:
		c.passOn()
	default:
		c.Survey.once(m, run)
	}
}

func (s *Survey) addCompared(use *Use, text string) {
	if !s.render.isSecret {
		use.addCompared(text)
	}
}
