package jinja

import (
	"math"
	"slices"
	"strings"
)

const aNumber = "a number"

func (r *Render) calculate(operator string, a, b Value) Value {
	a = r.Defined(a)
	if operator == "%" && a.kind == String {
		return r.percentFormat(a.text, b)
	}
	b = r.Defined(b)
	isText := func(v Value) bool { return v.kind == String || v.kind == Unknown }
	switch {
	case operator == "~" || operator == "+" && isText(a) && isText(b) && (a.kind == String || b.kind == String):
		return r.join([]Value{a, b}, "")
	case a.kind == Unknown || b.kind == Unknown:
		return firstUnknown(a, b)
	case a.isNumber() && b.isNumber():
		return r.calculateNumbers(operator, a, b)
	case operator == "+" && a.IsSequence() && a.kind == b.kind:
		r.Spend(len(a.Items()) + len(b.Items()))
		return Value{kind: a.kind, ref: &list{slices.Concat(a.Items(), b.Items())}}
	case operator == "*" && (b.kind == Int || b.kind == Bool) && (a.kind == String || a.IsSequence()):
		return r.repeat(a, b.Int())
	case operator == "*" && (a.kind == Int || a.kind == Bool) && (b.kind == String || b.IsSequence()):
		return r.repeat(b, a.Int())
	case operator == "+":
		return r.blameAddend(a, b)
	case a.isNumber():
		return r.Mismatch(aNumber, b)
	}
	return r.Mismatch(aNumber, a)
}

// blameAddend takes the side that is not the host's for what was meant.
func (r *Render) blameAddend(a, b Value) Value {
	canBeAdded := func(v Value) bool { return v.kind != None && v.kind <= Tuple }
	isOwn := func(v Value) bool { return v.Origin() == nil || v.isDerived }
	if !canBeAdded(a) || canBeAdded(b) && isOwn(b) {
		a, b = b, a
	}
	if a.isNumber() {
		return r.Mismatch(aNumber, b)
	}
	return r.Mismatch(a.kind.String(), b)
}

func (r *Render) repeat(v Value, count int) Value {
	count = min(max(count, 0), MaxText+1)
	if v.kind == String {
		r.SpendText(len(v.text) * count)
		return NewString(strings.Repeat(v.text, count))
	}
	r.Spend(len(v.Items()) * count)
	return Value{kind: v.kind, ref: &list{slices.Repeat(v.Items(), count)}}
}

// maxExact is the size up to which a float64 holds every integer.
const maxExact = 1 << 53

func (r *Render) calculateNumbers(operator string, a, b Value) Value {
	x, y := a.float(), b.float()
	if y == 0 && (operator[0] == '/' || operator == "%") {
		return r.Mismatch("a number other than zero", b)
	}
	var result float64
	switch operator {
	case "+":
		result = x + y
	case "-":
		result = x - y
	case "*":
		result = x * y
	case "/":
		return NewFloat(x / y)
	case "//":
		result = math.Floor(x / y)
	case "%":
		result = math.Mod(x, y)
		if result != 0 && result < 0 != (y < 0) {
			result += y
		}
		result = math.Copysign(result, y)
	default:
		result = math.Pow(x, y)
	}
	switch {
	case a.kind == Float || b.kind == Float || operator == "**" && y < 0:
		return NewFloat(result)
	case max(math.Abs(x), math.Abs(y), math.Abs(result)) >= maxExact:
		return NewUnknown("large.number")
	}
	return NewInt(int64(result))
}
