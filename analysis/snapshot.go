package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/lint"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// A Snapshot is one immutable version of a model. It is safe for concurrent use.
type Snapshot struct {
	model *model.Model

	// latest is this version's result or, until that is there, the one of the last version that was checked.
	latest atomic.Pointer[lint.Result]
	// deployed is likewise the latest second phase. It is never nil.
	deployed atomic.Pointer[secondPhase]
	// shown is the second phase that Diagnostics has last drawn on.
	shown atomic.Pointer[lint.Deployments]
	// knownSchemas is likewise never nil.
	knownSchemas atomic.Pointer[schemasOf]
	// checking is a lock that a caller can stop waiting for.
	checking chan struct{}
}

// A Progress is told, from several goroutines, how many nodes are resolved. It may be nil.
type Progress func(done, total int)

// open lists the files of a model and reads its settings. A mistake in those is a *config.Error.
func open(fsys source.Overlay, at model.Location) (*Snapshot, error) {
	m, err := model.Open(fsys, at, setup)
	if err != nil {
		return nil, err
	}
	return newSnapshot(m, nil, new(secondPhase)), nil
}

func newSnapshot(m *model.Model, earlier *lint.Result, deployed *secondPhase) *Snapshot {
	s := &Snapshot{model: m, checking: make(chan struct{}, 1)}
	s.latest.Store(earlier)
	s.deployed.Store(deployed)
	s.knownSchemas.Store(new(schemasOf))
	return s
}

// with returns the snapshot after a change, which is s itself if the change is none of its business.
func (s *Snapshot) with(change model.Change) (*Snapshot, error) {
	m, err := s.model.With(change)
	switch {
	case err != nil:
		return nil, err
	case m == s.model:
		return s, nil
	}
	next := newSnapshot(m, s.latest.Load(), s.deployed.Load())
	next.knownSchemas.Store(s.knownSchemas.Load())
	return next, nil
}

// requireUnchanged is for a write, whose proof rests on every file and not only on those that are rewritten.
func (s *Snapshot) requireUnchanged() error {
	if now, err := s.with(model.Change{FS: disk, Rescan: true, Loose: s.model.Loose()}); err != nil || now != s {
		return fmt.Errorf("the model at %s has changed since it was read, so nothing is written; run the command again", s.Root())
	}
	return nil
}

// check resolves every node and runs every rule, once. It fails with a *model.TooLargeError, or when ctx ends.
func (s *Snapshot) check(ctx context.Context, progress Progress) (*lint.Result, error) {
	select {
	case s.checking <- struct{}{}:
		defer func() { <-s.checking }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	earlier := s.latest.Load()
	if s.IsChecked() {
		return earlier, nil
	}
	var resolved *model.Resolution
	if earlier == nil {
		go s.model.Schemas.Prepare()
	} else {
		resolved = earlier.Resolution
	}
	resolution, err := s.model.Resolve(ctx, resolved, progress)
	if err != nil {
		return nil, err
	}
	result, err := lint.Check(ctx, resolution, earlier)
	s.latest.Store(cmp.Or(result, earlier))
	return result, err
}

// IsChecked reports whether answers about this version come without a wait.
func (s *Snapshot) IsChecked() bool {
	latest := s.latest.Load()
	return latest != nil && latest.Model == s.model
}

// IsLoaded reports whether this or an earlier version has been checked.
func (s *Snapshot) IsLoaded() bool { return s.latest.Load() != nil }

// Root returns the model's folder.
func (s *Snapshot) Root() string { return s.model.Config.Root }

// Relative returns a path from the root, with slashes.
func (s *Snapshot) Relative(path string) string { return s.model.Config.Relative(path) }

// isModel reports whether a snapshot holds anything of reclass or Salt, rather than just a folder named classes.
func (s *Snapshot) isModel() bool {
	return s.model.Config.Exists() || s.model.Config.Kind != config.Salt || slices.ContainsFunc(s.model.Files(), func(file *model.File) bool {
		content := file.Content()
		return content.Entity != nil && (!content.Entity.IsEmpty() || content.IsPillar || model.HasClassSection(content.Doc.File.Text))
	})
}
