package lint

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// allowForAbsentFormulas lowers a missing parameter that a service class outside the checkout may set.
// Formulas name nearly all their parameters after themselves, and leave to the model what it sets for other nodes.
func allowForAbsentFormulas(p *ModelPass, f *finding.Finding, failure *failure, isSetForOthers bool) {
	if !isParameter(failure.Path) {
		return
	}
	owner, isOwned := "", true
	for _, node := range failure.nodes {
		formulas := absentFormulasOf(p.Config.Reclass, node)
		if formulas == nil {
			return
		}
		at := slices.IndexFunc(formulas, func(formula string) bool { return strings.HasPrefix(failure.Path[1], formula+"_") })
		if at < 0 {
			isOwned = false
		} else {
			owner = formulas[at]
		}
	}
	switch {
	case isOwned && !isSetForOthers:
		f.Severity = finding.Hint
		f.Message += fmt.Sprintf(", but the absent service classes of %s may set it", owner)
		f.Remedy = "add a checkout of the formula to be sure"
	case isOwned || !isSetForOthers:
		f.Severity = finding.Warning
		f.Message += ", unless an absent service class sets it"
	}
}

func isParameter(path []string) bool { return len(path) == 2 && path[0] == salt.Param }

// absentFormulasOf leaves out the classes that the checkout's own options skip, since reclass then fails here too.
// A Salt master that skips missing classes still has its formulas.
func absentFormulasOf(options *reclass.Options, node *model.Node) (formulas []string) {
	for _, include := range node.Pillar.Absent() {
		formula := salt.FormulaOf(include.Name)
		if formula == "" || include.IsSecret {
			continue
		}
		if isSkipped, _ := options.IgnoresMissing(include.Name); !isSkipped {
			formulas = append(formulas, formula)
		}
	}
	return formulas
}

// Doubts returns the nodes that fail only on parameters which an absent service class may set,
// and the number of references on the given nodes that are left unchecked for that reason.
func (r *Result) Doubts(nodes []*model.Node) (mayRender map[*model.Node]bool, references int) {
	mayRender = map[*model.Node]bool{}
	unchecked := map[*finding.Finding]bool{}
	for _, node := range nodes {
		problems := r.run.ownProblems(node)
		mayRender[node] = len(problems) > 0
		for _, problem := range problems {
			f := r.run.doubtOf(problem)
			if f == nil {
				mayRender[node] = false
			} else if f.Severity == finding.Hint {
				unchecked[f] = true
			}
		}
	}
	return mayRender, len(unchecked)
}

// doubtOf returns the finding of a problem if that was lowered for an absent formula, and else nil.
func (r *run) doubtOf(problem *reclass.Problem) *finding.Finding {
	if problem.Kind != reclass.UnresolvedReference || problem.IsEarly {
		return nil
	}
	explained, isKnown := r.memos.Load(r.failures().byCause[causeOf(problem)].Problem)
	if !isKnown || explained.(*memo).findings[0].Severity == finding.Error {
		return nil
	}
	return explained.(*memo).findings[0]
}
