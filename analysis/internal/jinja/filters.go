package jinja

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// filters holds Jinja's own. One that is in no table gives an Unknown.
var filters map[string]Filter

var (
	letters    = regexp.MustCompile(`\pL+`)
	titleWord  = regexp.MustCompile(`[^-\s({\[<]+`)
	htmlEscape = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&#34;", "'", "&#39;")
	jsonInHTML = strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`, "'", `\u0027`)
	decimal    = regexp.MustCompile(`^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?$`)
)

func builtinFilters() map[string]Filter {
	asText := Filter{func(c Call, v Value) Value { return NewText(c.Text(v)) }, UnknownValues}
	return map[string]Filter{
		"default": {orDefault, AnyValues}, "d": {orDefault, AnyValues},
		"string": asText, "safe": asText,
		"lower": onText(strings.ToLower), "upper": onText(strings.ToUpper), "capitalize": onText(capitalize),
		"escape": onText(htmlEscape.Replace), "e": onText(htmlEscape.Replace),
		"title":   onText(func(text string) string { return titleWord.ReplaceAllStringFunc(text, capitalize) }),
		"trim":    {Apply: func(c Call, v Value) Value { return stripping(strings.TrimFunc).Apply(c, NewString(c.Text(v))) }},
		"replace": {Apply: func(c Call, v Value) Value { return replace(c, c.Text(v)) }},
		"indent":  {indent, UnknownValues},
		"format":  {format, UnknownValues},
		"tojson": {Apply: func(c Call, v Value) Value {
			return NewText(jsonInHTML.Replace(c.JSON(v, true, c.Optional(0, "indent", Value{})).text))
		}},
		"int": {Apply: toInt}, "float": {Apply: toFloat}, "round": {Apply: round}, "abs": {Apply: absolute},
		"length": {Apply: length}, "count": {Apply: length},
		"list":  {Apply: func(c Call, v Value) Value { return NewList(slices.Clone(c.Iterate(v))) }},
		"first": {Apply: func(c Call, v Value) Value { return c.item(NewList(c.Iterate(v)), NewInt(0)) }},
		"last":  {Apply: func(c Call, v Value) Value { return c.item(NewList(c.Iterate(v)), NewInt(-1)) }},
		"join": {Apply: func(c Call, v Value) Value {
			return c.join(attributes(c, v, 1), c.Text(c.Optional(0, "d", NewString(""))))
		}},
		"reverse": {Apply: reverse}, "sum": {Apply: sum}, "unique": {Apply: unique}, "map": {Apply: mapItems},
		"sort": {Apply: func(c Call, v Value) Value { return c.sortBy(c.Iterate(v), c.Flag(0, "reverse"), sortKey(c, 1)) }},
		"min":  extreme(false), "max": extreme(true),
		"dictsort": {Apply: dictsort},
		"select":   selecting(yes, false), "reject": selecting(no, false),
		"selectattr": selecting(yes, true), "rejectattr": selecting(no, true),
	}
}

func orDefault(c Call, v Value) Value {
	fallback := c.Optional(0, "default_value", NewString(""))
	replacesFalse := c.Flag(1, "boolean")
	switch {
	case v.kind == Undefined && v.owner == Map:
		return fallback.StandingIn(v.origin.Child(v.text))
	case v.kind == Undefined || replacesFalse && v.truth() == no:
		return fallback
	case v.mayBeAbsent || replacesFalse && v.truth() == maybe:
		return v.blurred()
	}
	return v
}

func indent(c Call, v Value) Value {
	if v.kind != String && v.kind != Unknown {
		return c.Mismatch(String.String(), v)
	}
	margin := c.Optional(0, "width", Value{})
	if margin.kind != String {
		margin = c.repeat(NewString(" "), c.integer(0, "width", 4))
	}
	c.SpendText(len(v.text) + strings.Count(v.text, "\n")*(len(margin.text)+1))
	indentsFirst, indentsBlank := c.Flag(1, "first") || c.Flag(1, "indentfirst"), c.Flag(2, "blank")
	lines := strings.Split(v.text, "\n")
	for i, line := range lines {
		if i == 0 && indentsFirst || i > 0 && (line != "" || indentsBlank) {
			lines[i] = margin.text + line
		}
	}
	return NewText(strings.Join(lines, "\n"))
}

func format(c Call, v Value) Value {
	if v.kind == Unknown {
		return v.blurred()
	}
	if len(c.names) > 0 {
		return c.percentFormat(c.Text(v), c.namedArguments().Value())
	}
	return c.percentFormat(c.Text(v), newTuple(c.Args...))
}

func toFloat(c Call, v Value) Value {
	if v.isNumber() {
		return NewFloat(v.float())
	}
	if text := strings.TrimSpace(v.text); decimal.MatchString(text) {
		return Scalar(Float, text)
	}
	return c.Optional(0, "default", NewFloat(0))
}

func toInt(c Call, v Value) Value {
	text := strings.TrimSpace(v.text)
	if whole, err := strconv.ParseInt(text, c.integer(1, "base", 10), 64); err == nil {
		return NewInt(whole)
	}
	if decimal.MatchString(text) {
		v = Scalar(Float, text)
	}
	switch {
	case !v.isNumber():
		return c.Optional(0, "default", NewInt(0))
	case v.kind == Float && math.Abs(v.float()) >= maxExact:
		return NewUnknown("large.number")
	}
	return NewInt(v.whole())
}

func round(c Call, v Value) Value {
	if !v.isNumber() {
		return c.Mismatch(aNumber, v)
	}
	digits := min(c.integer(0, "precision", 0), 20)
	scale := math.Pow10(digits)
	switch method := c.Optional(1, "method", Value{}).text; {
	case method == "ceil":
		return NewFloat(math.Ceil(v.float()*scale) / scale)
	case method == "floor":
		return NewFloat(math.Floor(v.float()*scale) / scale)
	case digits < 0:
		return NewUnknown("round")
	case v.kind != Float:
		return NewInt(v.number)
	}
	return Scalar(Float, strconv.FormatFloat(v.float(), 'f', digits, 64))
}

func absolute(c Call, v Value) Value {
	if !v.isNumber() {
		return c.Mismatch(aNumber, v)
	}
	return c.calculate("*", v, NewInt(int(math.Copysign(1, v.float()))))
}

func length(c Call, v Value) Value {
	if v.kind == String {
		return NewInt(utf8.RuneCountInString(v.text))
	}
	items := c.Iterate(v)
	if hasDoubtfulItem(items) {
		return firstUnknown(items...)
	}
	return NewInt(len(items))
}

func reverse(c Call, v Value) Value {
	items := slices.Clone(c.Iterate(v))
	slices.Reverse(items)
	if v.kind == String {
		return c.join(items, "")
	}
	return NewList(items)
}

// attributes returns the items of a value or, if the call names an attribute, that of each.
func attributes(c Call, v Value, position int) []Value {
	name := c.Optional(position, "attribute", Value{})
	if name.kind == None {
		return c.Iterate(v)
	}
	return mapped(c.Iterate(v), func(item Value) Value { return c.dotted(item, name) })
}

func sum(c Call, v Value) Value {
	total := c.Optional(1, "start", NewInt(0))
	for _, item := range attributes(c, v, 0) {
		total = c.calculate("+", total, item)
	}
	return total
}

// sortKey reads the arguments case_sensitive and attribute, which start at a position.
func sortKey(c Call, position int) func(Value) Value {
	name := c.Optional(position+1, "attribute", Value{})
	return func(item Value) Value {
		if name.kind != None {
			item = c.dotted(item, name)
		}
		return foldCase(item, c.Flag(position, "case_sensitive"))
	}
}

func foldCase(v Value, keepsCase bool) Value {
	if v.kind == String && !keepsCase {
		return NewString(strings.ToLower(v.text))
	}
	return v
}

// sortBy puts the items that may not be there at the end.
func (r *Render) sortBy(items []Value, isReversed bool, keyOf func(Value) Value) Value {
	type keyed struct{ key, item Value }
	pairs := mapped(items, func(item Value) keyed { return keyed{keyOf(item), item} })
	isKnown := true
	slices.SortStableFunc(pairs, func(a, b keyed) int {
		if a.item.mayBeAbsent || b.item.mayBeAbsent {
			return NewBool(a.item.mayBeAbsent).Int() - NewBool(b.item.mayBeAbsent).Int()
		}
		if isReversed {
			a, b = b, a
		}
		order, isOrdered := r.order(r.Defined(a.key), r.Defined(b.key))
		isKnown = isKnown && isOrdered
		return order
	})
	if !isKnown {
		return firstUnknown(items...)
	}
	return NewList(mapped(pairs, func(pair keyed) Value { return pair.item }))
}

func extreme(isGreatest bool) Filter {
	return Filter{Apply: func(c Call, v Value) Value {
		return c.item(c.sortBy(c.Iterate(v), isGreatest, sortKey(c, 0)), NewInt(0))
	}}
}

func dictsort(c Call, v Value) Value {
	if v.kind != Map {
		return c.Mismatch(Map.String(), v)
	}
	part := NewInt(0)
	if c.Optional(1, "by", Value{}).text == "value" {
		part = NewInt(1)
	}
	return c.sortBy(v.Dict().pairs(), c.Flag(2, "reverse"), func(pair Value) Value {
		return foldCase(c.item(pair, part), c.Flag(0, "case_sensitive"))
	})
}

func unique(c Call, v Value) Value {
	keyOf, seen := sortKey(c, 0), NewList(nil)
	return NewList(c.keep(c.Iterate(v), func(item Value) answer {
		key := keyOf(item)
		isNew := c.contains(seen, key).negated()
		c.extend(seen, key)
		return isNew
	}))
}

// passedOn returns the call without its first few arguments.
func (c Call) passedOn(count int) Call {
	c.Args = c.Args[count:]
	return c
}

func mapItems(c Call, v Value) Value {
	if v.IsFalse() {
		return NewList(nil)
	}
	if len(c.Args) == 0 {
		fallback := c.Optional(0, "default", Value{})
		return NewList(mapped(attributes(c, v, 0), func(item Value) Value {
			if item.kind == Undefined && fallback.kind != None {
				return fallback
			}
			return item
		}))
	}
	filter := c.filterNamed(c.Args[0].text, false)
	return NewList(mapped(c.Iterate(v), func(item Value) Value {
		if item.mayBeAbsent {
			return item.blurred().Perhaps()
		}
		return c.passedOn(1).apply(filter, item)
	}))
}

func selecting(wanted answer, isByAttribute bool) Filter {
	return Filter{Apply: func(c Call, v Value) Value {
		if v.IsFalse() {
			return NewList(nil)
		}
		return NewList(c.keep(c.Iterate(v), func(item Value) answer {
			rest := c
			if isByAttribute {
				item = c.dotted(item, c.Arg(0, ""))
				rest = c.passedOn(1)
			}
			if len(rest.Args) > 0 {
				item = rest.passedOn(1).apply(c.filterNamed(rest.Args[0].text, true), item)
			}
			if wanted == no {
				return c.test(item).negated()
			}
			return c.test(item)
		}))
	}}
}
