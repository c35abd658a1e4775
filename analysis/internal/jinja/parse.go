package jinja

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
)

// A Template is a parsed file. It is immutable, and may be rendered by several goroutines at once.
type Template struct {
	// Name is what other templates call it.
	Name string
	File *source.File
	// Err says why the file is no template.
	Err *Error

	body []statement
	// variables is about how many the template sets.
	variables int
}

// An Error is why a template cannot be parsed or rendered, where the host's data is not to blame.
type Error struct {
	Span    source.Span
	Message string
	// UnsetName is set for the use of a variable that nothing has set.
	UnsetName string
	// IsCertain is set where the host knows that the real thing fails too.
	IsCertain bool
	// NamedAt is set for a template that cannot be parsed. It is the tag that names that one, or else its start.
	NamedAt source.Span
	// Lacks is the name of the template that is not at hand, if that is the error.
	Lacks string
}

func (e Error) Error() string { return e.Message }

// Compare orders errors by place.
func (e Error) Compare(other Error) int {
	return cmp.Or(e.Span.Compare(other.Span), strings.Compare(e.Message, other.Message))
}

// maxNesting bounds the depth of tags and expressions, and with that the stack.
const maxNesting = 200

type parser struct {
	lexer
	file    *source.File
	token   token
	nesting int
	// tagStart is where the tag that is being read starts.
	tagStart int
	loops    int
}

// Parse reads a template. It always returns one; what is wrong is in its Err.
func Parse(name string, file *source.File) (template *Template) {
	template = &Template{Name: name, File: file}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case syntaxError:
			template.Err = &Error{Span: file.Span(cause.offset, cause.offset), Message: cause.message}
		default:
			panic(cause)
		}
	}()
	p := &parser{text: file.Text, file: file}
	p.advance()
	template.body, _ = p.body()
	for _, s := range template.body {
		if _, isSet := s.(*setStatement); isSet {
			template.variables++
		}
	}
	return template
}

func (p *parser) advance() token {
	current := p.token
	p.token = p.next()
	return current
}

func (p *parser) peek() token {
	ahead := p.lexer
	return ahead.next()
}

func (p *parser) failf(format string, args ...any) {
	panic(syntaxError{p.token.start, fmt.Sprintf(format, args...)})
}

func (t token) is(word string) bool {
	return t.text == word && (t.kind == nameToken || t.kind == operatorToken)
}

