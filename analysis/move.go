package analysis

import (
	"context"
	"fmt"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/move"
	"k8s-pillar-ls/analysis/internal/source"
)

// A PathMove is a file or a folder with the place that it goes to. Both are absolute.
type PathMove = move.Path

// A ClassMove moves classes, with everything that names them. It is proved to change no value but its Changes.
// Its TextEdits are for an editor that moves the files itself.
type ClassMove struct {
	*move.Plan
	snapshot *Snapshot
}

// MoveClass plans to rename a class, and every class in the folder of that name. The error says why it cannot be done.
func (s *Snapshot) MoveClass(ctx context.Context, old, name string) (*ClassMove, error) {
	return s.move(ctx, old, func(r *model.Resolution) (*move.Plan, error) { return move.Names(ctx, r, old, name) })
}

// MovePaths is MoveClass for one or more files or folders that have not moved yet. Where no class is among them, the
// move has no rewrites.
func (s *Snapshot) MovePaths(ctx context.Context, paths []PathMove) (*ClassMove, error) {
	what := "these files"
	if len(paths) == 1 {
		what = s.Relative(paths[0].From)
	}
	return s.move(ctx, what, func(r *model.Resolution) (*move.Plan, error) { return move.Paths(ctx, r, paths) })
}

func (s *Snapshot) move(ctx context.Context, what string, plan func(*model.Resolution) (*move.Plan, error)) (*ClassMove, error) {
	resolution, err := s.resolve(ctx)
	if err != nil {
		return nil, err
	}
	planned, err := plan(resolution)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("cannot move %s: %w", what, err)
	}
	return &ClassMove{planned, s}, nil
}

// resolve draws on an editor's check, and spares a command the rules.
func (s *Snapshot) resolve(ctx context.Context) (*model.Resolution, error) {
	if !s.IsLoaded() {
		return s.model.Resolve(ctx, nil, nil)
	}
	result, err := s.check(ctx, nil)
	if err != nil {
		return nil, err
	}
	return result.Resolution, nil
}

// MovableNames returns the names of the classes and of their folders, in order.
func (s *Snapshot) MovableNames() []string { return move.Movable(s.model) }

// Edit returns the move as an edit like any other.
func (m *ClassMove) Edit() *Edit {
	return &Edit{Rewrites: m.Rewrites, Extent: m.Extent(), Summary: m.Summary(m.snapshot.Relative, true)}
}

// Write makes the move on disk: all of it or, if one file cannot be written or ctx ends, none.
func (m *ClassMove) Write(ctx context.Context) error {
	s := m.snapshot
	if err := s.requireUnchanged(); err != nil {
		return err
	}
	err := source.WriteAll(ctx, m.Rewrites)
	for _, rewrite := range m.Rewrites {
		vacant := rewrite.File.Path
		if err != nil {
			vacant = rewrite.Target()
		}
		source.RemoveEmptyFolders(s.model.ClassFolder(), vacant)
	}
	return err
}
