package reclass

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A plainWalk merges the pillars of one node. A pillar that is included a second time is merged a second time,
// without its own includes.
type plainWalk struct {
	*classWalk
	// read holds each pillar as it was first read.
	read map[int32]*Entity
	// side walks the pillars that only some machines get. In that walk, isSide is set.
	side   *plainWalk
	isSide bool
}

func (r *Resolver) newPlainWalk(ctx context.Context, node *Input, isSide bool) *plainWalk {
	walk := &classWalk{lineage: &lineage{after: emptyMap}, ctx: ctx, resolver: r, input: node}
	return &plainWalk{classWalk: walk, read: map[int32]*Entity{}, isSide: isSide}
}

func (r *Resolver) mergePlain(ctx context.Context, p *Pillar) *Pillar {
	own := p.Input.Entity
	p.lineage = r.newPlainWalk(ctx, p.Input, false).run(own.Classes)
	if beside := p.Input.Beside; beside != nil {
		walk, _ := r.lineages.LoadOrStore(beside, sync.OnceValue(func() *lineage {
			walked := r.newPlainWalk(ctx, p.Input, true).run(beside.Classes)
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

func (w *plainWalk) run(entries []ClassEntry) *lineage {
	w.after = w.mergeList(nil, entries, nil)
	if w.side != nil {
		w.possible = w.side.finish()
		w.footprint += w.possible.footprint
	}
	return w.finish()
}

func (w *plainWalk) finish() *lineage {
	for _, include := range w.order {
		w.numbers = append(w.numbers, include.Number)
	}
	w.footprint += includeBytes*len(w.order) + footprintOf(w.problems)
	return w.lineage
}

func (w *plainWalk) mergeList(from *Entity, entries []ClassEntry, under []string) *term {
	layers := []*term{emptyMap}
	for i, entry := range entries {
		for _, name := range w.namesOf(entry) {
			if w.ctx.Err() != nil {
				return emptyMap
			}
			include := Include{From: from, Name: name, entry: int32(i), first: int32(len(w.order))}
			include.Class, include.Number = w.resolver.Classes.Class(name)
			if entry.isDoubtful() && !w.isSide {
				layers = append(layers, w.mergeInDoubt(include, entry, under))
			} else {
				layers = append(layers, w.mergeOne(include, entry, under))
			}
		}
	}
	return w.overlay(layers...)
}

// namesOf returns a name that leads to no pillar only if the entry has none that does.
func (w *plainWalk) namesOf(entry ClassEntry) []string {
	names := w.expand(entry.Name)
	if entry.Terms == nil || entry.Terms.Also == "" {
		return names
	}
	w.sought = append(w.sought, entry.Terms.Also, entry.Name)
	isMissing := func(name string) bool {
		class, _ := w.resolver.Classes.Class(name)
		return class == nil
	}
	if found := slices.DeleteFunc(slices.Concat(w.expand(entry.Terms.Also), names), isMissing); len(found) > 0 {
		return found
	}
	return names
}

func (w *plainWalk) mergeOne(include Include, entry ClassEntry, under []string) *term {
	terms := entry.Terms
	if terms == nil {
		terms = new(Terms)
	}
	under = slices.Concat(under, terms.Under)
	switch {
	case include.Class == nil && (terms.IsOptional || w.input.Optional[include.Name]):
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
		w.noteProblems(include.Class)
		include.Class = include.Class.placedUnder(under)
		w.trail = append(w.trail, include)
		included = w.mergeList(include.Class, include.Class.Classes, under)
		w.trail = w.trail[:len(w.trail)-1]
	}
	w.order = append(w.order, include)
	return w.overlay(included, include.Class.parameters)
}

func (w *plainWalk) noteProblems(pillar *Entity) {
	w.problems = append(w.problems, pillar.Problems...)
	w.partial = w.partial || pillar.partial
	if pillar.lacks == nil {
		return
	}
	// Whether there is a reason may change with any file.
	w.personal = true
	if !w.resolver.Classes.Absence(pillar.lacks.Path).IsAbsent {
		w.problems = append(w.problems, pillar.lacks.Problem)
	}
}

func (w *plainWalk) overlay(layers ...*term) *term {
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
		member := placed.parameters.named(name)
		if secret.IsEntry(name, secret.Placeholder) {
			member = member.asSecret()
		}
		placed.parameters = newMap("", member)
	}
	return &placed
}

// asSecret returns a copy that is marked at every level, so that it stays so in any merge.
func (t *term) asSecret() *term {
	marked := *t
	marked.flags |= sensitive
	marked.items = make([]*term, len(t.items))
	for i, item := range t.items {
		marked.items[i] = item.asSecret()
	}
	return &marked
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
