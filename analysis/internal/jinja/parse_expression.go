package jinja

import (
	"slices"
	"strconv"
	"strings"
)

// tuple reads one element, or several with commas between them.
func (p *parser) tuple(element func() expression) expression {
	first := element()
	if !p.token.is(",") {
		return first
	}
	items := []expression{first}
	for p.accept(",") && p.token.kind != tagClose && !p.token.is(")") && !p.token.is("in") {
		items = append(items, element())
	}
	return &sequence{Tuple, items}
}

func (p *parser) commaSeparated(closer string, element func()) {
	for !p.accept(closer) {
		element()
		if !p.token.is(closer) {
			p.expect(",")
		}
	}
}

// restoreNesting is deferred by what builds a chain, each link of which is one level to evaluate.
func (p *parser) restoreNesting(nesting int) { p.nesting = nesting }

func (p *parser) expression() expression {
	defer p.restoreNesting(p.nesting)
	p.descend()
	value := p.or()
	for p.accept("if") {
		p.descend()
		choice := &conditional{then: value, condition: p.or()}
		if p.accept("else") {
			choice.otherwise = p.expression()
		}
		value = choice
	}
	return value
}

func (p *parser) or() expression  { return p.logical("or", p.and) }
func (p *parser) and() expression { return p.logical("and", p.not) }

func (p *parser) logical(word string, operand func() expression) expression {
	defer p.restoreNesting(p.nesting)
	left := operand()
	for p.accept(word) {
		p.descend()
		left = &logical{word == "or", left, operand()}
	}
	return left
}

func (p *parser) not() expression {
	if !p.accept("not") {
		return p.comparison()
	}
	defer p.restoreNesting(p.nesting)
	p.descend()
	return &negation{p.not()}
}

var comparisons = []string{"==", "!=", "<", "<=", ">", ">=", "in"}

func (p *parser) comparison() expression {
	defer p.restoreNesting(p.nesting)
	left := p.binary(0)
	var chain expression
	for slices.ContainsFunc(comparisons, p.token.is) || p.token.is("not") && p.peek().is("in") {
		p.descend()
		isNegated := p.accept("not")
		operator := p.advance().text
		right := p.binary(0)
		var link expression = &comparison{operator, left, right}
		if isNegated {
			link = &negation{link}
		}
		if chain != nil {
			link = &logical{false, chain, link}
		}
		chain, left = link, right
	}
	if chain == nil {
		return left
	}
	return chain
}

// precedence lists the arithmetic operators, the loosest first.
var precedence = [][]string{{"+", "-"}, {"~"}, {"*", "/", "//", "%"}, {"**"}}

func (p *parser) binary(level int) expression {
	if level == len(precedence) {
		return p.filters(p.unary())
	}
	defer p.restoreNesting(p.nesting)
	left := p.binary(level + 1)
	for slices.ContainsFunc(precedence[level], p.token.is) {
		p.descend()
		operator := p.advance().text
		left = &arithmetic{operator, left, p.binary(level + 1)}
	}
	return left
}

func (p *parser) unary() expression {
	if !p.token.is("-") && !p.token.is("+") {
		return p.postfix(p.primary())
	}
	defer p.restoreNesting(p.nesting)
	p.descend()
	sign := 1
	if p.advance().is("-") {
		sign = -1
	}
	return &signed{sign, p.unary()}
}

var constants = map[string]Value{
	"true": NewBool(true), "True": NewBool(true), "false": NewBool(false), "False": NewBool(false), "none": {}, "None": {},
}

func (p *parser) primary() expression {
	switch first := p.token; {
	case first.kind == nameToken:
		p.advance()
		if value, isConstant := constants[first.text]; isConstant {
			return &constant{value}
		}
		return &variable{first.text}
	case first.kind == stringToken:
		var text strings.Builder
		for p.token.kind == stringToken {
			text.WriteString(p.advance().text)
		}
		return &constant{NewString(text.String())}
	case first.kind == numberToken:
		return p.number()
	case p.accept("("):
		if p.accept(")") {
			return &sequence{kind: Tuple}
		}
		inner := p.tuple(p.expression)
		p.expect(")")
		return inner
	case p.accept("["):
		literal := &sequence{kind: List}
		p.commaSeparated("]", func() { literal.items = append(literal.items, p.expression()) })
		return folded(literal, literal.items)
	case p.accept("{"):
		literal := new(mapping)
		p.commaSeparated("}", func() {
			literal.keys = append(literal.keys, p.expression())
			p.expect(":")
			literal.values = append(literal.values, p.expression())
		})
		if slices.ContainsFunc(literal.keys, func(key expression) bool { return !isConstant(key) || key.(*constant).value.kind > String }) {
			return literal
		}
		return folded(literal, literal.values)
	}
	p.failf("expected an expression")
	return nil
}

