package schema

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A Key describes one key of a network section, or the items of a list.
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
	Only Layout
	// CNI is set for the section of a CNI.
	CNI string
	// Flat is the key's path below network in the flat layout, if it had one.
	Flat []string
	// Members is nil unless the value is a mapping with known keys, and Item nil unless it is a list.
	Members []*Key
	Item    *Key
}

// IsIn reports whether the formula of a layout reads the key.
func (k *Key) IsIn(layout Layout) bool { return k.Only == "" || k.Only == layout }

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

// MembersIn returns the keys below k that a layout reads.
func (k *Key) MembersIn(layout Layout) []*Key {
	return slices.DeleteFunc(slices.Clone(k.Members), func(key *Key) bool { return !key.IsIn(layout) || key.Deprecated })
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

// Network describes a whole network section.
func Network() *Key { return catalogue().network }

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

	Layout  Layout   `json:"x-layout"`
	CNI     string   `json:"x-cni"`
	WasFlat bool     `json:"x-was-flat"`
	Flat    []string `json:"x-flat"`
	Retired []string `json:"x-retired"`
}

type keyCatalogue struct {
	definitions map[string]*subschema
	network     *Key
	homes       map[string][]Home
	retired     []string
}

var catalogue = sync.OnceValue(func() *keyCatalogue {
	var root subschema
	if err := json.Unmarshal([]byte(JSON), &root); err != nil {
		panic(err)
	}
	c := &keyCatalogue{definitions: root.Definitions, homes: map[string][]Home{}, retired: root.Definitions["network"].Retired}
	c.network = c.describe("network", root.Definitions["network"])
	return c
})

func (c *keyCatalogue) describe(name string, own *subschema) *Key {
	shape := own
	if len(own.AllOf) == 1 {
		shape = c.definitions[strings.TrimPrefix(own.AllOf[0].Ref, "#/definitions/")]
	}
	key := &Key{
		Name: name, Description: cmp.Or(own.Description, shape.Description), Expects: shape.Title,
		Default: strings.Trim(string(own.Default), `"`), Deprecated: own.Deprecated, Only: own.Layout, CNI: own.CNI, Flat: own.Flat,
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
		if own.WasFlat && member.Flat != nil {
			c.homes[member.Flat[0]] = append(c.homes[member.Flat[0]], Home{key.CNI, member})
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
