package formula

import (
	"encoding/json"
	"errors"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
)

// saltFilters holds those of Salt's filters that are modelled. What any other gives is unknown.
var saltFilters = map[string]jinja.Filter{
	"load_yaml": loading((*Library).document),
	"load_json": loading((*Library).readJSON),
	"load_text": onAnyValue(func(c jinja.Call, v jinja.Value) jinja.Value { return jinja.NewText(c.Text(v)) }),
	"python":    onAnyValue(func(c jinja.Call, v jinja.Value) jinja.Value { return jinja.NewText(c.Repr(v)) }),
	"yaml": onAnyValue(func(c jinja.Call, v jinja.Value) jinja.Value {
		return dumpYAML(c, v, !c.Optional(0, "flow_style", jinja.NewBool(true)).IsFalse())
	}),
	"yaml_encode": onAnyValue(func(c jinja.Call, v jinja.Value) jinja.Value { return writeYAML(c.Render, v, true) }),
	"json": onAnyValue(func(c jinja.Call, v jinja.Value) jinja.Value {
		return c.JSON(v, !c.Optional(0, "sort_keys", jinja.NewBool(true)).IsFalse(), c.Optional(1, "indent", jinja.Value{}))
	}),
	"yaml_dquote": onAnyValue(func(c jinja.Call, v jinja.Value) jinja.Value {
		return c.JSON(jinja.NewText(c.Text(v)), false, jinja.Value{})
	}),
	"yaml_squote": onAnyValue(func(c jinja.Call, v jinja.Value) jinja.Value {
		return jinja.NewText("'" + strings.ReplaceAll(c.Text(v), "'", "''") + "'")
	}),
	"sequence": {Apply: func(_ jinja.Call, v jinja.Value) jinja.Value {
		if v.IsSequence() || v.Kind() == jinja.Map {
			return v
		}
		return jinja.NewList([]jinja.Value{v})
	}},
}

var saltTests = map[string]jinja.Filter{"list": jinja.KindTest(jinja.List)}

func onAnyValue(apply func(jinja.Call, jinja.Value) jinja.Value) jinja.Filter {
	return jinja.Filter{Apply: apply, Takes: jinja.UnknownValues}
}

// A document is the data that a text states. It does not change.
type document struct {
	value jinja.Value
	err   error
}

func (l *Library) document(text string) document {
	return l.documents.get(text, l.hasRoom(), func() document {
		l.size.Add(int64(len(text) * bytesPerYAMLByte))
		value, err := withEitherFlattening(text, func(flat yamlText) (jinja.Value, error) { return l.readYAML(flat, asData) })
		return document{value, err}
	})
}

func (l *Library) readJSON(text string) document {
	if jinja.HasPlaceholder(text) {
		return document{value: jinja.NewUnknown("load_json")}
	}
	if !json.Valid([]byte(text)) {
		return document{err: errors.New("the text is not JSON")}
	}
	// In JSON a tab is only ever white space, which YAML does not allow everywhere.
	value, err := l.readYAML(yamlText{text: strings.ReplaceAll(text, "\t", " ")}, asData)
	if err != nil {
		value = jinja.NewUnknown("load_json")
	}
	return document{value: value}
}

// bytesPerLoadingStep makes reading a text count for more than copying it.
const bytesPerLoadingStep = 4

func loading(read func(*Library, string) document) jinja.Filter {
	return onAnyValue(func(c jinja.Call, v jinja.Value) jinja.Value {
		library, text := hostOf(c).library, c.Text(v)
		c.Spend(len(text) / bytesPerLoadingStep)
		loaded := read(library, text)
		if loaded.err == nil {
			return loaded.value.Thawed()
		}
		faults := blameText(text, v.Marks(), loaded.err, func(other string) error {
			c.Spend(len(other) / bytesPerLoadingStep)
			return read(library, other).err
		})
		const message = "the text that is loaded here cannot be read as data"
		if faults == nil && (jinja.HasPlaceholder(text) || errors.Is(loaded.err, errTooLarge) || errors.Is(loaded.err, errOddKey)) {
			return c.Stop(message)
		}
		if faults == nil {
			return c.Fail(message)
		}
		var unknown jinja.Value
		for _, fault := range faults {
			unknown = c.Blame(fault)
		}
		return unknown
	})
}
