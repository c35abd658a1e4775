package reclass

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
)

// An exporter is one node as inventory queries see it.
type exporter struct {
	name, environment string
	// exports is fully evaluated.
	exports *term
	// broken is why the node cannot be loaded, if it cannot.
	broken *Problem
	// clashes holds the exports that meet another fault than a missing value, which +IgnoreErrors does not excuse.
	clashes map[string]ProblemKind
}

// A gathering is the exports of all nodes.
type gathering struct {
	exporters []exporter
	// overLimit is set, and exporters is empty, when the exports are too large.
	overLimit bool
}

// A gatherer lets one goroutine gather for all. Unlike a sync.Once, it leaves the work to the next if that one gives up.
type gatherer struct {
	start  sync.Once
	turn   chan struct{}
	result *gathering
}

var exportsMessage = fmt.Sprintf("the exports that this query reads are past the limit of %d values or %d MB of text",
	MaxExpansion, MaxExpansion*valueBytes/1_000_000)

// gathered returns nil when ctx ends.
func (r *Resolver) gathered(ctx context.Context) *gathering {
	g := &r.gatherer
	g.start.Do(func() { g.turn = make(chan struct{}, 1) })
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-ctx.Done():
		return nil
	}
	if g.result == nil {
		g.result = r.gather(ctx)
	}
	return g.result
}

func (r *Resolver) gather(ctx context.Context) *gathering {
	var nodes []*Input
	if r.Inventory != nil {
		nodes = r.Inventory(ctx)
	}
	var exporters []exporter
	units := 0
	for _, node := range nodes {
		if ctx.Err() != nil || units > MaxExpansion || r.SharedFootprint() > MaxFootprint {
			break
		}
		if r.Options.inventoryIgnoresFailedNode && len(node.Entity.Problems) > 0 && node.Entity.Problems[0].Kind == YAMLSyntax {
			continue
		}
		draft := r.Draft(ctx, node)
		entry := exporter{name: node.Name, environment: draft.environment}
		if failure := draft.Failure(); failure != nil {
			entry.broken = new(*failure) // a pointer would keep all of the node's problems
		}
		draft.live.withoutQueries = true
		entry.clashes = draft.clashingExports()
		entry.exports = draft.live.freeze(draft.exports, 0)
		exporters = append(exporters, entry)
		units += entry.exports.units()
		if draft.live.overLimit {
			units += MaxExpansion
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil
	case units > MaxExpansion || r.SharedFootprint() > MaxFootprint:
		return &gathering{overLimit: true}
	}
	r.sharedFootprint.Add(int64(units * termBytes))
	slices.SortFunc(exporters, func(a, b exporter) int { return cmp.Compare(a.name, b.name) })
	return &gathering{exporters: exporters}
}
