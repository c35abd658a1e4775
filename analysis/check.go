package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"k8s-pillar-ls/analysis/internal/baseline"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/lint"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// A Check is what the rules found in a scope, before any baseline.
type Check struct {
	scope     *Scope
	models    []checkedModel
	withHints bool
	// refusal is set for a model that is too large to check. No path, severity or baseline lets that pass.
	refusal *Reported
}

type checkedModel struct {
	*lint.Result
	deployments *lint.Deployments
	snapshot    *Snapshot
	// findings are those in the scope.
	findings []*Finding
}

// A Report is the outcome of a check.
type Report struct {
	// Findings are in order.
	Findings []Reported
	Summary  Summary
}

// A Reported is a finding with the model that it is in.
type Reported struct {
	*Finding
	Snapshot *Snapshot
}

// Check checks every model of the scope, and keeps what is wrong in its paths.
func (s *Scope) Check(ctx context.Context, withHints bool, progress Progress) (*Check, error) {
	check := &Check{scope: s, withHints: withHints}
	for _, snapshot := range s.snapshots {
		result, deployments, err := snapshot.checkDeployed(ctx, progress)
		if tooLarge, ok := errors.AsType[*model.TooLargeError](err); ok {
			return &Check{refusal: &Reported{tooLarge.Finding, snapshot}}, nil
		} else if err != nil {
			return nil, err
		}
		check.models = append(check.models, checkedModel{result, deployments, snapshot, s.findingsOf(result, withHints)})
	}
	return check, s.requireFiles("check")
}

// IsRefused reports whether a model was too large to check.
func (c *Check) IsRefused() bool { return c.refusal != nil }

func (s *Scope) findingsOf(result *lint.Result, withHints bool) []*Finding {
	named := map[string]bool{}
	for _, node := range result.Machines {
		if node.Origin == model.FromFile && s.holds(result.Model, node.Place.File.Path) {
			named[node.ID] = true
		}
	}
	// Neither a model without its system classes nor a node file that does not render may pass for clean.
	concernsScope := func(f *Finding) bool {
		return f.Severity == Error && (f.IsEverywhere || len(named) > 0 && slices.ContainsFunc(f.Nodes(), func(id string) bool { return named[id] }))
	}
	var hinted []*model.File
	if withHints {
		hinted = s.filesOf(result.Model)
	}
	findings := result.Visible(func(f *Finding) bool { return s.holds(result.Model, f.Span.File.Path) || concernsScope(f) }, hinted...)
	return slices.DeleteFunc(result.SoftenLibraries(findings, s.paths), func(f *Finding) bool { return !withHints && f.Severity == Hint })
}

// fold returns the findings as they are shown and counted.
func (c *Check) fold(findings []*Finding) []*Finding {
	return slices.DeleteFunc(finding.Fold(findings), func(f *Finding) bool { return !c.withHints && f.Severity == Hint })
}

// WriteBaseline records the findings in the file at an absolute path, and returns how many they are.
// What the file already says about other paths stays.
func (c *Check) WriteBaseline(path string) (count int, err error) {
	known := baseline.New(path)
	text, err := disk.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, fmt.Errorf("cannot write %s: %s", path, source.Reason(err))
	}
	if text != "" {
		known, err = baseline.Parse(path, text)
		if err != nil {
			return 0, fmt.Errorf("will not overwrite %s: %w", path, err)
		}
		if known.Findings == nil {
			return 0, fmt.Errorf("will not overwrite %s: it has no findings, so it is no baseline", path)
		}
	}
	// What the file says so far is about the model that it lies in, also when it is now written for another.
	home := findRoot(disk, filepath.Dir(path))
	isGuest := home != "" && slices.ContainsFunc(c.models, func(m checkedModel) bool { return m.Config.Root != home })
	if isGuest && !slices.ContainsFunc(c.models, func(m checkedModel) bool { return m.Config.Baseline == path }) {
		known.Assign(home)
	}
	for _, m := range c.models {
		isChecked := func(file string) bool { return c.scope.holds(m.Model, file) }
		known.Replace(m.Model, m.findings, isChecked, len(c.models) > 1 || isGuest)
		count += len(c.fold(m.findings))
	}
	if err := source.WriteFile(path, known.Text()); err != nil {
		return 0, fmt.Errorf("cannot write %s: %s", path, source.Reason(err))
	}
	return count, nil
}

// Report leaves out the findings of the baseline at an absolute path or, for "", of each model's own.
func (c *Check) Report(baselinePath string) (*Report, error) {
	if c.refusal != nil {
		return &Report{Findings: []Reported{*c.refusal}, Summary: Summary{Errors: 1}}, nil
	}
	report := new(Report)
	// Several models may draw on one baseline.
	baselines := map[string]*baseline.Baseline{}
	for _, m := range c.models {
		path := cmp.Or(baselinePath, m.Config.Baseline)
		if baselines[path] == nil {
			read, err := baseline.Read(m.Model, path)
			if err != nil {
				return nil, err
			}
			baselines[path] = read
		}
		fresh := c.fold(baselines[path].Filter(m.Model, m.findings))
		for _, f := range fresh {
			report.Findings = append(report.Findings, Reported{f, m.snapshot})
		}
		report.Summary.addFindings(fresh, max(len(c.fold(m.findings))-len(fresh), 0))
		files := report.Summary.addFiles(m.Resolution, c.scope.filesOf(m.Model))
		report.Summary.addNodes(m, m.MachinesIncluding(files))
	}
	slices.SortStableFunc(report.Findings, func(a, b Reported) int { return finding.Compare(a.Finding, b.Finding) })
	return report, nil
}
