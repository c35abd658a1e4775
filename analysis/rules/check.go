// Package rules finds what is wrong with a resolved model. Each rule has a file of its own.
package rules

import (
	"context"
	"slices"
	"sync"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/network"
	"k8s-pillar-ls/analysis/parallel"
	"k8s-pillar-ls/analysis/yamldoc"
	"k8s-pillar-ls/schema"
)

// A Result is what the rules found in one version of a model.
type Result struct {
	*model.Resolution
	Layouts *network.Layouts
	// Findings are in order, and have passed the config and the ignore comments. Most hints are only in Hints.
	Findings []*finding.Finding
	// Memo lets the check of the next version skip what has not changed.
	Memo *Memo

	usedParams func() *paramUses
	absent     absentClasses
}

// A Memo holds the results that an edit elsewhere does not change.
type Memo struct {
	files    map[*model.Content]*fileReport
	nodes    map[*model.Node]*nodeReport
	layouts  *network.Layouts
	searches searches
}

// A fileReport holds what a file's text says by itself.
type fileReport struct {
	findings     []*finding.Finding
	suspects     []suspectReference
	suppressions []suppression
}

// A nodeReport holds what one node's values say by themselves.
type nodeReport struct {
	reading  network.Reading
	findings []*finding.Finding
	// choices holds the CNIs of each role, where they are known.
	choices   []choice
	addresses [len(addressParams)]address
}

// Check resolves a model and runs every rule. earlier and progress may be nil.
func Check(ctx context.Context, m *model.Model, earlier *Memo, progress func(done, total int)) (*Result, error) {
	if earlier == nil {
		earlier = new(Memo)
		go schema.Prepare()
	}
	// This is what reads the files, so each is checked while the processor still has it at hand.
	files := parallel.Map(ctx, m.Files(), func(file *model.File) *fileReport {
		if m.Read(file) == nil {
			return nil // Resolve says why
		}
		if known := earlier.files[file.Content()]; known != nil {
			return known
		}
		return checkFile(file)
	})
	resolution, err := m.Resolve(ctx, progress)
	if err != nil {
		return nil, err
	}
	r := &Result{Resolution: resolution, Layouts: network.FindLayouts(ctx, resolution, earlier.layouts)}
	r.usedParams = sync.OnceValue(r.findParamUses)
	validator := new(validator)
	nodes := parallel.Map(ctx, r.All, func(node *model.Node) *nodeReport {
		if known := earlier.nodes[node]; known != nil && known.reading == r.Layouts.Of(node) {
			return known
		}
		return checkNode(node, r.Layouts, validator)
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}

	r.Memo = &Memo{layouts: r.Layouts}
	r.Memo.searches.inherit(&earlier.searches, r.Model)
	var inFiles, inNodes, problems, absent, betweenNodes collector
	parallel.Do(ctx,
		func() { r.gatherFileReports(&inFiles, files) },
		func() { r.reportProblems(ctx, &problems) },
		func() {
			r.reportClusterConflicts(&betweenNodes, nodes)
			r.reportDuplicateAddresses(&betweenNodes, nodes)
		},
		func() { r.gatherNodeReports(&inNodes, nodes) },
		func() { r.reportAbsentClasses(&absent) },
	)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for _, f := range resolution.Findings {
		inNodes.add(f)
	}
	found := inFiles
	for _, f := range slices.Concat(inNodes.findings, problems.findings, absent.findings, betweenNodes.findings) {
		found.take(f)
	}
	if r.Config.Severities[finding.UnusedParam] > finding.Hint {
		for _, file := range r.Files() {
			r.reportUnusedParams(&found, file)
		}
	}
	r.Findings = r.settle(found.findings)
	return r, ctx.Err()
}

func (r *Result) gatherFileReports(found *collector, reports []*fileReport) {
	r.Memo.files = make(map[*model.Content]*fileReport, len(reports))
	for i, file := range r.Files() {
		r.Memo.files[file.Content()] = reports[i]
		for _, f := range slices.Concat(reports[i].findings, r.confirmSuspects(file, reports[i].suspects)) {
			found.add(f, r.Including(file.Path)...)
		}
	}
}

func (r *Result) gatherNodeReports(found *collector, reports []*nodeReport) {
	r.Memo.nodes = make(map[*model.Node]*nodeReport, len(reports))
	for i, node := range r.All {
		r.Memo.nodes[node] = reports[i]
		for _, f := range reports[i].findings {
			found.add(f, node)
		}
	}
}

func checkFile(file *model.File) *fileReport {
	report, content := new(fileReport), file.Content()
	if content.Entity == nil {
		return report
	}
	report.readSuppressions(content.Doc)
	report.checkNoBreakSpaces(content.Doc)
	report.checkDuplicateKeys(content.Doc)
	if !content.IsPillar {
		report.checkSections(content.Doc)
	}
	scanner := referenceScanner{report: report, content: content}
	lost := map[*yamldoc.Node]bool{}
	for _, repeat := range content.Doc.Repeats {
		lost[repeat.Lost.Value] = true
	}
	content.Parameters().Walk(func(steps []yamldoc.Step) {
		if len(lost) > 0 && slices.ContainsFunc(steps, func(step yamldoc.Step) bool { return lost[step.Value] }) {
			return
		}
		report.checkScalar(steps)
		if !content.IsPillar {
			scanner.scan(steps)
		}
	})
	return report
}

func checkNode(node *model.Node, layouts *network.Layouts, validator *validator) *nodeReport {
	report := &nodeReport{reading: layouts.Of(node)}
	if node.Offspring != nil {
		report.findings = slices.Clone(node.Offspring.Findings)
	}
	report.checkEarlyReferences(node)
	report.checkRespellings(node)
	report.checkRetypings(node)
	report.readAddresses(node)
	if node.Pillar.Get(network.Formula).Exists() {
		checkNetwork(report, node, validator)
	}
	return report
}

// Hints returns the hints for one file. They are many and quiet, so they are only worked out when wanted.
func (r *Result) Hints(file *model.File) []*finding.Finding {
	var found collector
	r.reportOpenReferences(&found, file)
	r.reportFailingNode(&found, file)
	if r.Config.Severities[finding.UnusedParam] <= finding.Hint {
		r.reportUnusedParams(&found, file)
	}
	return r.settle(found.findings)
}

// settle applies the config and the ignore comments, and sorts.
func (r *Result) settle(findings []*finding.Finding) []*finding.Finding {
	findings = slices.DeleteFunc(findings, func(f *finding.Finding) bool {
		// Raising a rule does not turn the open references of an unused class into errors.
		if severity, set := r.Config.Severities[f.Rule]; set && (f.Severity > finding.Hint || f.Rule == finding.UnusedParam || severity == finding.Off) {
			f.Severity = severity
		}
		return f.Severity == finding.Off || r.Config.Excludes(f.Span.File.Path) || r.isSuppressed(f)
	})
	for _, f := range findings {
		slices.Sort(f.Nodes)
		f.Nodes = slices.Compact(f.Nodes)
	}
	slices.SortFunc(findings, finding.Compare)
	return findings
}
