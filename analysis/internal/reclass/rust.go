package reclass

import (
	"encoding/json"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// This file holds what only reclass-rs does.

// RustFlagsOption is the option that no other engine has.
const RustFlagsOption = "reclass_rs_compat_flags"

// rustOptions are all that reclass-rs heeds.
var rustOptions = []string{
	"nodes_uri", "classes_uri", "compose_node_name", "ignore_class_notfound", "ignore_class_notfound_regexp", "class_mappings",
	"class_mappings_match_path", "ignore_overwritten_missing_references", RustFlagsOption,
}

const (
	splitsNamesAtDots = "composenodenameliteraldots"
	printsNullAsNone  = "nestedreferencenullasnone"
)

func parseRustFlag(text string) (string, error) {
	return strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(text)), nil
}

func (o *Options) hasRustFlag(flag string) bool { return slices.Contains(o.compatibilityFlags, flag) }

// defaultMark stands between a reference's path and the value for when that is not set.
const defaultMark = "::"

// splitDefault returns the path in a reference's text, and its default or nil. A default that is not YAML is Failed.
func (o *Options) splitDefault(text string, reference *Reference) (path []string, fallback *term) {
	if o.Engine != Rust {
		return o.SplitPath(text), nil
	}
	text, written, hasDefault := strings.Cut(text, defaultMark)
	path = strings.Split(text, o.Delimiter)
	if !hasDefault {
		return path, nil
	}
	doc := yamldoc.Serde.Parse(source.NewFile("", written))
	if len(doc.Errors) > 0 {
		return path, failed
	}
	fallback = &term{kind: Null, text: null.text, element: reference.Element}
	if doc.Root != nil {
		c := compiler{Options: o, entity: new(Entity), literal: true, anchor: &yamldoc.Pair{Value: reference.Element}}
		c.compile(fallback, doc.Root, false, false)
	}
	return path, fallback
}

// HasDefault reports whether the reference gives a value for when its path is not set.
func (r *Reference) HasDefault() bool { return r.hasDefault }

// NullInText returns the word that a reference to null puts into a text.
func (o *Options) NullInText() string {
	if o.Engine == Rust && !o.hasRustFlag(printsNullAsNone) {
		return "null"
	}
	return null.text
}

// spellScalar returns a scalar as it goes into a text.
func (o *Options) spellScalar(t *term) string {
	if t.kind == Null {
		return o.NullInText()
	}
	return t.text
}

// spellAsJSON returns a scalar as it is in a mapping or list that goes into a text.
func spellAsJSON(kind Kind, text string) string {
	switch kind {
	case Null:
		return "null"
	case Bool:
		return strings.ToLower(text)
	case Int, Float:
		return text
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}
