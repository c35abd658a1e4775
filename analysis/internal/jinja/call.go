package jinja

import (
	"maps"
	"slices"

	"k8s-pillar-ls/internal/suggest"
)

// A Func is a function that templates can call.
type Func func(Call) Value

// A Call holds the arguments of a function, filter or method. Its slices must not be kept.
type Call struct {
	*Render
	// Args are the arguments without a name. A filter's or method's subject is not among them.
	Args []Value

	names []string
	named []Value
}

// Optional returns the argument that has a position or a name, or else a default.
func (c Call) Optional(position int, name string, otherwise Value) Value {
	if position < len(c.Args) {
		return c.Args[position]
	}
	if at := slices.Index(c.names, name); at >= 0 {
		return c.named[at]
	}
	return otherwise
}

// Arg returns an argument that must be given.
func (c Call) Arg(position int, name string) Value {
	if position >= len(c.Args) && !slices.Contains(c.names, name) {
		return c.Stop("a call lacks an argument")
	}
	return c.Optional(position, name, Value{})
}

// Flag reports whether an optional argument is true.
func (c Call) Flag(position int, name string) bool {
	return c.Optional(position, name, Value{}).truth() == yes
}

func (c Call) integer(position int, name string, otherwise int) int {
	value := c.Optional(position, name, NewInt(otherwise))
	if value.kind != Int && value.kind != Bool {
		c.Stop("an argument is %s, not an integer", value.kind)
	}
	return max(min(value.Int(), MaxText+1), -MaxText)
}

func (c Call) namedArguments() *Dict {
	d := new(Dict)
	for i, name := range c.names {
		d.Set(Name(name), c.named[i])
	}
	return d
}

// A Filter is a filter, a test or a method.
type Filter struct {
	Apply func(c Call, subject Value) Value
	Takes Tolerance
}

// A Tolerance says which subjects and arguments a filter is called with.
type Tolerance uint8

// The tolerances.
const (
	// KnownValues makes the result unknown if the subject or an argument is.
	KnownValues Tolerance = iota
	// UnknownValues still keeps undefined values away.
	UnknownValues
	AnyValues
)

func (c Call) apply(filter Filter, subject Value) Value {
	if filter.Takes == AnyValues {
		return filter.Apply(c, subject)
	}
	subject = c.Defined(subject)
	c.noteReadAsText(subject)
	c.Spend(1 + len(subject.text)/bytesPerStep)
	unknown := subject
	for _, arguments := range [][]Value{c.Args, c.named} {
		for i := range arguments {
			arguments[i] = c.Defined(arguments[i])
			if arguments[i].kind == Unknown {
				unknown = arguments[i]
			}
		}
	}
	if unknown.kind == Unknown && filter.Takes == KnownValues {
		c.passOn(subject)
		return unknown.blurred()
	}
	return filter.Apply(c, subject).madeFrom(subject).madeFrom(c.Args...)
}

type arguments struct {
	// values holds those without a name, and then one for each of names.
	values              []expression
	names               []string
	spread, spreadNamed expression
}

// push evaluates the arguments onto the render's stack, which the caller cuts back.
func (a *arguments) push(r *Render, s *scope) Call {
	r.Spend(1)
	start := len(r.stack)
	for _, e := range a.values {
		value := e.evaluate(r, s)
		r.stack = append(r.stack, value)
	}
	values := slices.Clip(r.stack[start:])
	unnamed := len(values) - len(a.names)
	c := Call{r, values[:unnamed:unnamed], slices.Clip(a.names), values[unnamed:]}
	if a.spread != nil {
		c.Args = append(c.Args, r.Iterate(a.spread.evaluate(r, s))...)
	}
	if a.spreadNamed != nil {
		more := r.Defined(a.spreadNamed.evaluate(r, s))
		if more.kind != Map {
			r.Stop("the arguments after ** are %s", more.kind)
		}
		for _, entry := range more.Dict().Entries() {
			c.names, c.named = append(c.names, entry.Key.Text), append(c.named, entry.Value)
		}
	}
	return c
}

func (r *Render) pop(height int) { r.stack = r.stack[:height] }

type call struct {
	callee expression
	arguments
}

func (c *call) evaluate(r *Render, s *scope) Value {
	defer r.pop(len(r.stack))
	access, isAttribute := c.callee.(*attribute)
	if !isAttribute {
		callee := c.callee.evaluate(r, s)
		return c.push(r, s).invoke(callee)
	}
	owner := r.Defined(access.owner.evaluate(r, s))
	if _, isMethod := kindWithMethod(access.name); isMethod && r.Survey != nil {
		if result, isDone := r.Survey.apply(access.name, c.push(r, s), owner); isDone {
			return result
		}
	}
	if method, isMethod := methodOf(owner.kind, access.name); isMethod {
		return c.push(r, s).apply(method, owner)
	}
	callee := r.attribute(owner, access.name)
	if needed, isMethod := kindWithMethod(access.name); isMethod && callee.kind == Undefined {
		callee = r.Mismatch(needed.String(), owner)
	}
	return c.push(r, s).invoke(callee)
}

