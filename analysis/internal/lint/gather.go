package lint

import (
	"cmp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// A report is a finding as one call of a rule has made it. nodes may be nil.
type report struct {
	*finding.Finding
	nodes finding.NodeSet
}

func appendReports(reports []report, findings []*finding.Finding, nodes finding.NodeSet) []report {
	for _, f := range findings {
		// What Salt or reclass sets by itself is written nowhere.
		if f.Span.File != nil {
			reports = append(reports, report{f, nodes})
		}
	}
	return reports
}

// listReports returns the reports about files, those about nodes, and the wider ones of each rule.
func (r *run) listReports(wider [][]*finding.Finding, earlier *Result) [][]report {
	var onFiles, onNodes []report
	if earlier != nil {
		onNodes = make([]report, 0, len(earlier.reports[1]))
	}
	for _, records := range r.files {
		for i := 0; records != nil && i < len(records.records); i++ {
			onFiles = appendReports(onFiles, records.records[i].findings, r.NodesOf(records.file))
		}
	}
	for _, records := range r.nodes {
		for i := range records.records {
			onNodes = appendReports(onNodes, records.records[i].findings, records.name)
		}
	}
	lists := [][]report{onFiles, onNodes}
	for _, findings := range wider {
		lists = append(lists, appendReports(make([]report, 0, len(findings)), findings, nil))
	}
	return lists
}

// gather returns the findings that the reports come to. It keeps the earlier ones in each file whose reports are the same.
func (r *run) gather(lists [][]report, earlier *Result) []*finding.Finding {
	if earlier == nil {
		return r.settle(slices.Concat(lists...))
	}
	isChanged := map[*source.File]bool{}
	for i, reports := range lists {
		for _, changed := range differing(earlier.reports[i], reports) {
			isChanged[changed.Span.File] = true
		}
	}
	var reports []report
	for _, list := range lists {
		for _, one := range list {
			if isChanged[one.Span.File] {
				reports = append(reports, one)
			}
		}
	}
	kept := slices.DeleteFunc(slices.Clone(earlier.findings), func(f *finding.Finding) bool { return isChanged[f.Span.File] })
	return mergeInOrder(kept, r.settle(reports))
}

// differing returns some reports of two lists, without which the lists are equal.
func differing(a, b []report) (reports []report) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a) != len(b) {
		return slices.Concat(a, b)
	}
	for i := range a {
		if a[i] != b[i] {
			reports = append(reports, a[i], b[i])
		}
	}
	return reports
}

// settle makes one finding of the reports that have one cause, applies the config and the ignore comments, and sorts.
func (r *run) settle(reports []report) []*finding.Finding {
	findings := slices.DeleteFunc(join(reports), func(f *finding.Finding) bool {
		// Raising a rule that is an error does not turn its hints into errors too.
		if severity, isSet := r.Config.Severities[f.Rule]; isSet && (f.Severity > finding.Hint || !f.BreaksNodes || severity == finding.Off) {
			f.Severity = severity
		}
		return f.Severity == finding.Off || r.isExcluded(f) || r.isSuppressed(f)
	})
	for _, f := range findings {
		hidden := r.SecretKeysAt(f.Span)
		f.Message, f.Remedy = display.Without(f.Message, hidden), display.Without(f.Remedy, hidden)
	}
	slices.SortFunc(findings, func(a, b *finding.Finding) int {
		return cmp.Or(finding.Compare(a, b), strings.Compare(a.Subject, b.Subject))
	})
	return findings
}

// isExcluded is false for a fault in an excluded file that keeps some other node file from rendering.
func (r *run) isExcluded(f *finding.Finding) bool {
	if !r.Config.Excludes(f.Span.File.Path) {
		return false
	}
	return f.Severity != finding.Error || !slices.ContainsFunc(f.Nodes(), func(id string) bool {
		node := r.Machine(id)
		return node != nil && node.Origin == model.FromFile && node.Pillar.Failure() != nil && !r.Config.Excludes(node.Place.File.Path)
	})
}

// join returns copies, since the originals are kept for later checks.
func join(reports []report) (findings []*finding.Finding) {
	type cause struct {
		rule, subject string
		span          source.Span
	}
	byCause := map[cause]*finding.Finding{}
	for _, one := range reports {
		key := cause{one.Rule, one.Subject, one.Span}
		joined := byCause[key]
		if joined == nil {
			joined = one.Copy()
			byCause[key] = joined
			findings = append(findings, joined)
		} else {
			joined.Join(one.Finding)
		}
		if one.nodes != nil {
			joined.Affects(one.nodes)
		}
	}
	return findings
}

// mergeInOrder puts a few findings among many. Both lists are in order.
func mergeInOrder(many, few []*finding.Finding) []*finding.Finding {
	merged := make([]*finding.Finding, 0, len(many)+len(few))
	for _, f := range few {
		at, _ := slices.BinarySearchFunc(many, f, finding.Compare)
		merged = append(merged, many[:at]...)
		merged = append(merged, f)
		many = many[at:]
	}
	return append(merged, many...)
}
