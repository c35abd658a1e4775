// Package schema holds JSON Schemas of pillars, and looks a key path up in a set of them.
package schema

import (
	_ "embed"
	"encoding/json"
	"slices"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// NetworkJSON is the schema of the network section of salt-formula-kubernetes. It needs no other file.
//
//go:embed network.json
var NetworkJSON string

// A Set is the schemas that apply to a model's pillars. It is safe for concurrent use.
type Set struct{ documents []*document }

// Builtin returns the set that needs no formula.
var Builtin = sync.OnceValue(func() *Set {
	return &Set{documents: []*document{newDocument("network.json", NetworkJSON)}}
})

// At describes the key at a path of a pillar, in which any name stands for a list's item. It returns nil for a key that
// no schema knows.
func (s *Set) At(path ...string) *Key {
	for _, d := range s.documents {
		for _, mount := range d.mounts() {
			if len(path) >= len(mount.path) && slices.Equal(path[:len(mount.path)], mount.path) {
				return mount.key.At(path[len(mount.path):]...)
			}
		}
	}
	return nil
}

// Prepare does ahead of time what the first look-up and validation would have to.
func (s *Set) Prepare() {
	for _, d := range s.documents {
		d.mounts()
		d.compiled()
		d.tree()
	}
}

// A document is one schema, in the forms that are made of it when they are first needed.
type document struct {
	mounts   func() []mount
	compiled func() *jsonschema.Schema
	tree     func() any
}

func newDocument(name, text string) *document {
	return &document{
		mounts:   sync.OnceValue(func() []mount { return readMounts(text) }),
		compiled: sync.OnceValue(func() *jsonschema.Schema { return jsonschema.MustCompileString(name, text) }),
		tree: sync.OnceValue(func() (tree any) {
			_ = json.Unmarshal([]byte(text), &tree) // compiled reads the same text
			return tree
		}),
	}
}
