package reclass

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// This file is for the Plain engine, whose classes are called pillars.

// A PlainFile is what a plain pillar states.
type PlainFile struct {
	Doc *yamldoc.Doc
	// Includes are merged before the file's own values. IncludeKey is the top key that lists them, which is no value.
	Includes   []ClassEntry
	IncludeKey string
	Veils      map[*yamldoc.Element]Veil
	// Problems are besides those of the Doc.
	Problems []Problem
	// IsPartial is set when the file may set more than can be told.
	IsPartial bool
	// Lacks is a file that its template imports in vain.
	Lacks *MissingImport
	// HasNoValues is set for a file that only lists others.
	HasNoValues bool
}

// A MissingImport is a problem, unless the file is absent for a reason.
type MissingImport struct {
	// Path starts with a slash, for the root of the pillars. That tells it from a pillar's name.
	Path    string
	Problem Problem
}

// A Veil says what is known of a value that a template or a cipher has had a part in.
type Veil struct {
	IsUnknown, IsSecret bool
	Placeholder         string
}

// Terms are the conditions on which a pillar is included.
type Terms struct {
	// Under is the path at which its values go.
	Under []string
	// Reread, if set, returns the pillar with the given number as it reads for this entry.
	Reread func(library Library, number int32) *Entity
	// IsOptional excuses a pillar that does not exist.
	IsOptional bool
	// IsDoubtful is set where only some machines get the pillar. What it would override is then unknown.
	IsDoubtful bool
	// Also is a second name, whose pillars come first if there are any.
	Also string
}

// CompilePlain reads a plain pillar: its top is the parameters, and nothing in it is a reference or a prefix.
func CompilePlain(name string, file PlainFile) *Entity {
	c := PillarOptions.newCompiler(name, file.Doc)
	c.literal, c.veils = true, file.Veils
	c.entity.Classes = file.Includes
	c.entity.Problems = append(c.entity.Problems, file.Problems...)
	c.entity.partial = c.entity.partial || file.IsPartial
	c.entity.lacks = file.Lacks
	if !file.HasNoValues {
		c.compileValues(file.Doc.Root.Target(), file.IncludeKey)
	}
	return c.entity
}

func (c *compiler) compileValues(root *yamldoc.Element, includeKey string) {
	known := len(c.entity.Problems)
	if c.isMapping(root, "a pillar") {
		values := c.section(yamldoc.Pair{Value: root})
		isInclude := func(member *term) bool { return member.name == includeKey }
		c.entity.parameters = values.withItems(Map, slices.DeleteFunc(slices.Clone(values.items), isInclude))
	} else if len(c.entity.Problems) > known {
		// A file that is only imported may hold any data.
		c.entity.Problems[known].NeedsNode = true
	}
}

// NewTarget returns the entity of a node that only lists pillars.
func NewTarget(name string, file *source.File, entries []ClassEntry, problems []Problem, isPartial bool) *Entity {
	entity := newEntity(name, file)
	entity.Classes, entity.Problems, entity.partial = entries, problems, isPartial
	return entity
}

// overlay merges mappings as the Plain engine does. It also says about how many bytes it has made.
func overlay(layers ...*term) (merged *term, made int) {
	m := mergers.Get().(*merger)
	defer mergers.Put(m)
	m.made, m.replaces = 0, true
	merged = m.maps(layers, formerMerge{})
	m.replaces = false
	return merged, m.made
}

// replace merges the mappings at the end of the layers of one key. Any other value has replaced what was before it.
func (m *merger) replace(layers []*term) *term {
	first := len(layers) - 1
	for first > 0 && layers[first].kind == Map && layers[first-1].kind == Map {
		first--
	}
	// An unknown value may be a mapping too.
	if first > 0 && layers[first].kind == Map && layers[first-1].kind == Unknown {
		return layers[first-1]
	}
	return m.run(layers[first:], formerMerge{})
}
