package reclass

import (
	"iter"
	"slices"
	"sort"

	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// An Entity is what one class or node file states. It is immutable.
type Entity struct {
	Name string
	// File is where the entity is written; for a generated node, where its entry is.
	File    *source.File
	Classes []ClassEntry
	// References lists, in file order, every reference in the file's class names, parameters and exports.
	References []*Reference
	// QueryOperands lists the paths that the file's inventory queries read with self:.
	QueryOperands [][]string
	// Problems says why reclass cannot load the file.
	Problems []Problem

	applications        []string
	environment         *term
	parameters, exports *term
	// partial is set when a part of the file could not be read, so that it may set more than it seems to.
	partial bool
	// under is where an include has put the values of a plain pillar.
	under []string
	lacks *MissingImport
	// origins leads from the values of a generated node to the values that they were made from.
	origins   []origin
	retypings []Retyping
	// isNoted belongs to the Readers.
	isNoted bool
}

type origin struct {
	of   *term
	from Value
}

// originOf returns what a term of a generated node was made from. It is Absent for any other, a copy included.
func (p *Pillar) originOf(t *term) Value {
	if t.origin == 0 {
		return Value{}
	}
	if origins := p.Input.Entity.origins; int(t.origin) <= len(origins) && origins[t.origin-1].of == t {
		return origins[t.origin-1].from.On(p.Input.Maker)
	}
	return Value{}
}

// A Retyping is text that is written into a node's file without its quotes.
type Retyping struct {
	From Value
	// Kind and Text are what YAML then makes of it.
	Kind Kind
	Text string
}

// Retypings lists the text of the node's maker that reaches it as something else.
func (p *Pillar) Retypings() []Retyping {
	retypings := slices.Clone(p.Input.Entity.retypings)
	for i := range retypings {
		retypings[i].From = retypings[i].From.On(p.Input.Maker)
	}
	return retypings
}

// A ClassEntry is one item of a classes list.
type ClassEntry struct {
	// Name is absolute, with its references unexpanded.
	Name string
	// Element is nil for a class that class_mappings adds.
	Element *yamldoc.Element
	// Terms is nil except for some includes of a plain pillar.
	Terms *Terms

	template *template
}

// IsComputed reports whether references decide which class the entry names.
func (c ClassEntry) IsComputed() bool { return c.template != nil }

func newEntity(name string, file *source.File) *Entity {
	return &Entity{Name: name, File: file, parameters: emptyMap, exports: emptyMap}
}

// IsPartial reports whether a part of the file could not be read.
func (e *Entity) IsPartial() bool { return e.partial }

// IsEmpty reports whether the entity has no classes and no parameters.
func (e *Entity) IsEmpty() bool { return len(e.Classes) == 0 && len(e.parameters.items) == 0 }

func (e *Entity) at(path []string) *term {
	t := e.parameters
	for i := 0; i < len(path) && t != nil; i++ {
		t = t.member(path[i])
	}
	return t
}

// Sets returns the place at which the entity states a value for path, through plain mappings.
func (e *Entity) Sets(path ...string) Place { return Value{term: e.at(path)}.Written() }

// KeysAt yields the keys that the entity states in the mapping at path, and whether each holds a mapping.
func (e *Entity) KeysAt(path ...string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		if t := e.at(path); t != nil && t.kind == Map {
			for _, member := range t.items {
				if !yield(member.name, member.kind == Map) {
					return
				}
			}
		}
	}
}

// ReferencesIn returns the references of one string in the order in which they open.
func (e *Entity) ReferencesIn(n *yamldoc.Element) []*Reference {
	position := func(r *Reference, start int) int { return r.Element.Span().Start - start }
	first, _ := slices.BinarySearchFunc(e.References, n.Span().Start, position)
	rest := e.References[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Element != n })]
}

// Unreadable returns the entity of a file that could not be read.
func Unreadable(name string, kind ProblemKind, file *source.File, message string) *Entity {
	entity := newEntity(name, file)
	entity.partial = true
	entity.Problems = []Problem{{Kind: kind, Span: file.Span(0, 0), Message: message}}
	return entity
}
