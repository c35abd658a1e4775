package reclass

import (
	"iter"
	"slices"
	"sync"
)

// A Pillar is a resolved node. A problem spoils only the values that depend on it.
type Pillar struct {
	Input   *Input
	Options *Options
	// Problems are in the order in which reclass would meet them, unless the pillar is revised.
	Problems []Problem
	// Respellings lists the references that put a scalar into a string in Python's spelling, where that is not the
	// spelling that it was written in: None, True, or 493 for 0755.
	Respellings []*Reference
	// UsesInventory is set when a query makes the pillar depend on every other node.
	UsesInventory bool

	environment        string
	mapped             []ClassEntry
	lacksMappedClasses bool
	lineage, beside    *lineage
	late               *Entity
	automatic          []*term
	root, exports      *term
	// kept holds the results that are dear to work out again: above all, containers.
	// Keeping every scalar as well would double a large model's memory.
	kept resultTable
	// live is set for a pillar that one goroutine reads, and remembers every result. A draft also has its resolver.
	live     *evaluator
	resolver *Resolver

	footprint int
	history
}

// Remembering returns the pillar for one goroutine that reads much of it. It works each value out only once.
func (p *Pillar) Remembering() *Pillar {
	if p.live != nil {
		return p
	}
	private := *p
	private.live = &evaluator{Pillar: &private, results: make(resultTable, p.lineage.pending.Load())}
	return &private
}

var readers = sync.Pool{New: func() any { return &evaluator{results: resultTable{}} }}

// read lends an evaluator for one question. It changes nothing that is shared.
func (p *Pillar) read(question func(*evaluator)) {
	if p.live != nil {
		question(p.live)
		return
	}
	e := readers.Get().(*evaluator)
	*e = evaluator{Pillar: p, results: e.results, active: e.active[:0]}
	question(e)
	e.Pillar, e.results = nil, e.results.emptied(1<<5)
	readers.Put(e)
}

func (p *Pillar) force(t *term) (result *term) {
	if !t.kind.isPending() {
		return t
	}
	p.read(func(e *evaluator) { result = e.force(t) })
	return result
}

// Parameters returns the node's merged parameters.
func (p *Pillar) Parameters() Value { return p.valueOf(p.root) }

// Get returns the parameter at a path.
func (p *Pillar) Get(path ...string) Value { return p.Parameters().Get(path...) }

// Failure returns the problem with which reclass would stop, or nil if the node renders.
// Where it matters which of several that is, ask the pillar that InOrder returns.
func (p *Pillar) Failure() *Problem {
	var first *Problem
	for i := range p.Problems {
		switch problem := &p.Problems[i]; {
		case problem.Kind == KeyOrder || problem.excused:
		case !problem.deferred:
			return problem
		case first == nil || first.HeldBack && !problem.HeldBack:
			first = problem
		}
	}
	return first
}

// Describe returns a problem's message. That of a missing reference is only put together when someone reads it.
func (p *Pillar) Describe(problem *Problem) string {
	if problem.Message == "" {
		return p.Options.JoinPath(p.ShownPath(problem.Reference, problem.Path)) + " is not set"
	}
	return problem.Message
}

// IsPartial reports whether a class of the node is missing or unreadable, so that it may have any other value too.
func (p *Pillar) IsPartial() bool {
	return p.lineage.partial || p.Input.Entity.partial || p.lacksMappedClasses
}

// MayLack reports whether classes that could not be read might set something at path.
func (p *Pillar) MayLack(path ...string) bool {
	supplied, _ := p.mayBeSupplied(path)
	return supplied
}

// mayBeSupplied also says whether reclass would stop at the absent class, and so never get to the path.
func (p *Pillar) mayBeSupplied(path []string) (supplied, reclassStops bool) {
	for i, key := range p.lineage.absentKeys {
		if key != "" && len(path) > 0 && key == path[0] {
			return true, !p.lineage.absent[i].Ignored
		}
	}
	return p.IsPartial() || p.mayBeSuppliedBeside(path), p.lineage.awaitsClasses
}

// Entities yields the node's classes in merge order, and then the node itself.
func (p *Pillar) Entities() iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		for i := range p.lineage.order {
			if !yield(p.lineage.classAt(i)) {
				return
			}
		}
		yield(p.Input.Entity)
	}
}

// Merged returns the includes that brought the node's classes in, in merge order.
func (p *Pillar) Merged() []Include { return p.lineage.includes() }

// MergedBefore returns the classes that an absent one would be merged after.
func (p *Pillar) MergedBefore(absent Include) []Include { return p.Merged()[:absent.first] }

// Absent returns the entries that name classes of a tree which the checkout lacks.
func (p *Pillar) Absent() []Include { return p.lineage.absent }

// Sought returns the names of the classes that were looked for in vain, and the patterns among the entries.
func (p *Pillar) Sought() []string { return p.lineage.sought }

// Computed returns what the class entries with references came to on this node.
func (p *Pillar) Computed() []Include { return p.lineage.computed }

// Entry returns the class entry that an include stands for.
func (p *Pillar) Entry(include Include) ClassEntry {
	switch {
	case include.From != nil:
		return include.From.Classes[include.entry]
	case int(include.entry) < len(p.mapped):
		return p.mapped[include.entry]
	}
	return p.Input.Entity.Classes[int(include.entry)-len(p.mapped)]
}

// IncludePath returns the includes that first brought a class in, from the node's own entry down.
func (p *Pillar) IncludePath(class *Entity) []Include {
	var path []Include
	for _, include := range p.Merged() {
		// A class is merged before the one that includes it.
		if include.Class == class {
			path, class = append(path, include), include.From
		}
	}
	slices.Reverse(path)
	return path
}

// ClassNames returns the classes list that reclass reports, which is not the merge order.
func (p *Pillar) ClassNames() []string {
	names := []string{}
	merged := p.Merged()
	seen := make(map[string]bool, len(merged))
	add := func(entries []ClassEntry) {
		for _, entry := range entries {
			if entry.isDoubtful() {
				continue
			}
			for _, name := range p.Expansion(entry.Name) {
				if !seen[name] {
					seen[name], names = true, append(names, name)
				}
			}
		}
	}
	for _, include := range merged[:p.lineage.mapped] {
		add(include.Class.Classes)
	}
	add(p.mapped)
	for _, include := range merged[p.lineage.mapped:] {
		add(include.Class.Classes)
	}
	add(p.Input.Entity.Classes)
	return names
}

// Expansion returns the classes that a pattern has come to on the node, and any other name by itself.
func (p *Pillar) Expansion(name string) []string {
	if matches := p.lineage.expansions[name]; matches != nil {
		return matches
	}
	return []string{name}
}
