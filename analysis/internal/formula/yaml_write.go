package formula

import (
	"fmt"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A yamlWriter prints values as PyYAML does, with sorted keys and no limit on the width.
type yamlWriter struct {
	*jinja.Render
	text []byte
}

func writeYAML(r *jinja.Render, v jinja.Value, isFlow bool) jinja.Value {
	w := &yamlWriter{Render: r}
	w.value(v, 0, isFlow)
	r.SpendText(len(w.text))
	return jinja.NewText(string(w.text))
}

func (w *yamlWriter) write(text string) { w.text = append(w.text, text...) }

func (w *yamlWriter) newLine(indent int) { w.write("\n" + strings.Repeat(" ", indent)) }

func isFilled(v jinja.Value) bool {
	return len(v.Items()) > 0 || v.Kind() == jinja.Map && len(v.Dict().Printed()) > 0
}

// value writes at the current column. indent is that of a container's further lines.
func (w *yamlWriter) value(v jinja.Value, indent int, isFlow bool) {
	v = w.Defined(v)
	if v.Kind() != jinja.Map && !v.IsSequence() {
		w.SpendText(len(v.String()))
		w.write(yamlScalar(v, max(indent, 2), isFlow && indent > 0))
		return
	}
	isFlow = isFlow || !isFilled(v)
	w.Printing(v, len(w.text), func() {
		if v.Kind() == jinja.Map {
			w.mapping(w.Sorted(v.Dict()), indent, isFlow)
		} else {
			w.sequence(v.Items(), indent, isFlow)
		}
	})
}

func (w *yamlWriter) members(count int, brackets string, indent int, isFlow bool, member func(i int)) {
	if isFlow {
		w.write(brackets[:1])
	}
	for i := range count {
		if i > 0 && isFlow {
			w.write(", ")
		} else if i > 0 {
			w.newLine(indent)
		}
		member(i)
	}
	if isFlow {
		w.write(brackets[1:])
	}
}

func (w *yamlWriter) sequence(items []jinja.Value, indent int, isFlow bool) {
	w.members(len(items), "[]", indent, isFlow, func(i int) {
		if !isFlow {
			w.write("- ")
		}
		w.value(items[i], indent+2, isFlow)
	})
}

func (w *yamlWriter) mapping(entries []jinja.Entry, indent int, isFlow bool) {
	w.members(len(entries), "{}", indent, isFlow, func(i int) {
		value, inner := entries[i].Value, indent+2
		w.write(yamlScalar(entries[i].Key.Value(), inner, isFlow) + ":")
		if isFlow || !isFilled(value) {
			w.write(" ")
		} else {
			if value.IsSequence() {
				inner = indent
			}
			w.newLine(inner)
		}
		w.value(value, inner, isFlow)
	})
}

var yamlWords = map[string]string{"None": "null", "True": "true", "False": "false", "inf": ".inf", "-inf": "-.inf", "nan": ".nan"}

func yamlScalar(v jinja.Value, indent int, isInFlow bool) string {
	text := v.String()
	switch {
	case v.Kind() < jinja.String && yamlWords[text] != "":
		return yamlWords[text]
	case v.Kind() == jinja.Float && !strings.Contains(text, "."):
		return strings.Replace(text, "e", ".0e", 1)
	case v.Kind() < jinja.String:
		return text
	case strings.ContainsFunc(text, needsEscape) || strings.Contains(text, " \n") || strings.Contains(text, "\n "):
		return doubleQuoted(text)
	case mayBePlain(text, isInFlow):
		return text
	}
	return singleQuoted(text, indent)
}

func needsEscape(r rune) bool {
	return r != '\n' && (r < ' ' || r > '~') && !jinja.IsPlaceholderBracket(r)
}

func mayBePlain(text string, isInFlow bool) bool {
	if !yamldoc.IsPlainString(text) || strings.Contains(text, "\n") || strings.HasPrefix(text, "---") || strings.HasPrefix(text, "...") {
		return false
	}
	if isInFlow && strings.ContainsAny(text, ",?[]{}:") {
		return false
	}
	padded := text + " "
	startsOddly := strings.ContainsRune(" #,[]{}&*!|>'\"%@`", rune(text[0])) || padded[:2] == "- " || padded[:2] == "? "
	return !startsOddly && !strings.HasSuffix(text, " ") && !strings.Contains(padded, ": ") && !strings.Contains(text, " #")
}

func singleQuoted(text string, indent int) string {
	lines := strings.Split(strings.ReplaceAll(text, "'", "''")+"'", "\n")
	for i := 1; i < len(lines); i++ {
		if lines[i] != "" {
			lines[i] = strings.Repeat(" ", indent) + lines[i]
		}
	}
	// A single line break would be read as a space.
	for i := range len(lines) - 1 {
		if i == 0 || strings.TrimSuffix(lines[i], "\n") != "" {
			lines[i] += "\n"
		}
	}
	return "'" + strings.Join(lines, "\n")
}

var yamlEscapes = map[rune]string{
	0: `\0`, '\a': `\a`, '\b': `\b`, '\t': `\t`, '\n': `\n`, '\v': `\v`, '\f': `\f`, '\r': `\r`, 0x1b: `\e`,
	'"': `\"`, '\\': `\\`, 0x85: `\N`, 0xa0: `\_`, 0x2028: `\L`, 0x2029: `\P`,
}

func doubleQuoted(text string) string {
	out := []byte{'"'}
	for _, r := range text {
		switch {
		case yamlEscapes[r] != "":
			out = append(out, yamlEscapes[r]...)
		case !needsEscape(r):
			out = append(out, string(r)...)
		case r <= 0xff:
			out = fmt.Appendf(out, `\x%02X`, r)
		case r <= 0xffff:
			out = fmt.Appendf(out, `\u%04X`, r)
		default:
			out = fmt.Appendf(out, `\U%08X`, r)
		}
	}
	return string(out) + `"`
}
