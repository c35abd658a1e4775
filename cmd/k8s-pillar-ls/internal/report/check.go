package report

import (
	"crypto/sha256"
	"fmt"

	"k8s-pillar-ls/analysis/baseline"
	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/words"
)

// A Check is the outcome of the check command.
type Check struct {
	Findings []Finding
	Summary  Summary
	// Version is the product's.
	Version string
}

// A Finding is a finding with the model that it is in.
type Finding struct {
	*finding.Finding
	Model *model.Model
}

// A Summary says what was checked, and what could not be.
type Summary struct {
	Nodes int `json:"nodes"`
	// DerivedNodes counts those of the nodes that have no file.
	DerivedNodes  int `json:"derivedNodes"`
	FailingNodes  int `json:"failingNodes"`
	Classes       int `json:"classes"`
	UnusedClasses int `json:"unusedClasses"`
	Pillars       int `json:"pillars"`

	Errors    int `json:"errors"`
	Warnings  int `json:"warnings"`
	Infos     int `json:"infos"`
	Hints     int `json:"hints"`
	Baselined int `json:"baselined"`

	NotChecked NotChecked `json:"notChecked"`
	// OtherFailures says why each node fails that no finding names: the cause is outside the paths, or is a value that
	// only a registering machine will set.
	OtherFailures []string `json:"otherFailures"`
}

// NotChecked counts what the model does not allow to be checked.
type NotChecked struct {
	// PartialNodes lack a class that might set anything.
	PartialNodes   int       `json:"partialNodes"`
	References     int       `json:"references"`
	AbsentFormulas []string  `json:"absentFormulas"`
	NodeEntries    int       `json:"nodeEntries"`
	SkippedFiles   []Skipped `json:"skippedFiles"`
}

// Skipped is a file that was not checked.
type Skipped struct {
	File   string           `json:"file"`
	Reason model.SkipReason `json:"reason"`
}

// CheckFormats holds the ways to print a check, by the value of --format.
var CheckFormats = map[string]func(*Printer, *Check){
	"text":   (*Printer).checkText,
	"json":   (*Printer).checkJSON,
	"sarif":  (*Printer).checkSARIF,
	"github": (*Printer).checkGitHub,
	"gitlab": (*Printer).checkGitLab,
}

func (p *Printer) checkJSON(check *Check) {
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
		entries[i] = entry{f.Rule, f.Severity.String(), f.Text(), p.position(f.Span.File, f.Span.Start), end.Line, end.Column, orEmpty(f.Nodes), []related{}}
		for _, other := range f.Related {
			entries[i].Related = append(entries[i].Related, related{p.position(other.Span.File, other.Span.Start), other.Message})
		}
	}
	summary := check.Summary
	summary.OtherFailures = orEmpty(summary.OtherFailures)
	summary.NotChecked.AbsentFormulas, summary.NotChecked.SkippedFiles = orEmpty(summary.NotChecked.AbsentFormulas), orEmpty(summary.NotChecked.SkippedFiles)
	p.JSON(struct {
		Findings []entry `json:"findings"`
		Summary  Summary `json:"summary"`
	}{entries, summary})
}

// textWithNodes is the message for the formats that have no place for a list of nodes.
func (f Finding) textWithNodes() string {
	if len(f.Nodes) == 0 {
		return f.Text()
	}
	return fmt.Sprintf("%s (%s: %s)", f.Text(), words.Count(len(f.Nodes), "node"), words.List(f.Nodes, 3))
}

// fingerprints returns a name for each finding that is unique and does not change when lines move.
func (p *Printer) fingerprints(findings []Finding) []string {
	prints, seen := make([]string, len(findings)), map[baseline.Identity]int{}
	for i, f := range findings {
		identity := baseline.Identify(f.Model, f.Finding)
		identity.File = p.Path(f.Span.File.Path)
		prints[i] = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %d", identity, seen[identity])))
		seen[identity]++
	}
	return prints
}
