package rules

import (
	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/inventory"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/words"
)

// reportFailingNode hints in a node's file at the parameters that its classes need of it. The errors themselves are
// at the references, in files that the node's author may never open.
func (r *Result) reportFailingNode(found *collector, file *model.File) {
	if file.Role != model.NodeFile {
		return
	}
	node := r.Including(file.Path)
	f := finding.New(string(reclass.UnresolvedReference), file.Source().Line(0), "", "set them here, or in one of its classes")
	const mostNamed = 8
	var names []string
	for _, problem := range LackedParameters(node, file) {
		names = append(names, problem.Path[1])
		if len(names) <= 4*mostNamed {
			f.Related = append(f.Related, finding.Related{Span: problem.Span, Message: problem.Path[1] + " is needed here"})
		}
	}
	if names != nil {
		f.Severity, f.Message = finding.Hint, "this node does not render, because its classes need "+words.List(names, mostNamed)
		found.add(f, node...)
	}
}

// LackedParameters returns, once for each name, the parameters that other files refer to and the nodes do not have.
func LackedParameters(nodes []*model.Node, own *model.File) []*reclass.Problem {
	var problems []*reclass.Problem
	seen := map[string]bool{}
	for _, failure := range groupProblems(nodes, func(_ *model.Node, p *reclass.Problem) bool {
		return len(p.Path) == 2 && p.Path[0] == inventory.Param && p.Reference.Path != nil && p.Span.File != own.Source()
	}) {
		if !seen[failure.Path[1]] {
			seen[failure.Path[1]], problems = true, append(problems, failure.Problem)
		}
	}
	return problems
}
