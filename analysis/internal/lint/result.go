package lint

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
)

// A Result is what the rules found in one version of a model.
type Result struct {
	*model.Resolution
	Layouts *kubernetes.Layouts

	run     *run
	reports [][]report
	// keys is set by With.
	keys *keyIndex
	// findings are in order, and have passed the config and the ignore comments.
	findings []*finding.Finding
}

// Visible returns the findings that pass keep, with the hints for some files, in order. keep may be nil.
// Hints are many and quiet, so they are only worked out when wanted.
func (r *Result) Visible(keep func(*finding.Finding) bool, hinted ...*model.File) []*finding.Finding {
	findings := slices.DeleteFunc(slices.Clone(r.findings), func(f *finding.Finding) bool { return keep != nil && !keep(f) })
	hints := appendReports(nil, r.keyHints(r.keys, hinted), nil)
	for _, rule := range r.run.rules {
		if rule.Hints == nil || r.run.isRaised(rule) {
			continue
		}
		for _, file := range hinted {
			if file.Content().Entity == nil {
				continue
			}
			p := &ModelPass{&pass{rule: rule, run: r.run}, r.Resolution}
			rule.Hints(p, file)
			hints = appendReports(hints, p.findings, nil)
		}
	}
	return mergeInOrder(findings, r.run.settle(hints))
}

// FindingsIn returns the findings in one file, hints included, in order.
func (r *Result) FindingsIn(file *model.File) []*finding.Finding {
	return r.Visible(func(f *finding.Finding) bool { return f.Span.File.Path == file.Path }, file)
}
