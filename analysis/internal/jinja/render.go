package jinja

import (
	"fmt"
	"slices"
	"sync"

	"k8s-pillar-ls/analysis/internal/source"
)

// Limits on one render, far above what any real template needs.
const (
	MaxSteps = 2_000_000
	// MaxDepth counts includes, macro calls and the levels of a value.
	MaxDepth = 100
	// MaxText is the size in bytes of the output, and of any one text.
	MaxText = 8 << 20

	// bytesPerStep is how much text counts as one step.
	bytesPerStep = 32
)

// An Environment is what the host gives to every template.
type Environment struct {
	// Load returns the template that another one names, or nil.
	Load func(name string, from *Template) *Template
	// Filters and Tests add to Jinja's own.
	Filters, Tests map[string]Filter
	// RefusesSlips makes a misspelt filter or test an error. Any other that is not listed gives an Unknown.
	RefusesSlips bool
}

// A Request says what to render.
type Request struct {
	Template *Template
	// Globals are seen by every template, and Variables not by one that is imported without context.
	Globals, Variables *Dict
	WantsText          bool
	// TracesAll gives each line of the template's own text a mark too, whose tag is that text, and keeps the variables.
	TracesAll bool
	// RenderAlone, if set, returns what a template comes to without variables, or nil.
	RenderAlone func(*Template) *Result
	// Survey, if set, makes the render one. Its Data must stand for the host's.
	Survey *Survey
	// Host is for the host's own functions and filters.
	Host any
}

// A Result is what a render came to.
type Result struct {
	// Text is empty unless it was wanted. It has placeholders for what is unknown.
	Text  string
	Marks []Mark
	// Faults are in the order in which they were met.
	Faults []Fault
	// Err is set if the render has stopped early.
	Err *Error
	// Origins leads from the shape of each mapping that was turned into text back to its origin.
	Origins map[Shape]*Path
	// IsSecret is set if a file that is secret as a whole has had a part in it.
	IsSecret bool
	// HasGaps is set if the text lacks a branch that could not be run, or an included template whose name is unknown.
	HasGaps bool
	// Variables holds each value that a variable, or a key of a written mapping, has had, if all is traced.
	Variables []Variable
	// UnknownNames holds, with their placeholders, those of the templates that could not be loaded for that reason.
	UnknownNames []string

	steps     int
	freeNames []string
}

// A Mark is a part of a text that an expression has printed.
type Mark struct {
	Start, End int
	// Origin is nil for a value that is not known to come from the host's data.
	Origin *Path
	// Tag is where it was printed.
	Tag *source.Span
}

// A Render is the state of one template's evaluation, with all that it includes.
type Render struct {
	// Host and Survey are the request's.
	Host   any
	Survey *Survey

	environment *Environment
	globals     *Dict
	renderAlone func(*Template) *Result
	// freeNames holds the names that were looked for beyond the variables.
	freeNames []string
	template  *Template
	// modules holds the templates that were imported without context.
	modules map[*Template]Value
	// at is the tag that is being run.
	at           *source.Span
	out          output
	steps, depth int
	// stack holds the arguments of the calls that are under way.
	stack []Value
	// isFolding is set while the parser builds a constant.
	isFolding bool
	// isSecret is set once a secret file has been run.
	isSecret           bool
	tracesAll, hasGaps bool
	variables          []Variable
	unknownNames       []string

	doubt
	faults  []Fault
	origins map[Shape]*Path
	// readAsText holds the origins of the texts that look false and are printed or compared.
	readAsText []*Path
}

type output struct {
	text        []byte
	marks       []Mark
	isDiscarded bool
}

var spareOutputs = sync.Pool{New: func() any { return new(output) }}

func newOutput(isDiscarded bool) output {
	if isDiscarded {
		return output{isDiscarded: true}
	}
	return *spareOutputs.Get().(*output)
}

func (o output) release() {
	if !o.isDiscarded {
		spareOutputs.Put(&output{text: o.text[:0], marks: o.marks[:0]})
	}
}

// Render evaluates a template.
func (e *Environment) Render(request Request) *Result {
	r := &Render{Host: request.Host, environment: e, globals: request.Globals, renderAlone: request.RenderAlone, tracesAll: request.TracesAll}
	if request.Survey != nil {
		r.Survey, request.Survey.render = request.Survey, r
	}
	start := request.Template.File.Span(0, 0)
	r.at = &start
	if r.tracesAll {
		for _, given := range request.Variables.Entries() {
			r.trace(given.Key.Text, given.Value)
		}
	}
	r.out = newOutput(!request.WantsText)
	defer func() { r.out.release() }()
	err := r.attempt(func() {
		r.runTemplate(request.Template, &scope{given: request.Variables})
		r.settleVariables()
	})
	result := &Result{Faults: slices.DeleteFunc(r.faults, r.isMeantAsText), Err: err, Origins: r.origins, steps: r.steps, freeNames: r.freeNames}
	result.IsSecret, result.HasGaps = r.isSecret, r.hasGaps
	result.Variables, result.UnknownNames = r.variables, r.unknownNames
	if err == nil {
		result.Text, result.Marks = string(r.out.text), slices.Clone(r.out.marks)
	}
	return result
}

