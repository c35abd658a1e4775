package lint

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// A Result is what the rules found in one version of a model.
type Result struct {
	*model.Resolution
	Layouts *kubernetes.Layouts

	run *run
	// findings are in order, and have passed the config and the ignore comments.
	findings []*finding.Finding
}

// Visible returns the findings that pass keep, with the hints for some files, in order. keep may be nil.
// Hints are many and quiet, so they are only worked out when wanted.
func (r *Result) Visible(keep func(*finding.Finding) bool, hinted ...*model.File) []*finding.Finding {
	findings := slices.DeleteFunc(slices.Clone(r.findings), func(f *finding.Finding) bool { return keep != nil && !keep(f) })
	var hints collector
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
			hints.add(p.findings, nil)
		}
	}
	if hints.findings != nil {
		findings = append(findings, r.run.settle(hints.findings)...)
		slices.SortStableFunc(findings, finding.Compare)
	}
	return findings
}

// FindingsIn returns the findings in one file, hints included, in order.
func (r *Result) FindingsIn(file *model.File) []*finding.Finding {
	return r.Visible(func(f *finding.Finding) bool { return f.Span.File.Path == file.Path }, file)
}

// gather makes one finding of the reports that have one cause. wider holds those about clusters and the model.
func (r *run) gather(wider [][]*finding.Finding) *Result {
	var found collector
	for _, records := range r.files {
		for i := 0; records != nil && i < len(records.records); i++ {
			found.add(records.records[i].findings, r.NodesOf(records.file))
		}
	}
	for _, records := range r.nodes {
		for i := range records.records {
			found.add(records.records[i].findings, records.node)
		}
	}
	for _, findings := range wider {
		found.add(findings, nil)
	}
	return &Result{Resolution: r.Resolution, Layouts: r.layouts, run: r, findings: r.settle(found.findings)}
}

// settle applies the config and the ignore comments, and sorts.
func (r *run) settle(findings []*finding.Finding) []*finding.Finding {
	findings = slices.DeleteFunc(findings, func(f *finding.Finding) bool {
		// Raising a rule that is an error does not turn its hints into errors too.
		if severity, isSet := r.Config.Severities[f.Rule]; isSet && (f.Severity > finding.Hint || !f.BreaksNodes || severity == finding.Off) {
			f.Severity = severity
		}
		return f.Severity == finding.Off || r.Config.Excludes(f.Span.File.Path) || r.isSuppressed(f)
	})
	slices.SortFunc(findings, finding.Compare)
	return findings
}

type collector struct {
	findings []*finding.Finding
	byCause  map[cause]*finding.Finding
}

type cause struct {
	rule, subject string
	span          source.Span
}

// add takes copies, since the originals are kept for later checks. nodes may be nil.
func (c *collector) add(findings []*finding.Finding, nodes finding.NodeSet) {
	for _, f := range findings {
		if f.Span.File == nil {
			continue
		}
		if c.byCause == nil {
			c.byCause = map[cause]*finding.Finding{}
		}
		key := cause{f.Rule, f.Subject, f.Span}
		joined := c.byCause[key]
		if joined == nil {
			joined = f.Copy()
			c.byCause[key], c.findings = joined, append(c.findings, joined)
		} else {
			joined.Join(f)
		}
		if nodes != nil {
			joined.Affects(nodes)
		}
	}
}
