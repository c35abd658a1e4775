package jinja

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// Scalar returns the value that Python prints as text.
func Scalar(kind Kind, text string) Value {
	switch kind {
	case None:
		return Value{}
	case Bool:
		return NewBool(text == "True")
	case Int:
		whole, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return NewUnknown(text)
		}
		return NewInt(whole)
	case Float:
		decimal, _ := strconv.ParseFloat(text, 64)
		return NewFloat(decimal)
	}
	return Value{kind: kind, text: text}
}

// String returns a scalar as Python prints it, an Unknown's placeholder, and "" for anything else.
func (v Value) String() string {
	switch v.kind {
	case None:
		return "None"
	case Bool:
		return [...]string{"False", "True"}[v.number]
	case Int:
		return strconv.FormatInt(v.number, 10)
	case Float:
		return yamldoc.FormatFloat(v.float())
	}
	return v.text
}

// Text returns any value as Python prints it.
func (r *Render) Text(v Value) string {
	v = r.Defined(v)
	if r.Survey != nil && v.kind == Map {
		r.Survey.Pass(v)
		return AnyName
	}
	if v.kind <= String || v.kind == Unknown {
		return v.String()
	}
	if imported, isModule := v.ref.(*module); isModule {
		return imported.text.text
	}
	return r.Repr(v)
}

// Repr returns a value as Python prints it inside a container.
func (r *Render) Repr(v Value) string { return string(r.appendRepr(nil, v)) }

func (r *Render) appendRepr(out []byte, v Value) []byte {
	r.SpendText(len(v.text))
	r.limitText(len(out))
	switch v.kind {
	case String:
		return append(out, yamldoc.Repr(yamldoc.String, v.text)...)
	case Undefined:
		return append(out, "Undefined"...)
	case Function, Object:
		return append(out, NewUnknown("object").text...)
	case List:
		return append(r.appendItems(append(out, '['), v), ']')
	case Tuple:
		out = r.appendItems(append(out, '('), v)
		if len(v.Items()) == 1 {
			out = append(out, ',')
		}
		return append(out, ')')
	case Map:
		out = append(out, '{')
		r.Printing(v, len(out), func() {
			for i, entry := range v.Dict().Printed() {
				out = r.appendRepr(appendComma(out, i), entry.Key.Value())
				out = r.appendRepr(append(out, ": "...), entry.Value)
			}
		})
		return append(out, '}')
	}
	return append(out, v.String()...)
}

func (r *Render) appendItems(out []byte, v Value) []byte {
	r.Printing(v, len(out), func() {
		for i, item := range v.Items() {
			out = r.appendRepr(appendComma(out, i), item)
		}
	})
	return out
}

func appendComma(out []byte, position int) []byte {
	if position == 0 {
		return out
	}
	return append(out, ", "...)
}

func (r *Render) join(items []Value, separator string) Value {
	var text strings.Builder
	for i, item := range items {
		if i > 0 {
			text.WriteString(separator)
		}
		r.noteReadAsText(item)
		text.WriteString(r.Text(item))
		r.limitText(text.Len())
	}
	r.SpendText(text.Len())
	return NewText(text.String()).madeFrom(items...)
}

// substitute replaces each match of a pattern, within the limit on text.
func (r *Render) substitute(pattern *regexp.Regexp, text string, replacement func(groups []string) string) Value {
	size := len(text)
	result := pattern.ReplaceAllStringFunc(text, func(match string) string {
		piece := replacement(pattern.FindStringSubmatch(match))
		size += len(piece)
		r.limitText(size)
		r.Spend(10)
		return piece
	})
	r.SpendText(size)
	return NewText(result)
}

var percentField = regexp.MustCompile(`(?s)%(?:\((\w+)\))?([-+0 #]*\d{0,3}(?:\.\d{1,2})?)(.?)`)

// percentFormat is Python's text % values.
func (r *Render) percentFormat(format string, values Value) Value {
	left := []Value{values}
	if values.kind == Tuple {
		left = values.Items()
	}
	result := r.substitute(percentField, format, func(groups []string) string {
		name, flags, verb := groups[1], groups[2], groups[3]
		switch {
		case verb == "%":
			return verb
		case name != "":
			return r.formatValue(r.item(values, NewString(name)), flags, verb)
		case values.kind == Unknown:
			return values.blurred().text
		case len(left) == 0:
			r.Stop("a format has more fields than values")
		}
		value := left[0]
		left = left[1:]
		return r.formatValue(value, flags, verb)
	})
	if len(left) > 0 && values.kind != Map && values.kind != List && values.kind != Unknown {
		r.Stop("a format has fewer fields than values")
	}
	return result.madeFrom(values).madeFrom(values.Items()...)
}

func (r *Render) formatValue(v Value, flags, verb string) string {
	v = r.Defined(v)
	switch {
	case v.kind == Unknown:
		return v.text
	case verb == "s":
		return fmt.Sprintf("%"+strings.TrimLeft(flags, "0")+"s", r.Text(v))
	case verb == "r":
		return r.Repr(v)
	case !strings.ContainsAny(verb, "dixXofe"):
		r.Stop("a format is not supported")
	case !v.isNumber():
		return r.Mismatch(aNumber, v).text
	case verb == "f" || verb == "e":
		return fmt.Sprintf("%"+flags+verb, v.float())
	}
	return fmt.Sprintf("%"+flags+strings.ReplaceAll(verb, "i", "d"), v.whole())
}

func (v Value) whole() int64 {
	if v.kind == Float {
		return int64(v.float())
	}
	return v.number
}

var (
	braceField  = regexp.MustCompile(`\{\{|\}\}|\{([^{}]*)\}`)
	simpleField = regexp.MustCompile(`^(\w*)(?::(0?\d{0,3}(?:\.\d{1,2})?)([dxXof]))?$`)
)

// braceFormat is Python's str.format.
func braceFormat(c Call, format Value) Value {
	next := 0
	return c.substitute(braceField, format.text, func(groups []string) string {
		if groups[0] == "{{" || groups[0] == "}}" {
			return groups[0][:1]
		}
		field := simpleField.FindStringSubmatch(groups[1])
		if field == nil {
			return NewUnknown("format").text
		}
		position, err := strconv.Atoi(field[1])
		if field[1] == "" {
			position = next
			next++
		} else if err != nil {
			position = len(c.Args)
		}
		if field[3] != "" {
			return c.formatValue(c.Arg(position, field[1]), field[2], field[3])
		}
		return c.Text(c.Arg(position, field[1]))
	}).madeFrom(slices.Concat(c.Args, c.named)...)
}
