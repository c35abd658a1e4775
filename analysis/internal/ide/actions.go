package ide

import (
	"context"
	"errors"
	"fmt"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/kubernetes/migrate"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/words"
)

// An Action is an edit that is on offer. Listing it is quick; the edit is worked out and proved when it is asked for.
type Action struct {
	Title       string
	IsPreferred bool
	// Mends lists the findings that the action is offered for.
	Mends []*finding.Finding
	// Work returns the edit, or an error that says why there can be none.
	Work func(context.Context) (*Edit, error)
}

// An Edit is a proved change of some files.
type Edit struct {
	Rewrites []source.Rewrite
	// Extent says in a few words how far it reaches, and Summary what the user should read once it is made.
	Extent  string
	Summary []string
}

func editOf(rewrites []source.Rewrite, err error) (*Edit, error) {
	return &Edit{Rewrites: rewrites}, err
}

// QuickFixes returns the fixes for the findings between two offsets.
func (v *View) QuickFixes(start, end int) []Action {
	const mostFixes = 10
	var actions []Action
	var outdated []*finding.Finding
	for _, f := range v.findingsAt(start, end) {
		if f.Migrates {
			outdated = append(outdated, f)
		}
		if len(actions) >= mostFixes {
			continue
		}
		for _, fix := range f.Fixes {
			actions = append(actions, Action{
				Title: fix.Title, Mends: []*finding.Finding{f}, IsPreferred: fix.Effect != finding.ChangesNothing,
				Work: func(ctx context.Context) (*Edit, error) { return editOf(v.Verify(ctx, fix, f.Nodes())) },
			})
		}
		actions = append(actions, v.defineParameter(f)...)
		actions = append(actions, v.addMissingKey(f)...)
	}
	if outdated == nil {
		return actions
	}
	own := v.Layouts.OfMost(v.Including(v.Open.Path))
	for _, target := range []kubernetes.Layout{own.Layout, own.Layout.Other()} {
		actions = append(actions, Action{
			Title: fmt.Sprintf("Migrate to the %s layout, read by %s", target, target.Period()),
			Mends: outdated, IsPreferred: target == own.Layout && own.IsKnown(),
			Work: func(ctx context.Context) (*Edit, error) { return v.migrateOpenFile(ctx, target) },
		})
	}
	return actions
}

// findingsAt returns the findings between two offsets or, with the cursor beside one, those on its lines.
func (v *View) findingsAt(start, end int) []*finding.Finding {
	file := v.Open.Source()
	var near, touched []*finding.Finding
	for _, f := range v.FindingsIn(v.Open) {
		if f.Span.Start <= end && f.Span.End >= start {
			touched = append(touched, f)
		} else if f.Span.Start <= file.LineAt(end).End && f.Span.End >= file.LineAt(start).Start {
			near = append(near, f)
		}
	}
	if touched == nil {
		return near
	}
	return touched
}

func (v *View) migrateOpenFile(ctx context.Context, target kubernetes.Layout) (*Edit, error) {
	migration, err := migrate.Run(ctx, v.Result, migrate.Request{To: target, Wants: func(path string) bool { return path == v.Open.Path }})
	switch {
	case err != nil:
		return nil, err
	case len(migration.Rewrites) > 0:
		extent := words.Count(len(migration.Rewrites), "file")
		if len(migration.Verified) > 0 {
			extent += ", " + words.Count(len(migration.Verified), "node") + " verified"
		}
		return &Edit{Rewrites: migration.Rewrites, Extent: extent, Summary: migration.Summary(v.Config.Relative, true)}, nil
	case len(migration.Obstacles) > 0:
		obstacle := migration.Obstacles[0]
		return nil, errors.New(v.Config.Place(obstacle.Span) + ": " + obstacle.Text)
	case len(migration.OutOfReach) > 0:
		return nil, errors.New("the file is outside the model, behind a link")
	}
	return nil, errors.New("nothing here changes in that layout")
}

// FixAll returns one action with every fix for the open file that changes no node and loses no text, or none.
// Editors run it on save, so it never migrates, and where its proof fails it just does nothing.
func (v *View) FixAll() []Action {
	tidy := finding.Fix{Effect: finding.Tidies}
	for _, f := range v.FindingsIn(v.Open) {
		for _, fix := range f.Fixes {
			if fix.Effect == finding.Tidies {
				tidy.Edits = append(tidy.Edits, fix.Edits...)
			}
		}
	}
	if tidy.Edits == nil {
		return nil
	}
	return []Action{{Title: "Fix all that is safe to fix", Work: func(ctx context.Context) (*Edit, error) {
		rewrites, _ := v.Verify(ctx, tidy, nil)
		return editOf(rewrites, ctx.Err())
	}}}
}