// attempt returns the error with which some work stops, if it does.
func (r *Render) attempt(work func()) (err *Error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

// Stop ends the render, for a reason that is the template's own or a gap in this package. It does not return.
func (r *Render) Stop(format string, args ...any) Value {
	panic(&Error{Span: *r.at, Message: fmt.Sprintf(format, args...)})
}

// Fail is Stop for an error that is known to be no gap in this package or the host.
func (r *Render) Fail(message string) Value {
	panic(&Error{Span: *r.at, Message: message, IsCertain: true})
}

// Spend counts work towards MaxSteps.
func (r *Render) Spend(steps int) {
	r.steps += steps
	if r.steps > MaxSteps && !r.isFolding {
		r.Stop("the template takes more than %d steps", MaxSteps)
	}
}

// SpendText counts the making of a text of some size.
func (r *Render) SpendText(size int) {
	r.limitText(size)
	r.Spend(size / bytesPerStep)
}

func (r *Render) limitText(size int) {
	if size > MaxText {
		r.Stop("the template makes more than %d MiB of text", MaxText>>20)
	}
}

func (r *Render) enter() {
	r.depth++
	if r.depth > MaxDepth {
		r.Stop("templates, macros or values are nested more than %d deep", MaxDepth)
	}
}

func (r *Render) leave() { r.depth-- }

func (r *Render) runTemplate(template *Template, s *scope) {
	if template.Err != nil {
		err := *template.Err
		err.NamedAt = *r.at
		panic(&err)
	}
	outer, at := r.template, r.at
	r.template = template
	r.isSecret = r.isSecret || template.File.IsSecret
	s.own.Reserve(template.variables)
	r.enter()
	r.run(template.body, s)
	r.leave()
	r.template, r.at = outer, at
}

func (r *Render) write(text string) {
	if r.out.isDiscarded {
		return
	}
	r.limitText(len(r.out.text) + len(text))
	r.Spend(len(text) / bytesPerStep)
	r.out.text = append(r.out.text, text...)
}

func (r *Render) print(v Value) {
	v = r.Defined(v)
	r.noteReadAsText(v)
	if r.out.isDiscarded {
		return
	}
	text := r.Text(v)
	marks, isCaptured := v.ref.([]Mark)
	if !isCaptured {
		marks = []Mark{{0, len(text), v.Origin(), r.at}}
	}
	r.writeMarked(text, marks)
}

func (r *Render) writeMarked(text string, marks []Mark) {
	start := len(r.out.text)
	r.write(text)
	r.Spend(len(marks))
	for _, mark := range marks {
		r.out.marks = append(r.out.marks, Mark{start + mark.Start, start + mark.End, mark.Origin, mark.Tag})
	}
}

// capture returns the text that some work prints.
func (r *Render) capture(isDiscarded bool, work func()) Value {
	outer, at := r.out, r.at
	r.out = newOutput(isDiscarded)
	work()
	text := NewText(string(r.out.text))
	text.ref = slices.Clone(r.out.marks)
	r.out.release()
	r.out, r.at = outer, at
	return text
}

// Marks returns the printed parts of a text that is the output of a macro, a block or an import.
func (v Value) Marks() []Mark {
	if imported, isModule := v.ref.(*module); isModule {
		v = imported.text
	}
	marks, _ := v.ref.([]Mark)
	return marks
}

// A scope holds the variables of a template, a macro call or one turn of a loop.
type scope struct {
	parent *scope
	own    Dict
	// given holds the host's variables.
	given *Dict
}

func (s *scope) lookUp(name string) (Value, bool) {
	key := Name(name)
	for ; s != nil; s = s.parent {
		if at := s.own.position(key); at >= 0 {
			return s.own.entries[at].Value, true
		}
		if s.given != nil {
			if value, found := s.given.Get(key); found {
				return value, true
			}
		}
	}
	return Value{}, false
}

func (r *Render) lookUp(name string, s *scope) (Value, bool) {
	if value, found := s.lookUp(name); found {
		return value, true
	}
	r.noteFree(name)
	if value, found := r.globals.Get(Name(name)); found {
		return value, true
	}
	value, found := globalFunctions[name]
	return value, found
}

func (r *Render) bind(s *scope, name string, value Value) {
	if r.doubts > 0 {
		r.journalBinding(s, name)
	}
	s.own.Set(Name(name), value)
	r.trace(name, value)
}