func isConstant(e expression) bool {
	_, is := e.(*constant)
	return is
}

// folded builds a container of constants once, since most of a formula's defaults are never read.
func folded(literal expression, parts []expression) expression {
	if slices.ContainsFunc(parts, func(part expression) bool { return !isConstant(part) }) {
		return literal
	}
	return &constant{literal.evaluate(&Render{isFolding: true}, nil)}
}

func (p *parser) number() expression {
	text := strings.ReplaceAll(p.token.text, "_", "")
	// Jinja 2.8 reads 0600 in base ten.
	base := 10
	if strings.ContainsAny(text, "xXoObB") {
		base = 0
	}
	if whole, err := strconv.ParseInt(text, base, 64); err == nil {
		p.advance()
		return &constant{NewInt(whole)}
	}
	decimal, err := strconv.ParseFloat(text, 64)
	if err != nil || !strings.ContainsAny(text, ".eE") {
		p.failf("the number is too large")
	}
	p.advance()
	return &constant{NewFloat(decimal)}
}

func (p *parser) postfix(value expression) expression {
	defer p.restoreNesting(p.nesting)
	for {
		p.descend()
		switch {
		case p.accept("."):
			if p.token.kind == numberToken {
				value = &subscript{value, p.number()}
			} else {
				value = &attribute{value, p.name()}
			}
		case p.accept("["):
			value = p.subscript(value)
			p.expect("]")
		case p.token.is("("):
			value = &call{value, p.arguments()}
		default:
			return value
		}
	}
}

func (p *parser) subscript(owner expression) expression {
	bound := func() expression {
		if p.token.is(":") || p.token.is("]") {
			return new(constant)
		}
		return p.expression()
	}
	if p.token.is("]") {
		return &subscript{owner, &sequence{kind: Tuple}}
	}
	start := p.tuple(bound)
	if !p.accept(":") {
		return &subscript{owner, start}
	}
	stop := bound()
	p.accept(":")
	return &slice{owner, [3]expression{start, stop, bound()}}
}

func (p *parser) arguments() (a arguments) {
	if !p.accept("(") {
		return a
	}
	p.commaSeparated(")", func() {
		switch {
		case p.accept("*"):
			a.spread = p.expression()
		case p.accept("**"):
			a.spreadNamed = p.expression()
		case p.token.kind == nameToken && p.peek().is("="):
			a.names = append(a.names, p.name())
			p.advance()
			a.values = append(a.values, p.expression())
		case len(a.names) > 0:
			p.failf("an argument without a name follows one with a name")
		default:
			a.values = append(a.values, p.expression())
		}
	})
	return a
}

// filters reads the filters and tests that follow a value.
func (p *parser) filters(value expression) expression {
	defer p.restoreNesting(p.nesting)
	for {
		p.descend()
		switch {
		case p.accept("|"):
			value = p.filter(value)
		case p.accept("is"):
			value = p.test(value)
		case p.token.is("("):
			value = &call{value, p.arguments()}
		default:
			return value
		}
	}
}

func (p *parser) dottedName() string {
	parts := []string{p.name()}
	for p.accept(".") {
		parts = append(parts, p.name())
	}
	return strings.Join(parts, ".")
}

func (p *parser) filter(subject expression) expression {
	return &filterCall{name: p.dottedName(), subject: subject, arguments: p.arguments()}
}

func (p *parser) test(subject expression) expression {
	isNegated := p.accept("not")
	test := &filterCall{isTest: true, name: p.dottedName(), subject: subject}
	switch next := p.token; {
	case next.is("("):
		test.arguments = p.arguments()
	case next.is("else") || next.is("or") || next.is("and"):
	case next.kind == nameToken || next.kind == stringToken || next.kind == numberToken || next.is("[") || next.is("{"):
		test.values = []expression{p.postfix(p.primary())}
	}
	if isNegated {
		return &negation{test}
	}
	return test
}
