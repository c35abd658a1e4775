package diff

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/baseline"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/lint"
)

// NewFindings returns the errors and warnings that check reports now and did not before, in order.
// It leaves out those that a baseline accepts. known may be nil.
func NewFindings(before, after *lint.Result, known *baseline.Baseline) (fresh []*finding.Finding) {
	counts := map[baseline.Identity]int{}
	for _, f := range reportedIn(before) {
		counts[identify(f, before, after)]++
	}
	for _, f := range known.Filter(after.Model, reportedIn(after)) {
		identity := identify(f, after, before)
		if counts[identity]--; counts[identity] < 0 {
			fresh = append(fresh, f)
		}
	}
	return worthReporting(finding.Fold(fresh))
}

func reportedIn(r *lint.Result) []*finding.Finding {
	return worthReporting(r.SoftenLibraries(r.Visible(nil), nil))
}

func worthReporting(findings []*finding.Finding) []*finding.Finding {
	return slices.DeleteFunc(findings, func(f *finding.Finding) bool { return f.Severity < finding.Warning })
}

// identify forgets the path of a file that only one version has, so that a finding which has moved with its file is not new.
func identify(f *finding.Finding, own, other *lint.Result) baseline.Identity {
	identity := baseline.Identify(own.Model, f)
	if path := f.Span.File.Path; own.File(path) != nil && other.File(path) == nil {
		identity.File = ""
	}
	return identity
}
