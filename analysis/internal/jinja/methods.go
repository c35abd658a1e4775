package jinja

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// methods holds Python 2's, by the kind that has them.
var methods [Unknown + 1]map[string]Filter

func methodOf(kind Kind, name string) (Filter, bool) {
	method, found := methods[kind][name]
	return method, found
}

func kindWithMethod(name string) (Kind, bool) {
	for _, kind := range []Kind{Map, String, List} {
		if _, found := methodOf(kind, name); found {
			return kind, true
		}
	}
	return None, false
}

func builtinMethods() (all [Unknown + 1]map[string]Filter) {
	all[Map], all[List], all[String] = dictMethods(), listMethods(), stringMethods()
	all[Tuple] = map[string]Filter{"index": all[List]["index"], "count": all[List]["count"]}
	// What these return is not worked out, but they must not pass for missing keys.
	for kind, names := range map[Kind]string{
		Map:    "fromkeys viewitems viewkeys viewvalues",
		String: "center decode expandtabs isalnum isalpha islower isnumeric isspace istitle isupper partition rfind rindex rpartition swapcase translate index",
		Int:    "bit_length real imag",
		Float:  "is_integer real imag",
	} {
		if all[kind] == nil {
			all[kind] = map[string]Filter{}
		}
		for name := range strings.FieldsSeq(names) {
			all[kind][name] = Filter{Apply: func(Call, Value) Value { return NewUnknown(name) }}
		}
	}
	return all
}

func dictMethods() map[string]Filter {
	items := Filter{Apply: func(c Call, d Value) Value { return NewList(c.Iterate(NewList(d.Dict().pairs()))) }}
	keys := Filter{Apply: func(c Call, d Value) Value { return NewList(c.Iterate(d)) }}
	values := Filter{Apply: func(c Call, d Value) Value {
		return NewList(c.Iterate(NewList(members(d.Dict(), func(e Entry) Value { return e.Value }))))
	}}
	unsupported := Filter{Apply: func(c Call, _ Value) Value { return c.Stop("a method of a mapping is not supported") }}
	return map[string]Filter{
		"items": items, "iteritems": items, "keys": keys, "iterkeys": keys, "values": values, "itervalues": values,
		"clear": unsupported, "popitem": unsupported,
		"get":     {getMember, AnyValues},
		"update":  {updateDict, UnknownValues},
		"has_key": {Apply: func(c Call, d Value) Value { return c.compare("in", c.Arg(0, ""), d) }},
		"copy": {Apply: func(c Call, d Value) Value {
			copied := &Dict{entries: slices.Clone(d.Dict().Entries()), origin: d.Origin(), isOpen: d.Dict().isOpen}
			c.Spend(len(copied.entries))
			copied.reindex()
			return copied.Value()
		}},
		"setdefault": {Takes: AnyValues, Apply: func(c Call, d Value) Value {
			value := getMember(c, d)
			c.put(d.Dict(), c.Key(c.Arg(0, "")), value)
			return value
		}},
		"pop": {popMember, AnyValues},
	}
}

func getMember(c Call, d Value) Value {
	key := c.Key(c.Arg(0, ""))
	if key.Kind == Unknown {
		return key.Value().blurred()
	}
	value, found := d.Dict().Get(key)
	if !found {
		return c.Optional(1, "", Value{}).StandingIn(d.Origin().Child(key.Text))
	}
	return value.Present()
}

func popMember(c Call, d Value) Value {
	key := c.Key(c.Arg(0, ""))
	member, found := d.Dict().Get(key)
	value := getMember(c, d)
	switch {
	case key.Kind == Unknown:
	case !found && len(c.Args) < 2:
		return c.Defined(missing(d, key.Text))
	case found && c.doubts > 0:
		d.Dict().Set(key, member.Perhaps())
	case found:
		c.Spend(len(d.Dict().Entries()))
		d.Dict().remove(key)
	}
	return value
}

func updateDict(c Call, d Value) Value {
	switch other := c.Defined(c.Optional(0, "", NewList(nil))); {
	case other.kind == Map:
		c.update(d.Dict(), other.Dict())
	case other.IsSequence() && (other.origin == nil || len(other.Items()) == 0) || other.kind == String && other.text == "":
		for _, pair := range other.Items() {
			parts := c.unpack(pair, 2)
			c.put(d.Dict(), c.Key(parts[0]), parts[1])
		}
	case other.kind == Unknown && c.Survey == nil:
		c.unsettle(d.Dict(), false)
	case other.kind == Unknown:
		d.Dict().Open()
	default:
		c.Mismatch(Map.String(), other)
		d.Dict().Open()
	}
	c.update(d.Dict(), c.namedArguments())
	return Value{}
}

