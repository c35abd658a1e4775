package jinja

type expression interface {
	evaluate(r *Render, s *scope) Value
}

type constant struct{ value Value }

func (c *constant) evaluate(r *Render, _ *scope) Value {
	if r.isFolding {
		return c.value
	}
	r.Spend(len(c.value.Items()))
	if c.value.kind == Map || c.value.IsSequence() {
		r.trace("", c.value)
	}
	return c.value.Thawed()
}

type variable struct{ name string }

func (v *variable) evaluate(r *Render, s *scope) Value {
	r.Spend(1)
	if value, found := r.lookUp(v.name, s); found {
		return value
	}
	return Value{kind: Undefined, text: v.name}
}

type sequence struct {
	kind  Kind
	items []expression
}

func (l *sequence) evaluate(r *Render, s *scope) Value {
	r.Spend(len(l.items))
	return Value{kind: l.kind, ref: &list{mapped(l.items, func(item expression) Value { return item.evaluate(r, s) })}}
}

type mapping struct{ keys, values []expression }

func (m *mapping) evaluate(r *Render, s *scope) Value {
	r.Spend(len(m.keys))
	d := &Dict{entries: make([]Entry, 0, len(m.keys))}
	for i := range m.keys {
		key := r.Key(m.keys[i].evaluate(r, s))
		value := m.values[i].evaluate(r, s)
		if key.Kind == Unknown {
			d.Open()
		} else {
			d.Set(key, value)
			r.trace(key.Text, value)
		}
	}
	return d.Value()
}

// capture is the text of a block.
type capture struct{ body []statement }

func (c *capture) evaluate(r *Render, s *scope) Value {
	return r.capture(false, func() { r.run(c.body, &scope{parent: s}) })
}

type conditional struct{ condition, then, otherwise expression }

var nothing = &constant{Value{kind: Undefined, isLenient: true}}

func (c *conditional) evaluate(r *Render, s *scope) Value {
	otherwise := c.otherwise
	if otherwise == nil {
		otherwise = nothing
	}
	switch r.test(c.condition.evaluate(r, s)) {
	case yes:
		return c.then.evaluate(r, s)
	case no:
		return otherwise.evaluate(r, s)
	}
	return r.Either(r.evaluateInDoubt(c.then, s), r.evaluateInDoubt(otherwise, s))
}

type logical struct {
	isOr        bool
	left, right expression
}

func (l *logical) evaluate(r *Render, s *scope) Value {
	decisive := answerOf(l.isOr)
	left := l.left.evaluate(r, s)
	switch r.test(left) {
	case decisive:
		return left
	case maybe:
		if r.Survey != nil {
			return r.Survey.AnyOf(left, r.evaluateInDoubt(l.right, s))
		}
		result := firstUnknown(left)
		// Whichever side it is, it is then as true as the right one.
		if right := r.evaluateInDoubt(l.right, s); right.kind != Undefined && right.truth() == decisive {
			result.number = int64(decisive)
		}
		return result
	}
	return l.right.evaluate(r, s)
}

type negation struct{ operand expression }

func (n *negation) evaluate(r *Render, s *scope) Value {
	operand := n.operand.evaluate(r, s)
	return r.test(operand).negated().value(operand)
}

type comparison struct {
	operator    string
	left, right expression
}

func (c *comparison) evaluate(r *Render, s *scope) Value {
	return r.compare(c.operator, c.left.evaluate(r, s), c.right.evaluate(r, s))
}

type arithmetic struct {
	operator    string
	left, right expression
}

func (a *arithmetic) evaluate(r *Render, s *scope) Value {
	left, right := a.left.evaluate(r, s), a.right.evaluate(r, s)
	return r.calculate(a.operator, left, right).madeFrom(left, right)
}

type signed struct {
	sign    int
	operand expression
}

func (n *signed) evaluate(r *Render, s *scope) Value {
	operand := r.Defined(n.operand.evaluate(r, s))
	if !operand.isNumber() && operand.kind != Unknown {
		return r.Mismatch(aNumber, operand)
	}
	return r.calculate("*", operand, NewInt(n.sign)).madeFrom(operand)
}

type attribute struct {
	owner expression
	name  string
}

func (a *attribute) evaluate(r *Render, s *scope) Value {
	return r.attribute(a.owner.evaluate(r, s), a.name)
}

type subscript struct{ owner, key expression }

func (i *subscript) evaluate(r *Render, s *scope) Value {
	return r.item(i.owner.evaluate(r, s), i.key.evaluate(r, s))
}

type slice struct {
	owner expression
	// bounds holds the start, the stop and the step.
	bounds [3]expression
}

func (l *slice) evaluate(r *Render, s *scope) Value {
	owner := r.Defined(l.owner.evaluate(r, s))
	return r.slice(owner, mapped(l.bounds[:], func(bound expression) Value { return r.Defined(bound.evaluate(r, s)) })).madeFrom(owner)
}
