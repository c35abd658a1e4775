package jinja

import (
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
)

type statement interface {
	place() *source.Span
	run(r *Render, s *scope) flow
}

// A site is where a statement's first tag is written.
type site struct{ span source.Span }

func (s *site) place() *source.Span { return &s.span }

// A flow says how the loop around a statement goes on.
type flow uint8

const (
	goesOn flow = iota
	continues
	breaks
	// mayJump leaves the rest of the loop in doubt.
	mayJump
)

func (r *Render) run(body []statement, s *scope) flow {
	if r.Survey != nil {
		return r.Survey.run(body, s)
	}
	for i, next := range body {
		r.at = next.place()
		r.Spend(1)
		switch jump := next.run(r, s); jump {
		case goesOn:
		case mayJump:
			r.enter()
			r.runEither(unknownMember, body[i+1:], nil, s)
			r.leave()
			return mayJump
		default:
			return jump
		}
	}
	return goesOn
}

type textStatement struct {
	site
	text string
}

func (t *textStatement) run(r *Render, _ *scope) flow {
	if !r.tracesAll || r.out.isDiscarded {
		r.write(t.text)
		return goesOn
	}
	// A line break may be shorter in the output than in the file.
	file, start := t.span.File, t.span.Start
	for line := range strings.Lines(t.text) {
		written := file.Span(start, start+len(strings.TrimSuffix(line, "\n")))
		r.writeMarked(line, []Mark{{End: len(line), Tag: &written}})
		start = file.Line(file.LineOf(start) + 1).Start
	}
	return goesOn
}

type printStatement struct {
	site
	value expression
}

func (p *printStatement) run(r *Render, s *scope) flow {
	r.print(p.value.evaluate(r, s))
	return goesOn
}

type doStatement struct {
	site
	value expression
}

func (d *doStatement) run(r *Render, s *scope) flow {
	d.value.evaluate(r, s)
	return goesOn
}

type jumpStatement struct {
	site
	jump flow
}

func (j *jumpStatement) run(*Render, *scope) flow { return j.jump }

type ifStatement struct {
	site
	condition       expression
	then, otherwise []statement
}

func (i *ifStatement) run(r *Render, s *scope) flow {
	condition := r.Defined(i.condition.evaluate(r, s))
	switch r.test(condition) {
	case yes:
		return r.run(i.then, s)
	case no:
		return r.run(i.otherwise, s)
	}
	return r.runEither(condition, i.then, i.otherwise, s)
}

type setStatement struct {
	site
	target, value expression
}

func (a *setStatement) run(r *Render, s *scope) flow {
	r.assign(a.target, a.value.evaluate(r, s), s)
	return goesOn
}

func (r *Render) assign(target expression, value Value, s *scope) {
	switch target := target.(type) {
	case *variable:
		r.bind(s, target.name, value)
	case *attribute:
		space, isNamespace := target.owner.evaluate(r, s).ref.(*namespace)
		if !isNamespace {
			r.Stop("only a namespace has attributes that can be set")
		}
		r.put(&space.Dict, Name(target.name), value)
	case *sequence:
		for i, part := range r.unpack(value, len(target.items)) {
			r.assign(target.items[i], part, s)
		}
	}
}

func (r *Render) unpack(value Value, count int) []Value {
	parts := r.Iterate(value)
	if len(parts) == count && !hasDoubtfulItem(parts) {
		return parts
	}
	rest := value.blurred()
	if !hasDoubtfulItem(parts) {
		rest = r.Mismatch("a list of another length", value)
	}
	return mapped(make([]Value, count), func(Value) Value { return rest })
}

type withStatement struct {
	site
	targets, values []expression
	body            []statement
}

func (w *withStatement) run(r *Render, s *scope) flow {
	inner := &scope{parent: s}
	for i, target := range w.targets {
		r.assign(target, w.values[i].evaluate(r, s), inner)
	}
	return r.run(w.body, inner)
}

type includeStatement struct {
	site
	name                       expression
	ignoresMissing, hasContext bool
}

func (i *includeStatement) run(r *Render, s *scope) flow {
	if r.Survey != nil {
		r.Survey.include(r.Defined(i.name.evaluate(r, s)), scopeBelow(s, i.hasContext))
		return goesOn
	}
	name := r.Defined(i.name.evaluate(r, s))
	if name.kind == Unknown {
		r.hasGaps, r.unknownNames = true, append(r.unknownNames, name.text)
		r.openBranch("include", name)
		r.write(endMarker)
		return goesOn
	}
	template, inner := r.load(name, i.ignoresMissing), scopeBelow(s, i.hasContext)
	if template != nil && !r.includeAlone(template, inner) {
		r.runTemplate(template, inner)
	}
	return goesOn
}

func scopeBelow(s *scope, hasContext bool) *scope {
	if hasContext {
		return &scope{parent: s}
	}
	return new(scope)
}

// load returns the first template there is of one name or a list of them.
func (r *Render) load(names Value, ignoresMissing bool) *Template {
	candidates := names.Items()
	if !names.IsSequence() {
		candidates = []Value{names}
	}
	for _, name := range candidates {
		// Looking for a file is dear.
		r.Spend(100)
		if template := r.environment.Load(r.Text(name), r.template); template != nil {
			return template
		}
	}
	if ignoresMissing {
		return nil
	}
	err := &Error{Span: *r.at, Message: "a template that this one names is not at hand"}
	if names.kind == String {
		err.Lacks = names.text
	}
	panic(err)
}

// importing is the expression that runs another template for its variables.
type importing struct {
	name                  expression
	hasContext, wantsText bool
}

type module struct {
	variables *scope
	text      Value
	hasText   bool
}

func (m *module) attribute(name string) (Value, bool) {
	if strings.HasPrefix(name, "_") {
		return Value{}, false
	}
	return m.variables.own.Get(Name(name))
}

func (i *importing) evaluate(r *Render, s *scope) Value {
	name := r.Defined(i.name.evaluate(r, s))
	if name.kind == Unknown {
		r.unknownNames = append(r.unknownNames, name.text)
		return name.blurred()
	}
	template := r.load(name, false)
	if known, isKnown := r.modules[template]; isKnown && !i.hasContext && (known.ref.(*module).hasText || !i.wantsText) {
		return known
	}
	imported := &module{variables: scopeBelow(s, i.hasContext), hasText: i.wantsText}
	imported.text = r.capture(!i.wantsText, func() { r.runTemplate(template, imported.variables) })
	value := Value{kind: Object, ref: imported}
	if !i.hasContext && r.doubts == 0 {
		if r.modules == nil {
			r.modules = map[*Template]Value{}
		}
		r.modules[template] = value
	}
	return value
}

type fromStatement struct {
	site
	module         importing
	names, aliases []string
}

func (f *fromStatement) run(r *Render, s *scope) flow {
	imported := f.module.evaluate(r, s)
	for i, name := range f.names {
		r.bind(s, f.aliases[i], r.attribute(imported, name))
	}
	return goesOn
}
