package lint

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
)

// problemRule returns the rule for a way in which the resolver or the dialect has found the model to fail.
func problemRule(kind reclass.ProblemKind, summary string) *Rule {
	return &Rule{Name: string(kind), Severity: finding.Error, Summary: summary, Model: func(p *ModelPass) { reportProblems(p, nil) }}
}

// A failure is one problem with all the nodes that have it.
type failure struct {
	*reclass.Problem
	nodes []*model.Node
}

// AppendIDs implements finding.NodeSet.
func (f *failure) AppendIDs(ids []string) []string { return append(ids, model.IDs(f.nodes)...) }

// reportProblems reports the problems of the pass's kind. explain, if not nil, adds to each finding.
func reportProblems(p *ModelPass, explain func(*ModelPass, *finding.Finding, *failure)) {
	adoptCensusFindings(p)
	for _, failure := range p.run.failures().byKind[reclass.ProblemKind(p.rule.Name)] {
		explained := p.run.recall(p.rule, failure.Problem, revised, func(own *pass) any {
			own.require(func(now *run) bool { return now.hasFailure(failure) })
			f := reportFailure(own, failure)
			if explain != nil {
				explain(&ModelPass{own, p.Resolution}, f, failure)
			}
			return nil
		})
		p.findings = append(p.findings, explained.findings...)
	}
}

// adoptCensusFindings reports what was found for the pass's rule while the nodes were listed.
func adoptCensusFindings(p *ModelPass) {
	for _, f := range p.Findings {
		if f.Rule == p.rule.Name {
			p.adopt(f.Copy())
		}
	}
}

func reportFailure(p *pass, failure *failure) *finding.Finding {
	pillar := failure.nodes[0].Pillar
	f := p.Report(failure.Span, pillar.Describe(failure.Problem), "")
	f.Affects(failure)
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

// ownProblems leaves out the problems that follow from others, or that may be none.
func (r *run) ownProblems(node *model.Node) (problems []*reclass.Problem) {
	for i := range node.Pillar.Problems {
		problem := &node.Pillar.Problems[i]
		switch {
		case problem.HeldBack && !problem.IsEarly:
		case problem.Kind == reclass.MergeConflict && r.hasSyntaxErrors(problem.Span.File):
			// Around a syntax error, the shape of a value is a guess.
		case problem.Kind == reclass.DuplicateKey:
			// The rule reads that off the file.
		case !node.IsMachine() && (problem.NeedsNode || problem.Kind == reclass.UnresolvedReference || problem.Kind == reclass.KeyOrder):
			// Without a node a missing value may yet be set, and the order of keys is not known.
		default:
			problems = append(problems, problem)
		}
	}
	return problems
}

func (r *run) hasSyntaxErrors(text *source.File) bool {
	file := r.File(text.Path)
	return file != nil && len(file.Content().Doc.Errors) > 0
}

// A failureSet gathers problems by their place, in the order in which they are met.
type failureSet struct {
	list    []*failure
	byCause map[failureCause]*failure
}

type failureCause struct {
	kind    reclass.ProblemKind
	class   string
	span    source.Span
	isEarly bool
}

func causeOf(problem *reclass.Problem) failureCause {
	return failureCause{problem.Kind, problem.Class, problem.Span, problem.IsEarly}
}

func (s *failureSet) add(problem *reclass.Problem, node *model.Node) {
	if s.byCause == nil {
		s.byCause = map[failureCause]*failure{}
	}
	known := s.byCause[causeOf(problem)]
	if known == nil {
		known = &failure{Problem: problem}
		s.byCause[causeOf(problem)], s.list = known, append(s.list, known)
	}
	known.nodes = append(known.nodes, node)
}

// failures is every failure of a model.
type failures struct {
	failureSet
	byKind map[reclass.ProblemKind][]*failure
}

func (r *run) groupFailures() *failures {
	all := &failures{byKind: map[reclass.ProblemKind][]*failure{}}
	for _, records := range r.nodes {
		for _, problem := range records.problems {
			all.add(problem, records.node)
		}
	}
	for _, failure := range all.list {
		all.byKind[failure.Kind] = append(all.byKind[failure.Kind], failure)
	}
	return all
}

// hasFailure reports whether exactly the nodes of an earlier failure still have it.
func (r *run) hasFailure(earlier *failure) bool {
	current := r.failures().byCause[causeOf(earlier.Problem)]
	return current != nil && slices.Equal(current.nodes, earlier.nodes)
}

// maxComparisons bounds the search for similar names, which compares each missing name with each that exists.
const maxComparisons = 5_000_000

// mayCompare reports whether every failure of the pass's kind could be compared with so many names.
func mayCompare(p *ModelPass, names int) bool {
	kind := reclass.ProblemKind(p.rule.Name)
	isAffordable := func(r *run) bool { return names <= maxComparisons/max(len(r.failures().byKind[kind]), 1) }
	answer := isAffordable(p.run)
	p.require(func(now *run) bool { return isAffordable(now) == answer })
	return answer
}
