package rules

import (
	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/model"
)

// checkEarlyReferences reports the uses of a cluster_param on a node that exists before any machine has registered.
func (r *nodeReport) checkEarlyReferences(node *model.Node) {
	for i := range node.Pillar.Problems {
		problem := &node.Pillar.Problems[i]
		if !problem.IsEarly {
			continue
		}
		f := problemFinding(&failure{problem, []*model.Node{node}})
		f.Remedy = "give it a value in a class, which cluster.overrides then replaces"
		if node.Master == nil {
			f.Message += " until a machine registers, and none can while its Salt master does not render"
		} else {
			f.Severity = finding.Warning
			f.Message += " until a machine registers, so these nodes do not render before that"
		}
		if late := node.Pillar.Node.Late.Sets(problem.Path...).KeySpan(); late.File != nil {
			f.Related = []finding.Related{{Span: late, Message: "a registering machine sets it here"}}
		}
		r.findings = append(r.findings, f)
	}
}
