package jinja

import "slices"

// tests holds what may follow "is".
var tests map[string]Filter

// KindTest returns the test for some kinds of value.
func KindTest(kinds ...Kind) Filter {
	return Filter{Takes: AnyValues, Apply: func(_ Call, v Value) Value {
		if v.kind == Unknown {
			return v.blurred()
		}
		return NewBool(slices.Contains(kinds, v.kind))
	}}
}

func definedTest(wanted bool) Filter {
	return Filter{Takes: AnyValues, Apply: func(_ Call, v Value) Value {
		if v.mayBeAbsent {
			return v.blurred()
		}
		return NewBool(v.kind != Undefined == wanted)
	}}
}

func remainderTest(remainder int, divisor func(Call) Value) Filter {
	return Filter{Apply: func(c Call, v Value) Value {
		return c.compare("==", c.calculate("%", v, divisor(c)), NewInt(remainder))
	}}
}

func identityTest(other func(Call) Value) Filter {
	return Filter{Takes: AnyValues, Apply: func(c Call, a Value) Value {
		switch b := other(c); {
		case a.kind == Unknown || b.kind == Unknown || a.kind == b.kind && a.kind > Int:
			return firstUnknown(a, b)
		default:
			return NewBool(a.kind == b.kind && a.number == b.number)
		}
	}}
}

func builtinTests() map[string]Filter {
	always := func(v Value) func(Call) Value { return func(Call) Value { return v } }
	argument := func(c Call) Value { return c.Arg(0, "") }
	hasItems := KindTest(String, List, Tuple, Map)
	all := map[string]Filter{
		"defined": definedTest(true), "undefined": definedTest(false),
		"none": KindTest(None), "boolean": KindTest(Bool), "integer": KindTest(Int), "float": KindTest(Float),
		"number": KindTest(Bool, Int, Float), "string": KindTest(String), "mapping": KindTest(Map),
		"sequence": hasItems, "iterable": {Apply: hasItems.Apply},
		"even": remainderTest(0, always(NewInt(2))), "odd": remainderTest(1, always(NewInt(2))), "divisibleby": remainderTest(0, argument),
		"sameas": identityTest(argument), "true": identityTest(always(NewBool(true))), "false": identityTest(always(NewBool(false))),
	}
	for operator, names := range map[string][]string{
		"==": {"eq", "equalto"}, "!=": {"ne"}, "<": {"lt", "lessthan"}, "<=": {"le"}, ">": {"gt", "greaterthan"}, ">=": {"ge"}, "in": nil,
	} {
		for _, name := range append(names, operator) {
			all[name] = Filter{func(c Call, v Value) Value { return c.compare(operator, v, argument(c)) }, AnyValues}
		}
	}
	return all
}
