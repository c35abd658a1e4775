package report

import (
	"crypto/sha256"
	"fmt"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/words"
)

// A Check is the outcome of the check command.
type Check struct {
	*analysis.Report
	// Version is the product's.
	Version string
}

// CheckFormats holds the ways to print a check, by the value of --format.
var CheckFormats = map[string]func(*Printer, Check){
	"text":   (*Printer).checkText,
	"json":   (*Printer).checkJSON,
	"sarif":  (*Printer).checkSARIF,
	"github": (*Printer).checkGitHub,
	"gitlab": (*Printer).checkGitLab,
}

func (p *Printer) checkJSON(check Check) {
	type related struct {
		position
		Message string `json:"message"`
	}
	type entry struct {
		Rule     string `json:"rule"`
		Severity string `json:"severity"`
		Message  string `json:"message"`
		position
		EndLine   int       `json:"endLine"`
		EndColumn int       `json:"endColumn"`
		Nodes     []string  `json:"nodes"`
		Related   []related `json:"related"`
	}
	entries := make([]entry, len(check.Findings))
	for i, f := range check.Findings {
		end := p.position(f.Span.File, f.Span.End)
		entries[i] = entry{f.Rule, f.Severity.String(), f.Text(), p.position(f.Span.File, f.Span.Start), end.Line, end.Column, orEmpty(f.Nodes()), []related{}}
		for _, other := range f.Related {
			entries[i].Related = append(entries[i].Related, related{p.position(other.Span.File, other.Span.Start), other.Message})
		}
	}
	p.JSON(struct {
		Findings []entry `json:"findings"`
		Summary  any     `json:"summary"`
	}{entries, p.summaryJSON(check.Summary)})
}

func (p *Printer) summaryJSON(s analysis.Summary) any {
	type skipped struct {
		File   string `json:"file"`
		Reason string `json:"reason"`
	}
	type notChecked struct {
		PartialNodes    int              `json:"partialNodes"`
		References      int              `json:"references"`
		AbsentFormulas  []string         `json:"absentFormulas"`
		NodeEntries     int              `json:"nodeEntries"`
		SkippedFiles    []skipped        `json:"skippedFiles"`
		Templates       []templateRemark `json:"templates,omitempty"`
		AbsentTemplates []string         `json:"absentTemplates,omitempty"`
	}
	gaps := s.NotChecked
	files := []skipped{}
	for _, file := range gaps.SkippedFiles {
		files = append(files, skipped{p.Path(file.Path), file.Reason})
	}
	return struct {
		Nodes         int        `json:"nodes"`
		DerivedNodes  int        `json:"derivedNodes"`
		FailingNodes  int        `json:"failingNodes"`
		Classes       int        `json:"classes"`
		UnusedClasses int        `json:"unusedClasses"`
		Pillars       int        `json:"pillars"`
		Templates     int        `json:"templates,omitempty"`
		Errors        int        `json:"errors"`
		Warnings      int        `json:"warnings"`
		Infos         int        `json:"infos"`
		Hints         int        `json:"hints"`
		Baselined     int        `json:"baselined"`
		NotChecked    notChecked `json:"notChecked"`
		OtherFailures []string   `json:"otherFailures"`
	}{
		s.Nodes, s.DerivedNodes, s.FailingNodes, s.Classes, s.UnusedClasses, s.Pillars, s.Templates,
		s.Errors, s.Warnings, s.Infos, s.Hints, s.Baselined,
		notChecked{gaps.PartialNodes, gaps.References, orEmpty(gaps.AbsentFormulas), gaps.NodeEntries, files, p.templateRemarks(gaps.Templates), gaps.AbsentTemplates},
		p.failuresText(s.OtherFailures),
	}
}

func (p *Printer) failuresText(failures []analysis.NodeFailure) []string {
	lines := make([]string, len(failures))
	for i, failure := range failures {
		lines[i] = fmt.Sprintf("%s at %s: %s", failure.Node, p.Place(failure.Span), failure.Message)
	}
	return lines
}

// textWithNodes is the message for the formats that have no place for a list of nodes.
func textWithNodes(f analysis.Reported) string {
	nodes := f.Nodes()
	if len(nodes) == 0 {
		return f.Text()
	}
	return fmt.Sprintf("%s (%s: %s)", f.Text(), words.Count(len(nodes), "node"), words.List(nodes, 3))
}

// fingerprints returns a name for each finding that is unique and does not change when lines move.
func (p *Printer) fingerprints(findings []analysis.Reported) []string {
	prints, seen := make([]string, len(findings)), map[analysis.Identity]int{}
	for i, f := range findings {
		identity := f.Snapshot.Identify(f.Finding)
		identity.File = p.Path(f.Span.File.Path)
		prints[i] = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %d", identity, seen[identity])))
		seen[identity]++
	}
	return prints
}
