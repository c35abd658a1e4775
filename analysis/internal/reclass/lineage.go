package reclass

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"k8s-pillar-ls/analysis/internal/source"
)

// An Include is one class entry that a node's walk came upon, and what became of it.
type Include struct {
	// From is the class that lists the entry. It is nil for the node's own entries and for mapped ones.
	From *Entity
	// Name is the class's name on this node, with references expanded.
	Name string
	// Class is nil when there is no such class.
	Class *Entity
	// Number is the library's for the class.
	Number int32
	// Ignored is set for a missing class that the options tell reclass to skip.
	Ignored bool
	// IsSecret is set when Name is computed from a secret.
	IsSecret bool

	// entry is the position in From's list, or in the mapped entries followed by the node's.
	entry int32
	// first is the position in the merge order of the first class that this one brought in, or of itself.
	first int32
}

// A lineage is a node's classes in merge order. Nodes that list the same classes share one.
type lineage struct {
	// order holds each merged class once; the first mapped of them come from class_mappings.
	order  []Include
	mapped int
	// edits leads from the classes in order to the versions that stand for them, since revisions share that list.
	edits []classEdit
	// absent holds the entries that name a class of a tree that the checkout lacks.
	absent []Include
	// absentKeys holds the Key of the absence of each.
	absentKeys []string
	// sought holds the names of all classes that were looked for in vain, and all patterns.
	sought []string
	// expansions holds the names that each pattern has come to.
	expansions map[string][]string
	// computed holds the entries whose name has references.
	computed []Include
	problems []Problem
	// partial is set when a class is missing or unreadable, so that any value might be set after all.
	partial bool
	// awaitsClasses is set when a class is absent only for now.
	awaitsClasses bool
	// personal is set when the walk depended on the node itself.
	personal bool
	// possible holds the plain pillars that only some machines of the node get. It is nil if there are none.
	possible *lineage

	// before and after are the merged parameters of the mapped classes and of the others.
	before, after, exports *term
	// pending is how many values the last node with these classes evaluated.
	pending   atomic.Int32
	footprint int
	// numbers holds the number of each class in order.
	numbers []int32
	// isNoted belongs to the Readers.
	isNoted bool
}

// A classWalk puts the classes of one node in merge order.
type classWalk struct {
	*lineage
	ctx      context.Context
	resolver *Resolver
	input    *Input
	// automatic holds what reclass merges between the mapped classes and the node's.
	automatic []*term
	// progress is by class number.
	progress []walkProgress
	trail    []Include
	scratch  []Include
	// finished counts the classes in order whose top-level entry is complete.
	finished int
	inMapped bool
}

type walkProgress uint8

const (
	notMet walkProgress = iota
	entered
	merged
)

// walkClasses finds and merges a node's classes. earlier, if not nil, is its lineage before an edit.
func (r *Resolver) walkClasses(ctx context.Context, node *Input, mapped []ClassEntry, automatic []*term, earlier *lineage) *lineage {
	w := walks.Get().(*classWalk)
	*w = classWalk{lineage: &lineage{order: w.scratch[:0]}, ctx: ctx, resolver: r, input: node, automatic: automatic, progress: w.progress, trail: w.trail[:0], inMapped: true}
	w.list(nil, mapped, 0)
	w.inMapped, w.mapped, w.finished = false, len(w.order), len(w.order)
	w.list(nil, node.Entity.Classes, len(mapped))

	w.scratch, w.order = w.order, slices.Clone(w.order)

	w.mergeClasses(earlier)
	w.footprint += includeBytes*(len(w.order)+len(w.absent)+len(w.computed)) + footprintOf(w.problems)
	walked := w.lineage
	for _, include := range walked.order {
		w.progress[include.Number] = notMet
	}
	w.lineage, w.ctx, w.resolver, w.input = nil, nil, nil, nil
	walks.Put(w)
	return walked
}

