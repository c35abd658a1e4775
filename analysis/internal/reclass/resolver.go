package reclass

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// An Absence says whether a missing class belongs to a whole tree that the checkout lacks.
type Absence struct {
	IsAbsent bool
	// Key, if set, is the one top key under which such a class may set values. Otherwise it may set anything.
	Key string
	// Reason, if set, completes "it is absent, since …" for a class that will be there by the time it is needed.
	Reason string
}

// IsTotal reports whether the class is absent and may set anything.
func (a Absence) IsTotal() bool { return a.IsAbsent && a.Key == "" }

// A Library finds classes by name.
type Library interface {
	// Class returns nil when there is no such class. Each class has a small number of its own.
	Class(name string) (class *Entity, number int32)
	// Absence is asked about a class that does not exist.
	Absence(name string) Absence
	// Matching returns the names that fit a pattern, sorted.
	Matching(pattern string) []string
}

// An Input is what a node is resolved from.
type Input struct {
	Name string
	// PathName is what class_mappings_match_path matches.
	PathName string
	Entity   *Entity
	// Maker is the node from whose values a Builder made Entity.
	Maker *Pillar
	// Late, if set, holds what the class of its name will only state once the deployment is under way.
	// A reference that finds nothing else finds that.
	Late *Entity
	// ComesLate marks a node that is itself made late, so that reclass will find what is in Late.
	ComesLate bool
	// Beside holds the pillars that some machines get as well as the node's own. It is nil if none does.
	Beside *Entity
	// Optional holds the names of the pillars that need not exist.
	Optional map[string]bool
	// Alone marks a class that is resolved without a node, so that it gets no mapped classes.
	Alone bool
}

// A Resolver resolves the nodes of one version of a model. It is safe for concurrent use.
type Resolver struct {
	Options *Options
	Classes Library
	// Edited is set when a revision finds every class under the name that it had. It leads from each class that has
	// been edited to its new version.
	Edited map[*Entity]*Entity
	// Inventory returns the nodes that inventory queries see. The first query calls it, and another only if
	// the context of that one ends.
	Inventory func(context.Context) []*Input

	lineages sync.Map
	gatherer gatherer
	answers  sync.Map

	sharedFootprint atomic.Int64
}

// Resolve merges a node's classes and evaluates every value. It returns nil when ctx ends.
func (r *Resolver) Resolve(ctx context.Context, node *Input) *Pillar {
	return r.merge(ctx, node, nil).evaluate(ctx, (*evaluator).visitAll)
}

// evaluate finishes a merged pillar with the values that visit comes to. It returns nil when ctx ends.
func (p *Pillar) evaluate(ctx context.Context, visit func(*evaluator)) *Pillar {
	room := workrooms.Get().(*workroom)
	e := &room.evaluator
	*e = evaluator{Pillar: p, ctx: ctx, reporting: true, results: e.results, active: e.active[:0], revealed: e.revealed[:0]}
	// A class without a node has many problems, which are gathered in used room and then copied once.
	p.live, p.Problems = e, append(room.problems[:0], p.Problems...)
	e.evaluateWith(visit)
	room.problems, p.Problems = p.Problems, append([]Problem(nil), p.Problems...)
	clear(room.problems)
	e.noteHistory()
	p.kept, p.live, p.resolver = e.worthKeeping(), nil, nil
	p.footprint += e.footprintAfter(p.kept)
	e.Pillar, e.ctx, e.results = nil, nil, e.results.emptied(1<<12)
	workrooms.Put(room)
	if ctx.Err() != nil {
		return nil
	}
	return p
}

// A workroom is the memory that resolving one node leaves to the next.
type workroom struct {
	evaluator evaluator
	problems  []Problem
}

var workrooms = sync.Pool{New: func() any { return &workroom{evaluator: evaluator{results: resultTable{}}} }}

// Draft merges a node's classes and evaluates values only as they are asked for.
// Unlike a resolved pillar, a draft is not safe for concurrent use and lists only the problems met so far.
// Once ctx has ended, its values are not to be trusted.
func (r *Resolver) Draft(ctx context.Context, node *Input) *Pillar {
	p := r.merge(ctx, node, nil)
	p.live = &evaluator{Pillar: p, ctx: ctx, reporting: true, results: resultTable{}}
	p.footprint += footprintOf(p.Problems)
	return p
}

// merge puts a node's classes together. earlier, if not nil, is the same input before an edit of some classes.
func (r *Resolver) merge(ctx context.Context, node *Input, earlier *Pillar) *Pillar {
	p := &Pillar{Input: node, Options: r.Options, resolver: r, environment: r.Options.defaultEnvironment}
	if node.Entity.environment != nil {
		p.environment = node.Entity.environment.text
	}
	if earlier == nil {
		p.automatic = p.automaticParameters()
	} else {
		p.automatic = earlier.automatic
	}
	if !node.Alone && r.Options.classMappings != nil {
		mapper := compiler{Options: r.Options, entity: newEntity("", node.Entity.File)}
		names, err := r.Options.mappedClasses(node)
		if err != nil {
			p.Problems = []Problem{{Kind: LimitExceeded, Span: node.Entity.File.Span(0, 0), Message: err.Error()}}
			p.lacksMappedClasses = true
		}
		for _, name := range names {
			if !strings.ContainsAny(name, " /") {
				mapper.addClass(name, nil)
			}
		}
		p.mapped = mapper.entity.Classes
	}
	if r.Options.Engine == Plain {
		return r.mergePlain(ctx, p)
	}
	var former formerMerge
	if earlier == nil {
		p.lineage = r.lineageOf(ctx, p, nil)
	} else {
		p.lineage = r.lineageOf(ctx, p, earlier.lineage)
		former = earlier.formerMerge(p.lineage)
	}
	p.late = node.Late
	if p.late != nil && !p.IsPartial() {
		if class, number := r.Classes.Class(p.late.Name); class != nil && !slices.Contains(p.lineage.numbers, number) {
			p.late = nil
		}
	}
	p.Problems = slices.Concat(p.Problems, node.Entity.Problems, p.lineage.problems)
	p.loadProblems = len(p.Problems)
	var rootBytes, exportsBytes int
	p.root, rootBytes = mergeAgain(slices.Concat([]*term{p.lineage.before}, p.automatic, []*term{p.lineage.after, node.Entity.parameters}), former)
	p.exports, exportsBytes = mergeAndMeasure(p.lineage.exports, node.Entity.exports)
	p.footprint += rootBytes + exportsBytes
	return p
}

func (r *Resolver) lineageOf(ctx context.Context, p *Pillar, earlier *lineage) *lineage {
	var key strings.Builder
	for _, entries := range [][]ClassEntry{p.mapped, p.Input.Entity.Classes} {
		for _, entry := range entries {
			key.WriteString(entry.Name)
			key.WriteByte(' ')
		}
		key.WriteByte('/')
	}
	if shared, ok := r.lineages.Load(key.String()); ok {
		return shared.(*lineage)
	}
	walked := earlier.withEdits(r.Edited)
	if walked == nil {
		walked = r.walkClasses(ctx, p.Input, p.mapped, p.automatic, earlier)
	}
	if walked.personal || ctx.Err() != nil {
		p.footprint += walked.footprint
		return walked
	}
	shared, known := r.lineages.LoadOrStore(key.String(), walked)
	if !known {
		r.sharedFootprint.Add(int64(walked.footprint))
	}
	return shared.(*lineage)
}
