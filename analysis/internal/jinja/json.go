package jinja

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
)

// Sorted returns a mapping's entries in order of their keys.
func (r *Render) Sorted(d *Dict) []Entry {
	return slices.SortedStableFunc(slices.Values(d.Printed()), func(a, b Entry) int {
		if a.Key.Kind >= String && b.Key.Kind >= String {
			return strings.Compare(a.Key.Text, b.Key.Text)
		}
		order, _ := r.order(a.Key.Value(), b.Key.Value())
		return order
	})
}

// JSON returns a value as Python's json.dumps prints it. indent is None or an integer.
func (r *Render) JSON(v Value, sortsKeys bool, indent Value) Value {
	w := jsonWriter{Render: r, sortsKeys: sortsKeys, hasLines: indent.kind == Int, step: min(max(indent.Int(), 0), maxNesting)}
	w.value(v, 0)
	r.SpendText(len(w.text))
	return NewText(string(w.text))
}

type jsonWriter struct {
	*Render
	sortsKeys, hasLines bool
	step                int
	text                []byte
}

var jsonWords = map[string]string{"None": "null", "True": "true", "False": "false", "inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}

func jsonScalar(kind Kind, text string) string {
	if word, isWord := jsonWords[text]; isWord && kind < String {
		return word
	}
	return text
}

func (w *jsonWriter) value(v Value, level int) {
	v = w.Defined(v)
	w.limitText(len(w.text))
	switch {
	case v.kind < String:
		w.text = append(w.text, jsonScalar(v.kind, v.String())...)
	case v.IsSequence():
		w.container(v, "[]", len(v.Items()), level, func(i int) { w.value(v.Items()[i], level+1) })
	case v.kind == Map:
		entries := v.Dict().Printed()
		if w.sortsKeys {
			entries = w.Sorted(v.Dict())
		}
		w.container(v, "{}", len(entries), level, func(i int) {
			w.quote(jsonScalar(entries[i].Key.Kind, entries[i].Key.Text))
			w.text = append(w.text, ": "...)
			w.value(entries[i].Value, level+1)
		})
	default:
		w.quote(w.Text(v))
	}
}

func (w *jsonWriter) container(v Value, brackets string, count, level int, member func(i int)) {
	w.text = append(w.text, brackets[0])
	w.Printing(v, len(w.text), func() {
		for i := range count {
			if i > 0 {
				w.text = append(w.text, ',')
			}
			if w.hasLines {
				w.newLine(level + 1)
			} else if i > 0 {
				w.text = append(w.text, ' ')
			}
			member(i)
		}
	})
	if w.hasLines && count > 0 {
		w.newLine(level)
	}
	w.text = append(w.text, brackets[1])
}

func (w *jsonWriter) newLine(level int) {
	w.text = append(w.text, "\n"+strings.Repeat(" ", level*w.step)...)
}

var jsonEscapes = map[rune]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`, '\b': `\b`, '\f': `\f`}

// IsPlaceholderBracket reports whether a character must not be escaped, since it marks what is unknown.
func IsPlaceholderBracket(character rune) bool {
	return strings.ContainsRune(unknownOpen+unknownClose+branchOpen+branchClose, character)
}

func (w *jsonWriter) quote(text string) {
	w.text = append(w.text, '"')
	for _, character := range text {
		switch {
		case character >= ' ' && character < 0x7f && character != '"' && character != '\\':
			w.text = append(w.text, byte(character))
		case IsPlaceholderBracket(character):
			w.text = append(w.text, string(character)...)
		case jsonEscapes[character] != "":
			w.text = append(w.text, jsonEscapes[character]...)
		default:
			for _, unit := range utf16.AppendRune(nil, character) {
				w.text = fmt.Appendf(w.text, `\u%04x`, unit)
			}
		}
	}
	w.text = append(w.text, '"')
}
