package lint

import "k8s-pillar-ls/analysis/internal/finding"

var keyOrder = &Rule{
	Name:     "key-order",
	Severity: finding.Warning,
	Summary:  "reclass gets a value wrong because of the order of keys",
	Model: func(p *ModelPass) {
		reportProblems(p, func(_ *ModelPass, f *finding.Finding, _ *failure) {
			f.Remedy = "set the value that is referred to in an earlier key or class"
		})
	},
}
