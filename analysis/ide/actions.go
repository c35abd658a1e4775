package ide

import (
	"context"
	"fmt"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/migrate"
	"k8s-pillar-ls/analysis/source"
	"k8s-pillar-ls/analysis/words"
	"k8s-pillar-ls/schema"
)

// An Action is a verified edit, or the reason why there is none.
type Action struct {
	Title    string
	Rewrites []source.Rewrite
	// Refusal is set instead of Rewrites.
	Refusal     string
	IsPreferred bool
	// Mends lists the findings that the action is offered for.
	Mends []*finding.Finding
	// Summary holds what the user should read once the edit is made.
	Summary []string
}

// QuickFixes returns the fixes for the findings between two offsets.
func (v *View) QuickFixes(ctx context.Context, start, end int) ([]Action, error) {
	file := v.Open.Source()
	var near, touched []*finding.Finding
	for _, f := range v.FindingsIn(v.Open) {
		if f.Span.Start <= end && f.Span.End >= start {
			touched = append(touched, f)
		} else if f.Span.Start <= file.LineAt(end).End && f.Span.End >= file.LineAt(start).Start {
			near = append(near, f)
		}
	}
	// With the cursor beside a finding, that one is meant.
	if touched == nil {
		touched = near
	}

	const mostVerified = 10
	var actions []Action
	var outdated []*finding.Finding
	for _, f := range touched {
		if f.Migrates {
			outdated = append(outdated, f)
		}
		if len(actions) >= mostVerified {
			continue
		}
		for _, fix := range f.Fixes {
			action := Action{Title: fix.Title, Mends: []*finding.Finding{f}, IsPreferred: fix.Effect != finding.ChangesNothing}
			actions = append(actions, action.outcome(v.Verify(ctx, fix, f.Nodes)))
		}
		actions = append(actions, v.defineParameter(ctx, f)...)
	}
	if outdated == nil {
		return actions, ctx.Err()
	}
	own := v.Layouts.OfMost(v.Including(v.Open.Path))
	for _, target := range []schema.Layout{own.Layout, own.Layout.Other()} {
		migration, err := v.migrateOpenFile(ctx, target)
		if err != nil {
			return nil, err
		}
		action := v.migrationAction(migration, target)
		action.Mends = outdated
		action.IsPreferred = target == own.Layout && own.IsKnown() && action.Refusal == ""
		actions = append(actions, action)
	}
	return actions, nil
}

func (a Action) outcome(rewrites []source.Rewrite, err error) Action {
	a.Rewrites = rewrites
	if err != nil {
		a.Rewrites, a.Refusal, a.IsPreferred = nil, err.Error(), false
	}
	return a
}

func (v *View) migrateOpenFile(ctx context.Context, target schema.Layout) (*analysis.Migration, error) {
	return v.Migrate(ctx, migrate.Request{To: target, Wants: func(path string) bool { return path == v.Open.Path }})
}

func (v *View) migrationAction(migration *analysis.Migration, target schema.Layout) Action {
	action := Action{Title: fmt.Sprintf("Migrate to the %s layout, read by %s", target, target.Period()), Rewrites: migration.Rewrites}
	switch {
	case len(migration.Rewrites) > 0:
		action.Title += " (" + words.Count(len(migration.Rewrites), "file")
		if len(migration.Verified) > 0 {
			action.Title += ", " + words.Count(len(migration.Verified), "node") + " verified"
		}
		action.Title += ")"
		action.Summary = migration.Summary(v.Config.Relative, true)
	case len(migration.Obstacles) > 0:
		obstacle := migration.Obstacles[0]
		action.Refusal = v.Config.Place(obstacle.Span) + ": " + obstacle.Text
	case len(migration.OutOfReach) > 0:
		action.Refusal = "the file is outside the model, behind a link"
	default:
		action.Refusal = "nothing here changes in that layout"
	}
	return action
}

// FixAll returns one action with every fix for the open file that changes no node and loses no text, or nil.
// Editors run it on save, so it never migrates.
func (v *View) FixAll(ctx context.Context) (*Action, error) {
	tidy := finding.Fix{Effect: finding.Tidies}
	for _, f := range v.FindingsIn(v.Open) {
		for _, fix := range f.Fixes {
			if fix.Effect == finding.Tidies {
				tidy.Edits = append(tidy.Edits, fix.Edits...)
			}
		}
	}
	if tidy.Edits == nil {
		return nil, nil
	}
	rewrites, err := v.Verify(ctx, tidy, nil)
	if err != nil {
		return nil, ctx.Err()
	}
	return &Action{Title: "Fix all that is safe to fix", Rewrites: rewrites}, nil
}
