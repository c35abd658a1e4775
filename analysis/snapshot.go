// Package analysis is the one door through which the commands and the server ask about a model.
package analysis

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync/atomic"

	"k8s-pillar-ls/analysis/baseline"
	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/rules"
	"k8s-pillar-ls/analysis/source"
)

// A Snapshot is one immutable version of a model. It is safe for concurrent use.
type Snapshot struct {
	*model.Model

	// memo is from this snapshot's check, or else from that of the latest ancestor which had one.
	memo     atomic.Pointer[rules.Memo]
	checking chan struct{}
	report   atomic.Pointer[Report]
}

// A Report is a snapshot that has been resolved and checked.
type Report struct {
	*rules.Result
}

// Open lists the files of a model and reads its settings. A mistake in those is a *config.Error.
func Open(fsys source.Overlay, at model.Location) (*Snapshot, error) {
	m, err := model.Open(fsys, at)
	if err != nil {
		return nil, err
	}
	return newSnapshot(m, nil), nil
}

func newSnapshot(m *model.Model, memo *rules.Memo) *Snapshot {
	s := &Snapshot{Model: m, checking: make(chan struct{}, 1)}
	s.memo.Store(memo)
	return s
}

// With returns the snapshot after a change.
func (s *Snapshot) With(change model.Change) (*Snapshot, error) {
	m, err := s.Model.With(change)
	if err != nil {
		return nil, err
	}
	if changed, ok := m.ChangedSince(s.Model); ok && len(changed) == 0 && len(change.Texts)+len(change.Reverted) == 0 && s.InputsHold(m.FS) {
		return s, nil
	}
	return newSnapshot(m, s.memo.Load()), nil
}

// Check resolves every node and runs every rule, once. It fails with a *model.TooLargeError, or when ctx ends.
// progress, if not nil, is told how many nodes are done.
func (s *Snapshot) Check(ctx context.Context, progress func(done, total int)) (*Report, error) {
	select {
	case s.checking <- struct{}{}:
		defer func() { <-s.checking }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if report := s.report.Load(); report != nil {
		return report, nil
	}
	result, err := rules.Check(ctx, s.Model, s.memo.Load(), progress)
	if err != nil {
		return nil, err
	}
	s.memo.Store(result.Memo)
	s.report.Store(&Report{result})
	return s.report.Load(), nil
}

// Checked returns the report if Check has finished, and else nil.
func (s *Snapshot) Checked() *Report { return s.report.Load() }

// ReadBaseline reads the baseline at an absolute path. It returns nil for the empty path, and for the configured baseline
// before it is first written.
func (r *Report) ReadBaseline(path string) (*baseline.Baseline, error) {
	if path == "" {
		return nil, nil
	}
	text, err := r.FS.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && path == r.Config.Baseline {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the baseline %s: %s", path, source.Reason(err))
	}
	known, err := baseline.Parse(path, text)
	if err != nil {
		return nil, fmt.Errorf("cannot use the baseline %s: %w", path, err)
	}
	return known, nil
}

// FindingsIn returns the findings in one file, hints included, in order.
func (r *Report) FindingsIn(file *model.File) []*finding.Finding {
	findings := r.Hints(file)
	for _, f := range r.Findings {
		if f.Span.File.Path == file.Path {
			findings = append(findings, f)
		}
	}
	slices.SortFunc(findings, finding.Compare)
	return findings
}