func (c Call) invoke(callee Value) Value {
	if callee.kind == Undefined && callee.owner == Map {
		return c.Stop("a mapping has no method %s", callee.text)
	}
	callee = c.Defined(callee)
	switch callee.kind {
	case Unknown:
		c.passOn()
		return callee.blurred()
	case Function:
		return callee.ref.(Func)(c)
	}
	return c.Stop("%s cannot be called", callee.kind)
}

type filterCall struct {
	isTest  bool
	name    string
	subject expression
	arguments
}

func (f *filterCall) evaluate(r *Render, s *scope) Value {
	defer r.pop(len(r.stack))
	subject := f.subject.evaluate(r, s)
	c := f.push(r, s)
	if r.Survey != nil {
		if result, isDone := r.Survey.apply(f.name, c, subject); isDone {
			return result
		}
	}
	return c.apply(r.filterNamed(f.name, f.isTest), subject)
}

func (r *Render) filterNamed(name string, isTest bool) Filter {
	own, hosts := filters, r.environment.Filters
	if isTest {
		own, hosts = tests, r.environment.Tests
	}
	if filter, found := own[name]; found {
		return filter
	}
	if filter, found := hosts[name]; found {
		return filter
	}
	return Filter{func(c Call, subject Value) Value {
		if r.environment.RefusesSlips {
			r.refuseSlip(name, own)
		}
		c.passOn(subject)
		return NewUnknown(name)
	}, AnyValues}
}

// refuseSlip ends the render at a name that is one slip from one of Jinja's own, since a host would not choose that.
func (r *Render) refuseSlip(name string, known map[string]Filter) {
	const shortest = 5
	for _, meant := range slices.Sorted(maps.Keys(known)) {
		if len(meant) >= shortest && suggest.IsOneSlip(name, meant) {
			r.Fail("there is no " + name + "; did you mean " + meant + "?")
		}
	}
}

type parameter struct {
	name     string
	fallback expression
}

type macro struct {
	site
	parameters []parameter
	body       []statement
	// takesMore is set if the body may use varargs or kwargs.
	takesMore bool
}

func (m *macro) evaluate(r *Render, s *scope) Value {
	template := r.template
	return NewFunction(func(c Call) Value {
		caller := r.template
		r.template = template
		r.enter()
		text := r.capture(false, func() { m.runBody(c, s) })
		r.leave()
		r.template = caller
		return text
	})
}

func (m *macro) bind(c Call, outer *scope) *scope {
	s := &scope{parent: outer}
	surplus := c.namedArguments()
	if caller, found := surplus.Get(Name("caller")); found {
		s.own.Set(Name("caller"), caller)
		surplus.remove(Name("caller"))
	}
	for i, p := range m.parameters {
		value := c.Optional(i, p.name, Value{kind: Undefined, text: p.name})
		if i >= len(c.Args) && !slices.Contains(c.names, p.name) && p.fallback != nil {
			value = p.fallback.evaluate(c.Render, s)
		}
		s.own.Set(Name(p.name), value)
		c.trace(p.name, value)
		surplus.remove(Name(p.name))
	}
	rest := c.Args[min(len(m.parameters), len(c.Args)):]
	if m.takesMore {
		s.own.Set(Name("varargs"), newTuple(slices.Clone(rest)...))
		s.own.Set(Name("kwargs"), surplus.Value())
	} else if len(rest) > 0 || surplus.HasKeys() {
		c.Stop("a macro is given an argument that it does not take")
	}
	return s
}

var globalFunctions map[string]Value

// The tables are filled here, since what they hold leads back to them.
func init() {
	globalFunctions = map[string]Value{
		"range":     NewFunction(func(c Call) Value { return c.apply(Filter{Apply: numbers}, Value{}) }),
		"dict":      NewFunction(func(c Call) Value { return dictOf(c).Value() }),
		"namespace": NewFunction(func(c Call) Value { return Value{kind: Object, ref: &namespace{*dictOf(c)}} }),
	}
	filters, tests, methods = builtinFilters(), builtinTests(), builtinMethods()
}

func dictOf(c Call) *Dict {
	d := new(Dict)
	updateDict(c, d.Value())
	return d
}

func numbers(c Call, _ Value) Value {
	for _, bound := range c.Args {
		if bound.kind != Int && bound.kind != Bool {
			return c.Mismatch(Int.String(), bound)
		}
	}
	start, stop, step := 0, c.Arg(0, "").Int(), c.integer(2, "", 1)
	if len(c.Args) > 1 {
		start, stop = stop, c.Args[1].Int()
	}
	var items []Value
	for i := start; step > 0 && i < stop || step < 0 && i > stop; i += step {
		c.Spend(4)
		items = append(items, NewInt(i))
	}
	return NewList(items)
}
