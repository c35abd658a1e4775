// Package schema holds JSON Schemas of pillars, and looks a key path up in a set of them.
package schema

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// NetworkJSON is the schema of the network section of salt-formula-kubernetes. It needs no other file.
//
//go:embed network.json
var NetworkJSON string

//go:embed kubernetes.json
var kubernetesJSON string

// A Set is the schemas that apply to a model's pillars. It is safe for concurrent use.
type Set struct {
	// root has a member for each top key of a pillar that the set knows all about.
	root func() *Key
	// Roles are the schemas that formulas ship or that the config names.
	Roles []*Role
	// Unusable says why some of those are left out.
	Unusable []*UnusableError

	network *document
}

// Builtin returns the set that needs no formula.
var Builtin = sync.OnceValue(func() *Set {
	return &Set{network: newDocument("network.json", NetworkJSON), root: sync.OnceValue(func() *Key {
		root := new(Key)
		for _, top := range readMounts(NetworkJSON, kubernetesJSON) {
			if len(top.path) == 1 {
				root.Members = append(root.Members, top.key)
			}
		}
		return root
	})}
})

// Empty returns the set that knows no key.
var Empty = sync.OnceValue(func() *Set {
	return &Set{network: Builtin().network, root: sync.OnceValue(func() *Key { return new(Key) })}
})

// Root describes a whole pillar.
func (s *Set) Root() *Key { return s.root() }

// At describes the key at a path of a pillar, in which any name stands for a list's item. It returns nil for a key that
// no schema knows.
func (s *Set) At(path ...string) *Key { return s.root().At(path...) }

// Prepare does ahead of time what the first look-up and validation would have to.
func (s *Set) Prepare() {
	s.root()
	s.network.compiled()
	s.network.tree()
}

// A document is one schema, in the forms that are made of it when they are first needed.
type document struct {
	// compiled holds the whole under "", and each of the formats.
	compiled func() map[string]*jsonschema.Schema
	tree     func() any
}

// formats are the definitions that values outside the network section are held to.
var formats = []string{"port", "host", "cidr"}

func newDocument(name, text string) *document {
	return &document{
		compiled: sync.OnceValue(func() map[string]*jsonschema.Schema {
			compiler := jsonschema.NewCompiler()
			_ = compiler.AddResource(name, strings.NewReader(text)) // MustCompile says so
			compiled := map[string]*jsonschema.Schema{"": compiler.MustCompile(name)}
			for _, format := range formats {
				compiled[format] = compiler.MustCompile(name + "#/definitions/" + format)
			}
			return compiled
		}),
		tree: sync.OnceValue(func() (tree any) {
			_ = json.Unmarshal([]byte(text), &tree) // compiled reads the same text
			return tree
		}),
	}
}

// HasFormat reports whether Fits can be false for a key.
func (k *Key) HasFormat() bool { return slices.Contains(formats, k.Format) }

// Fits reports whether a JSON value has the format of a key.
func (s *Set) Fits(key *Key, value any) bool {
	return !key.HasFormat() || s.network.compiled()[key.Format].Validate(value) == nil
}
