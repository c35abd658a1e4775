package schema

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
)

// A Key describes one key of a pillar, or the items of a list.
type Key struct {
	Name, Description string
	// Expects completes the sentence "the value must be …".
	Expects string
	// Default is spelled as YAML, and empty when there is none.
	Default string
	// Values lists the choices, if they are few.
	Values []string
	// TakesDigits is set for an integer that may be quoted, since the formula only prints it.
	TakesDigits bool
	Deprecated  bool
	// Only is set for a key that just one layout reads.
	Only string
	// CNI is set for the section of a CNI.
	CNI string
	// Flat is the key's path below network in the flat layout, if it had one.
	Flat []string
	// WasFlat marks the section of a CNI whose keys once stood beside it, and Retired lists old keys that nothing reads.
	WasFlat bool
	Retired []string
	// Members is nil unless the value is a mapping with known keys, and Item nil unless it is a list.
	Members []*Key
	Item    *Key
	// Any describes the keys that the user names. For a key that is known only from templates, it may be a list's items.
	Any *Key
	// IsOpen is set when the value is passed on whole, so that any key below it may matter.
	IsOpen bool
	// IsPartial is set for a top key that is known only from what other formulas read of it.
	IsPartial bool
	// IsNeeded is set when no template does without the key, wherever it reads it.
	IsNeeded bool
	// Examples are values that mean something special, though others are allowed.
	Examples []string
	// Format names the built-in definition that a value must fit, if any.
	Format string
	// HoldsFormats is set when the key, or one below it, has a format that Fits checks.
	HoldsFormats bool
	// Uses are the places in templates that read the key.
	Uses []Use
}

// A Use is a stretch of a template's text.
type Use struct {
	Path, Text string
	Start, End int
}

// Member returns the named key below k in either layout, or nil. k may be nil.
func (k *Key) Member(name string) *Key {
	if k == nil {
		return nil
	}
	if at, found := slices.BinarySearchFunc(k.Members, name, func(key *Key, name string) int { return strings.Compare(key.Name, name) }); found {
		return k.Members[at]
	}
	return nil
}

// At follows a path, in which any name stands for a list's item. It returns nil for an unknown key.
func (k *Key) At(names ...string) *Key {
	for _, name := range names {
		if k == nil {
			break
		}
		k = cmp.Or(k.Item, k.Member(name), k.Any)
	}
	return k
}

// A subschema is the part of JSON Schema that the catalogue reads.
type subschema struct {
	Ref                  string `json:"$ref"`
	Title                string
	Description          string
	Default              json.RawMessage
	Type                 any
	Enum                 []any
	Deprecated           bool
	Required             []string
	AllOf                []*subschema
	Items                *subschema
	AdditionalProperties *subschema
	Examples             []string
	Properties           map[string]*subschema
	Definitions          map[string]*subschema

	At      []string `json:"x-at"`
	Layout  string   `json:"x-layout"`
	CNI     string   `json:"x-cni"`
	WasFlat bool     `json:"x-was-flat"`
	Flat    []string `json:"x-flat"`
	Retired []string `json:"x-retired"`
}

// A mount is a described key, with the path at which it stands in a pillar.
type mount struct {
	path []string
	key  *Key
}

// readMounts describes each definition that says with x-at where it stands. The texts share their definitions.
func readMounts(texts ...string) []mount {
	var root subschema
	for _, text := range texts {
		if err := json.Unmarshal([]byte(text), &root); err != nil {
			panic(err)
		}
	}
	var mounts []mount
	for name, definition := range root.Definitions {
		if definition.At == nil {
			continue
		}
		key := (&keyCatalogue{root.Definitions}).describe(name, definition)
		for _, at := range definition.At {
			mounts = append(mounts, mount{strings.Split(at, ":"), key})
		}
	}
	return mounts
}

type keyCatalogue struct{ definitions map[string]*subschema }

func (c *keyCatalogue) describe(name string, own *subschema) *Key {
	if own.Ref != "" {
		own = c.definitions[path.Base(own.Ref)]
	}
	shape, format := own, ""
	if len(own.AllOf) == 1 {
		format = path.Base(own.AllOf[0].Ref)
		shape = c.definitions[format]
	}
	key := &Key{
		Name: name, Description: cmp.Or(own.Description, shape.Description), Expects: shape.Title,
		Default: strings.Trim(string(own.Default), `"`), Deprecated: own.Deprecated, Only: own.Layout, CNI: own.CNI, Flat: own.Flat,
		WasFlat: own.WasFlat, Retired: own.Retired, Examples: own.Examples, Format: format,
	}
	types, _ := shape.Type.([]any)
	key.TakesDigits = slices.Contains(types, "integer")
	switch shape.Type {
	case "boolean":
		key.Values = []string{"true", "false"}
	case "string":
		for _, value := range shape.Enum {
			key.Values = append(key.Values, value.(string))
		}
		key.Expects = cmp.Or(key.Expects, "one of "+strings.Join(key.Values, ", "))
	case "object":
		key.Expects = "a mapping"
		if shape.AdditionalProperties != nil {
			key.Any = c.describe("", shape.AdditionalProperties)
		}
	case "array":
		key.Expects, key.Item = cmp.Or(key.Expects, "a list"), c.describe(name, shape.Items)
	}
	for _, name := range slices.Sorted(maps.Keys(shape.Properties)) {
		member := c.describe(name, shape.Properties[name])
		key.Members = append(key.Members, member)
		if member.Flat == nil && member.Only == "" && key.CNI != "" && c.wasFlat(key.CNI) {
			member.Flat = []string{name}
		}
		key.HoldsFormats = key.HoldsFormats || member.HoldsFormats
	}
	key.HoldsFormats = key.HoldsFormats || key.HasFormat() || key.Item != nil && key.Item.HoldsFormats
	return key
}

func (c *keyCatalogue) wasFlat(cni string) bool {
	for _, section := range c.definitions["network"].Properties {
		if section.CNI == cni && section.WasFlat {
			return true
		}
	}
	return false
}
