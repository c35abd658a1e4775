package display

import (
	"encoding/json/jsontext"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
)

// JSON has no infinity or NaN. A number too large for a float is read as infinite, and NaN is written as text.
var jsonSpelling = map[string]string{"None": "null", "True": "true", "False": "false", "inf": "1e999", "-inf": "-1e999", "nan": `"nan"`}

// AppendJSON appends a value as Python's json module would write it. What is not known is null, or its placeholder.
func AppendJSON(out []byte, v reclass.Value, secrecy Secrecy) []byte {
	switch kind := v.Kind(); {
	case secrecy.hides(v):
		return AppendJSONString(out, secret.Mask)
	case kind == reclass.String || kind == reclass.Time || kind == reclass.Unknown:
		return AppendJSONString(out, v.Text())
	case kind.IsScalar() && jsonSpelling[v.Text()] != "":
		return append(out, jsonSpelling[v.Text()]...)
	case kind.IsScalar():
		return append(out, v.Text()...)
	case kind != reclass.List && kind != reclass.Map:
		return append(out, "null"...)
	}
	brackets, isMap := "[]", v.Kind() == reclass.Map
	if isMap {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	start := len(out)
	for item := range v.Items() {
		if len(out) > start {
			out = append(out, ',')
		}
		if isMap {
			name := secrecy.Key(item.Name())
			if kind := item.KeyKind(); kind == reclass.Bool || kind == reclass.Null {
				name = jsonSpelling[name]
			}
			out = append(AppendJSONString(out, name), ':')
		}
		out = AppendJSON(out, item, secrecy)
	}
	return append(out, brackets[1])
}

// AppendJSONString appends text as a JSON string.
func AppendJSONString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // invalid UTF-8, the only error, is replaced
	return out
}

// Masked is a value that encodes as JSON under some secrecy.
type Masked struct {
	Value   reclass.Value
	Secrecy Secrecy
}

// MarshalJSON implements json.Marshaler.
func (m Masked) MarshalJSON() ([]byte, error) { return AppendJSON(nil, m.Value, m.Secrecy), nil }