// changing makes a method that gives a list other items. On a branch that may not be taken, they are all in doubt.
func changing(change func(c Call, items []Value) (changed []Value, result Value)) Filter {
	return Filter{Takes: UnknownValues, Apply: func(c Call, subject Value) Value {
		l := subject.ref.(*list)
		c.Spend(len(l.items))
		if c.doubts > 0 || hasDoubtfulItem(l.items) || slices.ContainsFunc(c.Args, isUnknown) {
			l.items = []Value{unknownMember}
			return unknownMember.blurred()
		}
		var result Value
		l.items, result = change(c, slices.Clone(l.items))
		return result
	}}
}

func (r *Render) extend(subject Value, items ...Value) Value {
	if r.doubts > 0 {
		items = mapped(items, Value.Perhaps)
	}
	l := subject.ref.(*list)
	l.items = append(l.items, items...)
	return Value{}
}

func (r *Render) indexOf(items []Value, wanted Value) int {
	at := slices.IndexFunc(items, func(item Value) bool { return r.equal(item, wanted) != no })
	if at < 0 || r.equal(items[at], wanted) == maybe {
		r.Stop("a list is not known to have an item that the template looks for")
	}
	return at
}

func listMethods() map[string]Filter {
	return map[string]Filter{
		"append": {func(c Call, l Value) Value { return c.extend(l, c.Arg(0, "")) }, AnyValues},
		"extend": {func(c Call, l Value) Value { return c.extend(l, c.Iterate(c.Arg(0, ""))...) }, AnyValues},
		"index":  {Apply: func(c Call, l Value) Value { return NewInt(c.indexOf(l.Items(), c.Arg(0, ""))) }},
		"count": {Apply: func(c Call, l Value) Value {
			return length(c, NewList(c.keep(l.Items(), func(item Value) answer { return c.equal(item, c.Arg(0, "")) })))
		}},
		"insert": changing(func(c Call, items []Value) ([]Value, Value) {
			at := c.integer(0, "", 0)
			if at < 0 {
				at = max(at+len(items), 0)
			}
			return slices.Insert(items, min(at, len(items)), c.Arg(1, "")), Value{}
		}),
		"remove": changing(func(c Call, items []Value) ([]Value, Value) {
			at := c.indexOf(items, c.Arg(0, ""))
			return slices.Delete(items, at, at+1), Value{}
		}),
		"pop": changing(func(c Call, items []Value) ([]Value, Value) {
			at := c.integer(0, "", -1)
			if at < 0 {
				at += len(items)
			}
			if at < 0 || at >= len(items) {
				c.Stop("a list has no such item to pop")
			}
			item := items[at]
			return slices.Delete(items, at, at+1), item
		}),
		"reverse": changing(func(_ Call, items []Value) ([]Value, Value) {
			slices.Reverse(items)
			return items, Value{}
		}),
		"sort": changing(func(c Call, items []Value) ([]Value, Value) {
			return c.Iterate(c.sortBy(items, c.Flag(0, "reverse"), func(item Value) Value { return item })), Value{}
		}),
	}
}

// onText makes a filter of a function from text to text.
func onText(change func(string) string) Filter {
	return Filter{Apply: func(c Call, subject Value) Value { return NewText(change(c.Text(subject))) }}
}

// withTexts makes a method whose first few arguments must be text, or None where they may be left out.
func withTexts(count int, apply func(c Call, text string) Value) Filter {
	return Filter{Apply: func(c Call, subject Value) Value {
		for _, argument := range c.Args[:min(count, len(c.Args))] {
			if argument.kind != String && argument.kind != None {
				return c.Mismatch(String.String(), argument)
			}
		}
		return apply(c, subject.text)
	}}
}

func stripping(trim func(string, func(rune) bool) string) Filter {
	return withTexts(1, func(c Call, text string) Value {
		if set := c.Optional(0, "chars", Value{}); set.kind == String {
			return NewString(trim(text, func(r rune) bool { return strings.ContainsRune(set.text, r) }))
		}
		return NewString(trim(text, unicode.IsSpace))
	})
}