func (l *lineage) mergeClasses(earlier *lineage) {
	hasNumber := func(include Include, number int32) bool { return include.Number == number }
	if earlier != nil && l.mapped == earlier.mapped && slices.EqualFunc(l.order, earlier.numbers, hasNumber) {
		l.numbers = earlier.numbers
		l.pending.Store(earlier.pending.Load())
	} else {
		earlier = new(lineage)
		l.numbers = make([]int32, len(l.order))
		for i, include := range l.order {
			l.numbers[i] = include.Number
		}
	}

	parameters := func(e *Entity) *term { return e.parameters }
	exports := func(e *Entity) *term { return e.exports }
	l.before = l.mergeSection(0, l.mapped, parameters, earlier, earlier.before)
	l.after = l.mergeSection(l.mapped, len(l.order), parameters, earlier, earlier.after)
	l.exports = l.mergeSection(0, len(l.order), exports, earlier, earlier.exports)
}

// mergeSection merges one section of a range of the classes. before, if not nil, is what that came to in earlier.
func (l *lineage) mergeSection(from, to int, section func(*Entity) *term, earlier *lineage, before *term) *term {
	former := formerMerge{merged: before}
	for i := from; i < to && before != nil; i++ {
		if old, class := earlier.classAt(i), l.classAt(i); old != class && section(old) != section(class) {
			former.edits = append(former.edits, layerEdit{section(old), section(class)})
		}
	}
	if before != nil && former.edits == nil {
		return before
	}
	const usualCount = 256
	layers := append(make([]*term, 0, usualCount), emptyMap)
	for i := from; i < to; i++ {
		if layer := section(l.classAt(i)); len(layer.items) > 0 {
			layers = append(layers, layer)
		}
	}
	merged, made := mergeAgain(layers, former)
	l.footprint += made
	return merged
}

var walks = sync.Pool{New: func() any { return new(classWalk) }}

func (w *classWalk) list(from *Entity, entries []ClassEntry, offset int) {
	start := len(w.order)
	for i, entry := range entries {
		if w.ctx.Err() != nil {
			return
		}
		include := Include{From: from, Name: entry.Name, entry: int32(offset + i), first: int32(len(w.order))}
		if entry.IsComputed() {
			w.personal = true
			var ok bool
			include.Name, include.IsSecret, ok = w.computeName(from, entry, start)
			if !ok {
				continue
			}
		}
		if !entry.IsComputed() && w.isPattern(entry.Name) {
			for _, name := range w.expand(entry.Name) {
				include.Name, include.first = name, int32(len(w.order))
				w.find(include, entry)
			}
		} else {
			w.find(include, entry)
		}
		if from == nil {
			w.finished = len(w.order)
		}
	}
}

func (w *classWalk) find(include Include, entry ClassEntry) {
	include.Class, include.Number = w.resolver.Classes.Class(include.Name)
	if entry.IsComputed() {
		w.computed = append(w.computed, include)
	}
	w.enter(include, entry)
}

func (w *classWalk) isPattern(name string) bool { return w.resolver.Options.IsPattern(name) }

// expand returns the classes that fit a pattern. Any other name, and a pattern that fits none, stands for itself.
func (w *classWalk) expand(name string) []string {
	if !w.isPattern(name) {
		return []string{name}
	}
	w.sought = append(w.sought, name)
	matches := w.resolver.Classes.Matching(name)
	if len(matches) == 0 {
		return []string{name}
	}
	if w.expansions == nil {
		w.expansions = map[string][]string{}
	}
	w.expansions[name] = matches
	return matches
}

func (w *classWalk) enter(include Include, entry ClassEntry) {
	if lacking := int(include.Number) + 1 - len(w.progress); lacking > 0 {
		w.progress = append(w.progress, make([]walkProgress, lacking)...)
	}
	switch {
	case include.Class == nil:
		w.missing(include, entry)
		return
	case w.progress[include.Number] == merged:
		return
	case w.progress[include.Number] == entered:
		w.reportCycle(include)
		return
	case len(w.trail) >= MaxIncludeDepth:
		w.fail(include.From, entry, Problem{
			Kind: LimitExceeded, Message: fmt.Sprintf("classes include each other deeper than the limit of %d", MaxIncludeDepth),
		})
		return
	}
	w.problems = append(w.problems, include.Class.Problems...)
	w.partial = w.partial || include.Class.partial

	w.progress[include.Number], w.trail = entered, append(w.trail, include)
	w.list(include.Class, include.Class.Classes, 0)
	w.progress[include.Number], w.trail = merged, w.trail[:len(w.trail)-1]
	w.order = append(w.order, include)
}

