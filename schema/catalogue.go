package schema

import (
	"cmp"
	"encoding/json"
	"maps"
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
func (k *Key) At(path ...string) *Key {
	for _, name := range path {
		if k != nil && k.Item != nil {
			k = k.Item
		} else {
			k = k.Member(name)
		}
	}
	return k
}

// A subschema is the part of JSON Schema that the catalogue reads.
type subschema struct {
	Ref         string `json:"$ref"`
	Title       string
	Description string
	Default     json.RawMessage
	Type        any
	Enum        []any
	Deprecated  bool
	Required    []string
	AllOf       []*subschema
	Items       *subschema
	Properties  map[string]*subschema
	Definitions map[string]*subschema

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

// readMounts describes each definition that says with x-at where it stands.
func readMounts(text string) []mount {
	var root subschema
	if err := json.Unmarshal([]byte(text), &root); err != nil {
		panic(err)
	}
	var mounts []mount
	for name, definition := range root.Definitions {
		if definition.At == nil {
			continue
		}
		key := (&keyCatalogue{root.Definitions}).describe(name, definition)
		for _, path := range definition.At {
			mounts = append(mounts, mount{strings.Split(path, ":"), key})
		}
	}
	return mounts
}

type keyCatalogue struct{ definitions map[string]*subschema }

func (c *keyCatalogue) describe(name string, own *subschema) *Key {
	shape := own
	if len(own.AllOf) == 1 {
		shape = c.definitions[strings.TrimPrefix(own.AllOf[0].Ref, "#/definitions/")]
	}
	key := &Key{
		Name: name, Description: cmp.Or(own.Description, shape.Description), Expects: shape.Title,
		Default: strings.Trim(string(own.Default), `"`), Deprecated: own.Deprecated, Only: own.Layout, CNI: own.CNI, Flat: own.Flat,
		WasFlat: own.WasFlat, Retired: own.Retired,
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
	case "array":
		key.Expects, key.Item = cmp.Or(key.Expects, "a list"), c.describe(name, shape.Items)
	}
	for _, name := range slices.Sorted(maps.Keys(shape.Properties)) {
		member := c.describe(name, shape.Properties[name])
		key.Members = append(key.Members, member)
		if member.Flat == nil && member.Only == "" && key.CNI != "" && c.wasFlat(key.CNI) {
			member.Flat = []string{name}
		}
	}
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
