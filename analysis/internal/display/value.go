// Package display turns values and source lines into text for people. Secrets stay hidden unless asked for.
package display

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/internal/words"
)

// Inline returns a value on one line of at most about limit characters, with secrets hidden.
func Inline(v reclass.Value, limit int) string { return Inside(v).Inline(v, limit) }

// Inline returns a value on one line of at most about limit characters.
func (s Secrecy) Inline(v reclass.Value, limit int) string {
	w := yamlWriter{secrecy: s, limit: limit * utf8.UTFMax}
	w.flow(v)
	if v.Len() == 0 && !strings.ContainsAny(v.Text(), " \n") {
		return words.Abridge(string(w.text), limit)
	}
	return words.Shorten(string(w.text), limit)
}

// Block returns a value as YAML, with secrets hidden, in at most the given number of lines.
func Block(v reclass.Value, lines int) string { return Inside(v).Block(v, lines) }

// Block returns a value as YAML, in at most the given number of lines.
func (s Secrecy) Block(v reclass.Value, lines int) string {
	const widest = 200
	w := yamlWriter{secrecy: s, limit: lines * widest * utf8.UTFMax}
	w.block(v, 0, true)
	all := strings.Split(strings.TrimSuffix(string(w.text), "\n"), "\n")
	if len(all) > lines {
		all = append(all[:lines], "…")
	}
	for i, line := range all {
		all[i] = words.Shorten(line, widest)
	}
	return strings.Join(all, "\n")
}

// AppendYAML appends a value as it follows the colon of a key that stands at the given indentation.
func AppendYAML(text []byte, v reclass.Value, indent int, secrecy Secrecy) []byte {
	w := yamlWriter{text: text, secrecy: secrecy}
	w.block(v, indent+2, false)
	return w.text
}

type yamlWriter struct {
	text    []byte
	secrecy Secrecy
	// limit, if set, is the length past which the rest is not wanted.
	limit int
}

func (w *yamlWriter) isFull() bool { return w.limit > 0 && len(w.text) > w.limit }

func (w *yamlWriter) indent(columns int) {
	for range columns {
		w.text = append(w.text, ' ')
	}
}

// block writes v and a line break. inLine is set when the line so far is just indentation or a dash.
func (w *yamlWriter) block(v reclass.Value, indent int, inLine bool) {
	if v.Len() == 0 || w.secrecy.hides(v) {
		if !inLine {
			w.text = append(w.text, ' ')
		}
		if v.Kind() == reclass.String && fitsLiteralBlock(v.Text()) && !w.secrecy.hides(v) {
			w.literalBlock(v.Text(), max(indent, 2))
			return
		}
		w.leaf(v, false)
		w.text = append(w.text, '\n')
		return
	}
	if !inLine {
		w.text = append(w.text, '\n')
	}
	isList := v.Kind() == reclass.List
	for item := range v.Items() {
		if w.isFull() {
			return
		}
		if !inLine {
			w.indent(indent)
		}
		inLine = false
		if isList {
			w.text = append(w.text, "- "...)
		} else {
			w.text = append(appendScalar(w.text, item.KeyKind(), w.secrecy.Key(item.Name()), false), ':')
		}
		w.block(item, indent+2, isList)
	}
}

func fitsLiteralBlock(text string) bool {
	return strings.Contains(text, "\n") && text[0] > ' ' && !strings.HasSuffix(text, "\n\n") &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) })
}

func (w *yamlWriter) literalBlock(text string, indent int) {
	w.text = append(w.text, '|')
	if !strings.HasSuffix(text, "\n") {
		w.text = append(w.text, '-')
	}
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		w.text = append(w.text, '\n')
		if line != "" {
			w.indent(indent)
		}
		w.text = append(w.text, line...)
	}
	w.text = append(w.text, '\n')
}

func (w *yamlWriter) flow(v reclass.Value) {
	if v.Len() == 0 || w.secrecy.hides(v) {
		w.leaf(v, true)
		return
	}
	brackets, separator := "[]", ""
	if v.Kind() == reclass.Map {
		brackets = "{}"
	}
	w.text = append(w.text, brackets[0])
	for item := range v.Items() {
		if w.isFull() {
			break
		}
		w.text, separator = append(w.text, separator...), ", "
		if v.Kind() == reclass.Map {
			w.text = append(appendScalar(w.text, item.KeyKind(), w.secrecy.Key(item.Name()), false), ": "...)
		}
		w.flow(item)
	}
	w.text = append(w.text, brackets[1])
}

func (w *yamlWriter) leaf(v reclass.Value, forReading bool) {
	switch kind := v.Kind(); {
	case w.secrecy.hides(v):
		w.text = append(w.text, secret.Mask...)
	case kind == reclass.List:
		w.text = append(w.text, "[]"...)
	case kind == reclass.Map:
		w.text = append(w.text, "{}"...)
	case kind == reclass.Failed || kind == reclass.Absent || kind == reclass.Unknown && v.Text() == "":
		w.text = append(append(append(w.text, '<'), kind.String()...), '>')
	default:
		w.text = appendScalar(w.text, kind, v.Text(), forReading || w.secrecy.hidesSecrets)
	}
}

var yamlSpelling = map[string]string{"None": "null", "True": "true", "False": "false", "inf": ".inf", "-inf": "-.inf", "nan": ".nan"}

// AppendString appends text as a YAML string.
func AppendString(out []byte, text string) []byte {
	return appendScalar(out, reclass.String, text, false)
}

// appendScalar writes what reads back the same in YAML 1.1 and 1.2. forReading drops quotes that only a parser needs.
func appendScalar(out []byte, kind reclass.Kind, text string, forReading bool) []byte {
	switch {
	case kind == reclass.String || kind == reclass.Unknown:
		if isPlain(text) || forReading && kind == reclass.Unknown && strconv.CanBackquote(text) {
			return append(out, text...)
		}
		return strconv.AppendQuote(out, text)
	case yamlSpelling[text] != "":
		text = yamlSpelling[text]
	case kind == reclass.Float && !strings.Contains(text, "."):
		text = strings.Replace(text, "e", ".0e", 1)
	}
	return append(out, text...)
}

func isPlain(text string) bool {
	if text == "" || strings.IndexByte("-?:,[]{}#&*!|>'\"%@` <", text[0]) >= 0 || strings.HasPrefix(text, "...") {
		return false
	}
	for i, r := range text {
		if (r < ' ' || r > '~') && !unicode.IsPrint(r) || r == ':' && (i == len(text)-1 || text[i+1] == ' ') ||
			r == ' ' && (i == len(text)-1 || text[i+1] == '#') {
			return false
		}
	}
	if text[0] <= '9' && strings.Count(text, ".") < 2 {
		if _, err := strconv.ParseFloat(text, 64); err == nil || strings.HasPrefix(text, "0o") {
			return false
		}
	}
	return yamldoc.IsPlainString(text)
}
