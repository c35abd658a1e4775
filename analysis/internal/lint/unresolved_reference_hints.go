package lint

import (
	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/internal/words"
)

func hintAtOpenReferences(p *ModelPass, file *model.File) {
	switch {
	case file.Role == model.NodeFile:
		hintAtLackedParameters(p, file)
	case !p.HasMachines(file):
		// A class that no node includes leaves these for its node to set.
		for _, failure := range openReferences(p.Including(file.Path), func(problem *reclass.Problem) bool { return problem.Span.File == file.Source() }) {
			f := reportFailure(p.pass, failure)
			f.Severity, f.Remedy = finding.Hint, "no node includes this class yet, and one that does must set it"
		}
	}
}

func openReferences(nodes []*model.Node, keep func(*reclass.Problem) bool) []*failure {
	var found failureSet
	for _, node := range nodes {
		problems := node.Pillar.InOrder().Problems
		for i := range problems {
			if problem := &problems[i]; problem.Kind == reclass.UnresolvedReference && !problem.HeldBack && keep(problem) {
				found.add(problem, node)
			}
		}
	}
	return found.list
}

// hintAtLackedParameters speaks in a node's file of what its classes need of it. The errors themselves are at the
// references, in files that the node's author may never open.
func hintAtLackedParameters(p *ModelPass, file *model.File) {
	lacked := LackedParameters(p.Including(file.Path), file)
	if lacked == nil {
		return
	}
	const mostNamed = 8
	var names []string
	for _, problem := range lacked {
		names = append(names, problem.Path[1])
	}
	f := p.Report(file.Source().Line(0), "this node does not render, because its classes need "+words.List(names, mostNamed), "set them here, or in one of its classes")
	f.Severity = finding.Hint
	f.Affects(p.NodesOf(file))
	for _, problem := range lacked[:min(len(lacked), 4*mostNamed)] {
		f.Related = append(f.Related, finding.Related{Span: problem.Span, Message: problem.Path[1] + " is needed here"})
	}
}

// LackedParameters returns, once for each name, the parameters that other files refer to and the nodes do not have.
func LackedParameters(nodes []*model.Node, own *model.File) []*reclass.Problem {
	var problems []*reclass.Problem
	seen := map[string]bool{}
	for _, failure := range openReferences(nodes, func(p *reclass.Problem) bool {
		return len(p.Path) == 2 && p.Path[0] == salt.Param && p.Reference.Path != nil && p.Span.File != own.Source()
	}) {
		if !seen[failure.Path[1]] {
			seen[failure.Path[1]] = true
			problems = append(problems, failure.Problem)
		}
	}
	return problems
}