func (p *parser) accept(word string) bool {
	if !p.token.is(word) {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(word string) {
	if !p.accept(word) {
		p.failf("expected %s", word)
	}
}

func (p *parser) name() string {
	if p.token.kind != nameToken {
		p.failf("expected a name")
	}
	return p.advance().text
}

func (p *parser) descend() {
	p.nesting++
	if p.nesting > maxNesting {
		p.failf("the template is nested more than %d deep", maxNesting)
	}
}

// closeTag returns the place of the tag that ends here.
func (p *parser) closeTag() site {
	if p.token.kind != tagClose {
		p.failf("expected the end of the tag")
	}
	return site{p.file.Span(p.tagStart, p.advance().end)}
}

// closeHeader ends a tag that has a body. As in Python, a colon may stand there.
func (p *parser) closeHeader() site {
	p.accept(":")
	return p.closeTag()
}

// body reads up to and including the name of one of some tags, which it returns. Without any it reads to the end.
func (p *parser) body(enders ...string) (body []statement, ender string) {
	p.descend()
	defer func() { p.nesting-- }()
	for {
		opening := p.advance()
		p.tagStart = opening.start
		switch opening.kind {
		case endOfFile:
			if len(enders) > 0 {
				p.failf("expected %s", enders[len(enders)-1])
			}
			return body, ""
		case textToken:
			body = append(body, &textStatement{site{p.file.Span(opening.start, opening.end)}, opening.text})
		case printOpen:
			value := p.tuple(p.expression)
			body = append(body, &printStatement{p.closeTag(), value})
		default:
			tag := p.name()
			if slices.Contains(enders, tag) {
				return body, tag
			}
			body = append(body, p.statement(tag))
		}
	}
}

func (p *parser) bodyUntil(ender string) []statement {
	body, _ := p.body(ender)
	p.closeTag()
	return body
}

// detachedBody reads a body from which no break leads to a loop around it.
func (p *parser) detachedBody(ender string) []statement {
	loops := p.loops
	p.loops = 0
	defer func() { p.loops = loops }()
	return p.bodyUntil(ender)
}

func (p *parser) statement(tag string) statement {
	switch tag {
	case "if":
		return p.ifStatement()
	case "for":
		return p.forStatement()
	case "set":
		return p.setStatement()
	case "do":
		value := p.tuple(p.expression)
		return &doStatement{p.closeTag(), value}
	case "break", "continue":
		if p.loops == 0 {
			p.failf("%s is outside a loop", tag)
		}
		return &jumpStatement{p.closeTag(), map[string]flow{"break": breaks, "continue": continues}[tag]}
	case "with":
		return p.withStatement()
	case "macro":
		name := p.name()
		m := p.macro(p.parameters(), "endmacro")
		return &setStatement{m.site, &variable{name}, m}
	case "call":
		return p.callStatement()
	case "filter":
		body := new(capture)
		value := p.filters(p.filter(body))
		header := p.closeHeader()
		body.body = p.detachedBody("endfilter")
		return &printStatement{header, value}
	case "block":
		p.name()
		p.accept("scoped")
		block := &withStatement{site: p.closeHeader()}
		block.body, _ = p.body("endblock")
		if p.token.kind == nameToken {
			p.advance()
		}
		p.closeTag()
		return block
	case "include":
		return p.includeStatement()
	case "from":
		return p.fromStatement()
	case "import":
		return p.importStatement("")
	}
	return p.dataStatement(tag)
}

// dataStatement reads load_FORMAT and import_FORMAT, which put a text through the host's filter load_FORMAT.
func (p *parser) dataStatement(tag string) statement {
	if format, isImport := strings.CutPrefix(tag, "import_"); isImport {
		return p.importStatement("load_" + format)
	}
	if !strings.HasPrefix(tag, "load_") {
		p.failf("the tag %s is not supported here", tag)
	}
	p.expect("as")
	target := &variable{p.name()}
	header := p.closeHeader()
	return &setStatement{header, target, &filterCall{name: tag, subject: &capture{p.detachedBody("endload")}}}
}

func (p *parser) ifStatement() statement {
	p.descend()
	defer func() { p.nesting-- }()
	s := &ifStatement{condition: p.tuple(p.or)}
	s.site = p.closeHeader()
	var ender string
	s.then, ender = p.body("elif", "else", "endif")
	switch ender {
	case "elif":
		s.otherwise = []statement{p.ifStatement()}
	case "else":
		p.closeHeader()
		s.otherwise = p.bodyUntil("endif")
	default:
		p.closeTag()
	}
	return s
}

func (p *parser) forStatement() statement {
	s := &forStatement{target: p.tuple(p.target)}
	p.expect("in")
	s.items = p.tuple(p.or)
	if p.accept("if") {
		s.condition = p.expression()
	}
	p.accept("recursive")
	s.site = p.closeHeader()
	var ender string
	p.loops++
	s.body, ender = p.body("else", "endfor")
	p.loops--
	p.closeHeader()
	if ender == "else" {
		s.otherwise = p.bodyUntil("endfor")
	}
	return s
}

// target reads what can be assigned to.
func (p *parser) target() expression {
	if p.accept("(") {
		p.descend()
		inner := p.tuple(p.target)
		p.nesting--
		p.expect(")")
		return inner
	}
	name := &variable{p.name()}
	if p.accept(".") {
		return &attribute{name, p.name()}
	}
	return name
}

func (p *parser) setStatement() statement {
	target := p.tuple(p.target)
	if p.accept("=") {
		value := p.tuple(p.expression)
		return &setStatement{p.closeTag(), target, value}
	}
	body := new(capture)
	value := p.filters(body)
	header := p.closeHeader()
	body.body = p.detachedBody("endset")
	return &setStatement{header, target, value}
}

func (p *parser) withStatement() statement {
	s := new(withStatement)
	for p.token.kind != tagClose {
		if len(s.targets) > 0 {
			p.expect(",")
		}
		s.targets = append(s.targets, p.target())
		p.expect("=")
		s.values = append(s.values, p.expression())
	}
	s.site = p.closeTag()
	s.body = p.bodyUntil("endwith")
	return s
}

func (p *parser) parameters() (parameters []parameter) {
	p.expect("(")
	p.commaSeparated(")", func() {
		next := parameter{name: p.name()}
		if p.accept("=") {
			next.fallback = p.expression()
		}
		parameters = append(parameters, next)
	})
	return parameters
}

func (p *parser) macro(parameters []parameter, ender string) *macro {
	m := &macro{site: p.closeHeader(), parameters: parameters}
	m.body = p.detachedBody(ender)
	text := p.text[m.span.End:p.token.start]
	m.takesMore = strings.Contains(text, "varargs") || strings.Contains(text, "kwargs")
	return m
}

func (p *parser) callStatement() statement {
	var parameters []parameter
	if p.token.is("(") {
		parameters = p.parameters()
	}
	called, isCall := p.expression().(*call)
	if !isCall {
		p.failf("expected a call")
	}
	caller := p.macro(parameters, "endcall")
	called.names = append(called.names, "caller")
	called.values = append(called.values, caller)
	return &printStatement{caller.site, called}
}

func (p *parser) isAtContext() bool {
	return (p.token.is("with") || p.token.is("without")) && p.peek().is("context")
}

func (p *parser) context(byDefault bool) bool {
	if !p.isAtContext() {
		return byDefault
	}
	isWith := p.advance().is("with")
	p.advance()
	return isWith
}

func (p *parser) includeStatement() statement {
	s := &includeStatement{name: p.expression()}
	if p.accept("ignore") {
		p.expect("missing")
		s.ignoresMissing = true
	}
	s.hasContext = p.context(true)
	s.site = p.closeTag()
	return s
}

func (p *parser) importStatement(filter string) statement {
	imported := &importing{name: p.expression(), wantsText: true}
	p.expect("as")
	target := &variable{p.name()}
	imported.hasContext = p.context(false)
	if filter == "" {
		return &setStatement{p.closeTag(), target, imported}
	}
	return &setStatement{p.closeTag(), target, &filterCall{name: filter, subject: imported}}
}

func (p *parser) fromStatement() statement {
	s := &fromStatement{module: importing{name: p.expression()}}
	p.expect("import")
	for !p.isAtContext() {
		name := p.name()
		alias := name
		if p.accept("as") {
			alias = p.name()
		}
		s.names, s.aliases = append(s.names, name), append(s.aliases, alias)
		if !p.accept(",") {
			break
		}
	}
	s.module.hasContext = p.context(false)
	s.site = p.closeTag()
	return s
}