func (w *classWalk) fail(from *Entity, entry ClassEntry, problem Problem) {
	if problem.Span.File == nil {
		problem.Span = w.input.spanOf(entry)
	}
	w.problems = append(w.problems, problem)
	w.partial, w.personal = true, w.personal || from == nil
}

func (w *classWalk) missing(include Include, entry ClassEntry) {
	w.sought = append(w.sought, include.Name)
	problem := Problem{Kind: ClassNotFound, Class: include.Name, Message: fmt.Sprintf("class %s does not exist", include.Name)}
	switch {
	case w.resolver.Options.Engine == Plain:
		problem.Message = fmt.Sprintf("there is no pillar %s, so Salt reports an error in place of the node's pillar", include.Name)
	case w.isPattern(include.Name):
		problem.Message = fmt.Sprintf("no class fits the pattern %s", include.Name)
	}
	if include.IsSecret {
		problem.Class, problem.Message = "", "the class that this name comes to does not exist"
	}
	if entry.Element == nil {
		problem.Message += "; class_mappings gives it to this node"
	}
	var err error
	if include.Ignored, err = w.resolver.Options.IgnoresMissing(include.Name); err != nil {
		w.fail(include.From, entry, Problem{Kind: LimitExceeded, Message: err.Error()})
		return
	}
	absence := w.resolver.Classes.Absence(include.Name)
	switch {
	case absence.Key != "":
		w.absent, w.absentKeys = append(w.absent, include), append(w.absentKeys, absence.Key)
	case absence.Reason != "":
		w.absent, w.absentKeys = append(w.absent, include), append(w.absentKeys, "")
		w.partial, w.awaitsClasses = true, true
	case absence.IsAbsent:
		w.absent, w.absentKeys = append(w.absent, include), append(w.absentKeys, "")
		w.partial, problem.HeldBack = true, true
		if !include.Ignored && len(w.problems) == 0 {
			w.fail(include.From, entry, problem)
		}
	case !include.Ignored:
		w.fail(include.From, entry, problem)
	}
}

// reportCycle names a cycle from its least class, so that every node that meets it reports the same thing.
func (w *classWalk) reportCycle(closing Include) {
	start := slices.IndexFunc(w.trail, func(i Include) bool { return i.Name == closing.Name })
	cycle := append(slices.Clone(w.trail[start+1:]), closing)
	least := slices.Index(cycle, slices.MinFunc(cycle, func(a, b Include) int { return strings.Compare(a.From.Name, b.From.Name) }))
	cycle = slices.Concat(cycle[least:], cycle[:least])

	names := []string{cycle[0].From.Name}
	problem := Problem{Kind: ClassCycle}
	for i, step := range cycle {
		names = append(names, step.Name)
		if i > 0 && i < maxCycleSteps {
			span := step.From.Classes[step.entry].Element.Span()
			problem.Related = append(problem.Related, Related{span, fmt.Sprintf("%s includes %s", step.From.Name, step.Name)})
		}
	}
	problem.Message = "classes include each other in a circle, on which reclass crashes: " + spellCycle(names)
	w.fail(cycle[0].From, cycle[0].From.Classes[cycle[0].entry], problem)
}

const maxCycleSteps = 8

func spellCycle(names []string) string {
	if len(names) > maxCycleSteps+1 {
		names = append(names[:maxCycleSteps-1:maxCycleSteps-1], "…", names[len(names)-1])
	}
	return strings.Join(names, " → ")
}

// spanOf returns the place of a class entry, or the node's own for a mapped class.
func (n *Input) spanOf(entry ClassEntry) source.Span {
	if entry.Element == nil {
		return n.Entity.File.Span(0, 0)
	}
	return entry.Element.Span()
}
