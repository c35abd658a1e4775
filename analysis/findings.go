package analysis

import (
	"context"
	"errors"
	"slices"

	"k8s-pillar-ls/analysis/internal/baseline"
	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

type (
	// A Finding is one cause of trouble, at the place that causes it.
	Finding = finding.Finding
	// Severity says how much a finding matters. Greater is worse.
	Severity = finding.Severity
	// An Excerpt is the line of a finding, with its secrets hidden.
	Excerpt = display.Excerpt
	// An Identity is what stays of a finding when lines move.
	Identity = baseline.Identity
)

// The severities.
const (
	Hint    = finding.Hint
	Info    = finding.Info
	Warning = finding.Warning
	Error   = finding.Error
)

// ParseSeverity is the inverse of Severity.String.
func ParseSeverity(name string) (Severity, bool) { return finding.ParseSeverity(name) }

// Excerpt returns the line of one of the snapshot's findings.
func (s *Snapshot) Excerpt(f *Finding) Excerpt { return display.ExcerptOf(s.model, f.Span, f.MeantKey) }

// Identify returns the identity of one of the snapshot's findings.
func (s *Snapshot) Identify(f *Finding) Identity { return baseline.Identify(s.model, f) }

// Diagnostics returns what an editor shows of a model, in order: the findings that its baseline does not know,
// with the hints for the open files. A fault that keeps the model from being checked is a finding too.
// Those of the templates are an earlier version's until CheckTemplates has run. It fails only when ctx ends.
func (p Project) Diagnostics(ctx context.Context, open []string, progress Progress) ([]*Finding, error) {
	if mistake, ok := errors.AsType[*config.Error](p.Err); ok {
		return []*Finding{settingsFault(mistake.Span, mistake.Message+"; the model is not checked until this is mended")}, nil
	}
	if !p.IsModel() {
		return nil, nil
	}
	result, err := p.Snapshot.check(ctx, progress)
	if tooLarge, ok := errors.AsType[*model.TooLargeError](err); ok {
		return []*Finding{tooLarge.Finding}, nil
	} else if err != nil {
		return nil, err
	}
	var hinted []*model.File
	for _, path := range open {
		if file := result.File(path); file != nil {
			hinted = append(hinted, file)
		}
	}
	deployments := p.Snapshot.deployed.Load().Deployments
	p.Snapshot.shown.Store(deployments)
	visible := result.With(deployments).Visible(nil, hinted...)
	findings := result.SoftenLibraries(visible, nil)
	known, err := baseline.Read(result.Model, result.Config.Baseline)
	if err != nil {
		return append(findings, settingsFault(source.NewFile(result.Config.Baseline, "").Span(0, 0), err.Error())), nil
	}
	isQuiet := func(f *Finding) bool { return f.Severity == Hint && !slices.Contains(open, f.Span.File.Path) }
	return slices.DeleteFunc(finding.Fold(known.Filter(result.Model, findings)), isQuiet), nil
}

func settingsFault(span Span, message string) *Finding {
	return &Finding{Rule: "config", Severity: Error, Span: span, Message: message}
}