func hasAffix(has func(text, affix string) bool) Filter {
	return Filter{Apply: func(c Call, subject Value) Value {
		affixes := []Value{c.Arg(0, "")}
		if affixes[0].kind == Tuple {
			affixes = affixes[0].Items()
		}
		for _, affix := range affixes {
			switch {
			case affix.kind == Unknown:
				return affix.blurred()
			case affix.kind != String:
				return c.Mismatch(String.String(), affix)
			case has(subject.text, affix.text):
				return NewBool(true)
			}
		}
		return NewBool(false)
	}}
}

func padding(filler string, place func(text, pad string) string) Filter {
	return Filter{Apply: func(c Call, subject Value) Value {
		lack := c.integer(0, "", 0) - utf8.RuneCountInString(subject.text)
		return NewString(place(subject.text, c.repeat(NewString(c.Optional(1, "", NewString(filler)).text), lack).text))
	}}
}

func capitalize(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + strings.ToLower(text[size:])
}

func stringMethods() map[string]Filter {
	before := func(text, pad string) string { return pad + text }
	return map[string]Filter{
		"lower": onText(strings.ToLower), "upper": onText(strings.ToUpper), "capitalize": onText(capitalize),
		"title":  onText(func(text string) string { return letters.ReplaceAllStringFunc(text, capitalize) }),
		"encode": onText(func(text string) string { return text }),
		"strip":  stripping(strings.TrimFunc), "lstrip": stripping(strings.TrimLeftFunc), "rstrip": stripping(strings.TrimRightFunc),
		"startswith": hasAffix(strings.HasPrefix), "endswith": hasAffix(strings.HasSuffix),
		"rjust": padding(" ", before), "zfill": padding("0", before),
		"ljust":   padding(" ", func(text, pad string) string { return text + pad }),
		"format":  {braceFormat, AnyValues},
		"replace": withTexts(2, replace),
		"split":   withTexts(1, func(c Call, text string) Value { return split(c, text, false) }),
		"rsplit":  withTexts(1, func(c Call, text string) Value { return split(c, text, true) }),
		"count":   withTexts(1, func(c Call, text string) Value { return NewInt(strings.Count(text, c.Arg(0, "").text)) }),
		"isdigit": withTexts(0, func(_ Call, text string) Value { return NewBool(text != "" && runLength(text, isDigit) == len(text)) }),
		"find": withTexts(1, func(c Call, text string) Value {
			head, _, found := strings.Cut(text, c.Arg(0, "").text)
			if !found {
				return NewInt(-1)
			}
			return NewInt(utf8.RuneCountInString(head))
		}),
		"splitlines": withTexts(0, func(c Call, text string) Value {
			c.Spend(strings.Count(text, "\n"))
			return NewList(mapped(slices.Collect(strings.Lines(text)), func(line string) Value { return NewString(strings.TrimRight(line, "\r\n")) }))
		}),
		"join": {Apply: func(c Call, separator Value) Value {
			items := c.Iterate(c.Arg(0, ""))
			for _, item := range items {
				if item.kind != String && item.kind < Undefined {
					return c.Mismatch(String.String(), item)
				}
			}
			return c.join(items, separator.text)
		}},
	}
}

func replace(c Call, text string) Value {
	old, replacement := c.Text(c.Arg(0, "old")), c.Text(c.Arg(1, "new"))
	c.SpendText(len(text) + strings.Count(text, old)*len(replacement))
	return NewText(strings.Replace(text, old, replacement, c.integer(2, "count", -1)))
}

func split(c Call, text string, isFromRight bool) Value {
	separator, limit := c.Optional(0, "sep", Value{}), c.integer(1, "maxsplit", -1)
	c.Spend(len(text))
	var parts []string
	switch {
	case separator.kind == None && limit < 0:
		parts = strings.Fields(text)
	case separator.text == "":
		return NewUnknown("split")
	case limit < 0:
		parts = strings.Split(text, separator.text)
	case !isFromRight:
		parts = strings.SplitN(text, separator.text, limit+1)
	default:
		parts = strings.Split(text, separator.text)
		joined := max(len(parts)-limit, 1)
		parts = slices.Replace(parts, 0, joined, strings.Join(parts[:joined], separator.text))
	}
	return NewList(mapped(parts, NewString))
}
