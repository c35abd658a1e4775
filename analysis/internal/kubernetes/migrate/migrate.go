// Package migrate rewrites network sections for another layout, and proves that no node changes by it.
package migrate

import (
	"context"
	"slices"

	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// A Request says what to migrate.
type Request struct {
	// To is the target. If it is empty, each node goes to the layout that it is known to need.
	To kubernetes.Layout
	// Wants picks the files to start from. Every class that shares a node with one of them is migrated too.
	Wants func(path string) bool
}

// A Plan is a verified migration.
type Plan struct {
	// Rewrites are in path order.
	Rewrites []source.Rewrite
	// Targets lists the layouts that are written.
	Targets []kubernetes.Layout
	// Verified lists the machines and pillars that were resolved again and found the same.
	Verified []string
	// Obstacles says what is left alone, and why. Notes says what else the user should know.
	Obstacles, Notes []Remark
	// OutOfReach lists the files that need a change but lie outside the root, behind a link.
	OutOfReach []string

	// after is the model with the rewrites made.
	after *model.Resolution
}

// A Remark is a sentence about a place.
type Remark struct {
	Span source.Span
	Text string
}

// IsComplete reports whether nothing that was asked for is left.
func (p *Plan) IsComplete() bool { return len(p.Obstacles) == 0 && len(p.OutOfReach) == 0 }

func makePlan(ctx context.Context, before *model.Resolution, layouts *kubernetes.Layouts, request Request) (*Plan, error) {
	all, err := findChains(before, layouts, request)
	if err != nil {
		return nil, err
	}
	chains := slices.Clone(all)
	plan := new(Plan)
	for _, c := range chains {
		c.rewrite()
	}
	for {
		chains = slices.DeleteFunc(chains, func(c *chain) bool { return c.blocked })
		plan.Rewrites = nil
		for _, c := range chains {
			plan.Rewrites = append(plan.Rewrites, c.rewrites...)
		}
		if len(plan.Rewrites) == 0 {
			plan.Verified = nil
			break
		}
		sound, err := plan.verify(ctx, before, chains)
		if err != nil {
			return nil, err
		}
		if sound {
			break
		}
	}
	plan.summarize(all)
	return plan, nil
}

func (p *Plan) summarize(chains []*chain) {
	slices.SortFunc(p.Rewrites, func(a, b source.Rewrite) int { return a.File.Span(0, 0).Compare(b.File.Span(0, 0)) })
	for _, c := range chains {
		p.Obstacles = append(p.Obstacles, c.obstacles...)
		p.OutOfReach = append(p.OutOfReach, c.outOfReach...)
		if !c.blocked && len(c.rewrites) > 0 {
			p.Notes = append(p.Notes, c.notes...)
			p.Targets = append(p.Targets, c.target)
		}
	}
	slices.Sort(p.Targets)
	p.Targets = slices.Compact(p.Targets)
	slices.Sort(p.OutOfReach)
	for _, remarks := range []*[]Remark{&p.Obstacles, &p.Notes} {
		slices.SortStableFunc(*remarks, func(a, b Remark) int { return a.Span.Compare(b.Span) })
		*remarks = slices.Compact(*remarks)
	}
}
