package reclass

import (
	"context"
	"fmt"
	"slices"
	"sync"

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
	// HasNoValues is set for a file that only lists others.
	HasNoValues bool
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
}

// CompilePlain reads a plain pillar: its top is the parameters, and nothing in it is a reference or a prefix.
func CompilePlain(name string, file PlainFile) *Entity {
	c := PillarOptions.newCompiler(name, file.Doc)
	c.literal, c.veils = true, file.Veils
	c.entity.Classes, c.entity.Problems = file.Includes, append(c.entity.Problems, file.Problems...)
	c.entity.partial = c.entity.partial || file.IsPartial
	if root := file.Doc.Root.Target(); !file.HasNoValues && c.isMapping(root, "a pillar") {
		values := c.section(yamldoc.Pair{Value: root})
		c.entity.parameters = values.withItems(Map, slices.DeleteFunc(slices.Clone(values.items), func(member *term) bool { return member.name == file.IncludeKey }))
	}
	return c.entity
}

// NewTarget returns the entity of a node that only lists pillars.
func NewTarget(name string, file *source.File, entries []ClassEntry, problems []Problem, isPartial bool) *Entity {
	entity := newEntity(name, file)
	entity.Classes, entity.Problems, entity.partial = entries, problems, isPartial
	return entity
}

// A plainWalk merges the pillars of one node. A pillar that is included a second time is merged a second time,
// without its own includes.
type plainWalk struct {
	*classWalk
	// read holds each pillar as it was first read.
	read map[int32]*Entity
}

func (r *Resolver) mergePlain(ctx context.Context, p *Pillar) *Pillar {
	own := p.Input.Entity
	p.lineage = r.walkPlain(ctx, p.Input, own.Classes)
	if beside := p.Input.Beside; beside != nil {
		walk, _ := r.lineages.LoadOrStore(beside, sync.OnceValue(func() *lineage {
			walked := r.walkPlain(ctx, p.Input, beside.Classes)
			walked.partial = walked.partial || beside.partial
			return walked
		}))
		p.beside = walk.(func() *lineage)()
	}
	p.Problems = slices.Concat(own.Problems, p.lineage.problems)
	p.loadProblems = len(p.Problems)
	p.root, p.footprint = overlay(p.lineage.after, own.parameters)
	p.exports = emptyMap
	p.footprint += p.lineage.footprint
	return p
}

func (r *Resolver) walkPlain(ctx context.Context, node *Input, entries []ClassEntry) *lineage {
	w := plainWalk{&classWalk{lineage: new(lineage), ctx: ctx, resolver: r, input: node}, map[int32]*Entity{}}
	w.after = w.mergeList(nil, entries, nil)
	for _, include := range w.order {
		w.numbers = append(w.numbers, include.Number)
	}
	w.footprint += includeBytes*len(w.order) + footprintOf(w.problems)
	return w.lineage
}

func (w plainWalk) mergeList(from *Entity, entries []ClassEntry, under []string) *term {
	layers := []*term{emptyMap}
	for i, entry := range entries {
		for _, name := range w.expand(entry.Name) {
			if w.ctx.Err() != nil {
				return emptyMap
			}
			include := Include{From: from, Name: name, entry: int32(i), first: int32(len(w.order))}
			include.Class, include.Number = w.resolver.Classes.Class(name)
			layers = append(layers, w.mergeOne(include, entry, under))
		}
	}
	return w.overlay(layers...)
}

func (w plainWalk) mergeOne(include Include, entry ClassEntry, under []string) *term {
	terms := entry.Terms
	if terms == nil {
		terms = new(Terms)
	}
	under = slices.Concat(under, terms.Under)
	switch {
	case include.Class == nil && terms.IsOptional:
		w.sought = append(w.sought, include.Name)
		return emptyMap
	case include.Class == nil:
		w.missing(include, entry)
		return emptyMap
	case len(w.trail) >= MaxIncludeDepth || len(under) > yamldoc.MaxDepth:
		w.fail(include.From, entry, Problem{Kind: LimitExceeded, Message: fmt.Sprintf("pillars include each other deeper than the limit of %d", MaxIncludeDepth)})
		return emptyMap
	}
	included := emptyMap
	if known := w.read[include.Number]; known != nil && include.From != nil {
		include.Class = known.placedUnder(under)
	} else {
		if terms.Reread != nil {
			w.personal = true
			include.Class = terms.Reread(w.resolver.Classes, include.Number)
		}
		w.read[include.Number] = include.Class
		w.problems = append(w.problems, include.Class.Problems...)
		w.partial = w.partial || include.Class.partial
		include.Class = include.Class.placedUnder(under)
		w.trail = append(w.trail, include)
		included = w.mergeList(include.Class, include.Class.Classes, under)
		w.trail = w.trail[:len(w.trail)-1]
	}
	w.order = append(w.order, include)
	return w.overlay(included, include.Class.parameters)
}

func (w plainWalk) overlay(layers ...*term) *term {
	merged, made := overlay(layers...)
	w.footprint += made
	return merged
}

// placedUnder returns the entity with its values below a path.
func (e *Entity) placedUnder(path []string) *Entity {
	if len(path) == 0 || len(e.parameters.items) == 0 {
		return e
	}
	placed := *e
	placed.under = path
	for _, name := range slices.Backward(path) {
		placed.parameters = newMap("", placed.parameters.named(name))
	}
	return &placed
}

// PathOf returns the path at which the top of a file comes to lie on the node. Only an include with a key moves it.
func (p *Pillar) PathOf(file *source.File) []string {
	if p.Options.Engine != Plain {
		return nil
	}
	for _, include := range slices.Backward(p.Merged()) {
		if include.Class.File.Path == file.Path {
			return include.Class.under
		}
	}
	return nil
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

// mayBeSuppliedBeside reports whether the pillars that a machine may get besides the node's own set something at a path.
func (p *Pillar) mayBeSuppliedBeside(path []string) bool {
	if p.beside == nil {
		return false
	}
	t := p.beside.after
	for i := 0; i < len(path) && t != nil && t.kind == Map; i++ {
		t = t.member(path[i])
	}
	return t != nil || p.beside.partial
}

// MayLackSome is false if MayLack is false for every path, on a node that is not partial.
func (p *Pillar) MayLackSome() bool { return len(p.lineage.absent) > 0 || p.beside != nil }

// ReadsBeyondItsClasses reports whether the node draws on other pillars than its own, or on a reading of its own.
func (p *Pillar) ReadsBeyondItsClasses() bool {
	return p.Options.Engine == Plain && (p.beside != nil || p.lineage.personal)
}

// MayLackAnything reports whether MayLack is true for every path.
func (p *Pillar) MayLackAnything() bool { return p.IsPartial() || p.beside != nil && p.beside.partial }

// MayGet reports whether a machine of the node may get the pillar with a number, besides the node's own.
func (p *Pillar) MayGet(number int32) bool {
	return p.beside != nil && slices.Contains(p.beside.numbers, number)
}
