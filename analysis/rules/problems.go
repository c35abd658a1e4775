package rules

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/parallel"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/secret"
)

// A failure is one problem with all the nodes that have it.
type failure struct {
	*reclass.Problem
	nodes []*model.Node
}

// groupProblems gathers the problems that pass keep by their place, in the order in which they are met.
func groupProblems(nodes []*model.Node, keep func(*model.Node, *reclass.Problem) bool) []*failure {
	var failures []*failure
	byCause := map[cause]*failure{}
	for _, node := range nodes {
		for i := range node.Pillar.Problems {
			problem := &node.Pillar.Problems[i]
			if problem.HeldBack || !keep(node, problem) {
				continue
			}
			key := cause{rule: string(problem.Kind), span: problem.Span, subject: problem.Class}
			if byCause[key] == nil {
				byCause[key] = &failure{Problem: problem}
				failures = append(failures, byCause[key])
			}
			byCause[key].nodes = append(byCause[key].nodes, node)
		}
	}
	return failures
}

// reportProblems reports everything with which reclass would fail.
func (r *Result) reportProblems(ctx context.Context, found *collector) {
	isSettled := func(node *model.Node, problem *reclass.Problem) bool {
		// Around a syntax error, the shape of a value is a guess.
		if problem.Kind == reclass.MergeConflict {
			file := r.File(problem.Span.File.Path)
			return file == nil || len(file.Content().Doc.Errors) == 0
		}
		// Without a node a missing value may yet be set, and the order of keys is not known.
		return node.IsMachine() || problem.Kind != reclass.UnresolvedReference && problem.Kind != reclass.KeyOrder
	}
	failures := groupProblems(r.All, isSettled)
	r.Memo.searches.expect(failures)
	findings := parallel.Map(ctx, failures, func(failure *failure) *finding.Finding {
		f := problemFinding(failure)
		switch {
		case failure.Kind == reclass.UnresolvedReference && failure.Path != nil:
			r.explainUnresolved(f, failure)
		case failure.Kind == reclass.ClassNotFound && failure.Class != "":
			r.explainMissingClass(f, failure)
		case failure.Kind == reclass.KeyOrder:
			f.Remedy = "set the value that is referred to in an earlier key or class"
		}
		return f
	})
	for i := 0; i < len(failures) && ctx.Err() == nil; i++ {
		found.add(findings[i], failures[i].nodes...)
	}
}

func problemFinding(failure *failure) *finding.Finding {
	pillar := failure.nodes[0].Pillar
	f := finding.New(string(failure.Kind), failure.Span, pillar.Describe(failure.Problem), "")
	f.Subject = failure.Class
	if failure.Reference != nil {
		f.Subject = pillar.Options.SpellWritten(failure.Reference)
		// Which names are hidden differs between releases, and a baseline may have either.
		f.Former = finding.Name{Rule: f.Rule, Subject: secret.Mask}
		if failure.Reference.MayBeText() {
			f.Subject, f.Former.Subject = f.Former.Subject, f.Subject
		}
	}
	for _, related := range failure.Related {
		f.Related = append(f.Related, finding.Related(related))
	}
	return f
}

func (r *Result) explainMissingClass(f *finding.Finding, failure *failure) {
	nearest := r.Memo.searches.nearestClass(failure.Class)
	for _, ending := range []string{".init", ".yml", ".yaml"} {
		if short, had := strings.CutSuffix(failure.Class, ending); had && r.Class(short) != nil {
			nearest = short
		}
	}
	if nearest == "" {
		f.Remedy = "correct the name, or add classes/" + strings.ReplaceAll(failure.Class, ".", "/") + ".yml"
		return
	}
	suggestClass(f, failure.Class, nearest)
}

func suggestClass(f *finding.Finding, written, meant string) {
	f.Remedy = fmt.Sprintf("did you mean %s?", meant)
	if at := strings.Index(f.Span.Text(), written); at >= 0 {
		span := f.Span.File.Span(f.Span.Start+at, f.Span.Start+at+len(written))
		f.Fixes = finding.Replace("Change to "+meant, span, meant, finding.ChangesValue)
	}
}

// reportOpenReferences hints at what a class that no node includes leaves for its node to set.
func (r *Result) reportOpenReferences(found *collector, file *model.File) {
	if r.HasMachines(file) {
		return
	}
	for _, failure := range groupProblems(r.Including(file.Path), func(_ *model.Node, problem *reclass.Problem) bool {
		return problem.Kind == reclass.UnresolvedReference && problem.Span.File == file.Source()
	}) {
		f := problemFinding(failure)
		f.Severity, f.Remedy = finding.Hint, "no node includes this class yet, and one that does must set it"
		found.add(f)
	}
}

func distinctIDs(nodes []*model.Node) []string { return slices.Compact(model.IDs(nodes)) }
