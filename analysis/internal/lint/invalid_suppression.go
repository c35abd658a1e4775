package lint

import "k8s-pillar-ls/analysis/internal/finding"

var invalidSuppression = &Rule{
	Name:     "invalid-suppression",
	Severity: finding.Warning,
	Summary:  "an ignore comment names no rule",
	File: func(p *FilePass) {
		_, faults := readSuppressions(p.Doc, p.run.RuleNames)
		for _, fault := range faults {
			p.Report(fault.comment, fault.message, fault.remedy)
		}
	},
}
