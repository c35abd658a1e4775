package report

import (
	"cmp"
	"fmt"
	"strings"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/words"
)

var (
	githubLevels   = [...]string{analysis.Hint: "notice", analysis.Info: "notice", analysis.Warning: "warning", analysis.Error: "error"}
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")

	gitlabSeverities = [...]string{analysis.Hint: "info", analysis.Info: "info", analysis.Warning: "minor", analysis.Error: "critical"}
)

// fromRepository returns a printer that shows paths as GitHub and GitLab look them up: from the root of the repository.
func (p *Printer) fromRepository(check Check) *Printer {
	dir := analysis.RepositoryOf(p.dir)
	if len(check.Findings) > 0 {
		if root := check.Findings[0].Snapshot.Root(); dir == "" || !analysis.Within(dir, root) {
			dir = analysis.RepositoryOf(root)
		}
	}
	return &Printer{out: p.out, dir: cmp.Or(dir, p.dir), colour: p.colour}
}

// annotationsOfALevel is how many errors, how many warnings and how many notices GitHub shows for one step.
const annotationsOfALevel = 10

// checkGitHub prints workflow commands, which GitHub Actions shows as annotations. What it would drop is printed as text.
func (p *Printer) checkGitHub(check Check) {
	p = p.fromRepository(check)
	var rest []analysis.Reported
	counts := map[string]int{}
	for _, f := range check.Findings {
		counts[githubLevels[f.Severity]]++
		if counts[githubLevels[f.Severity]] > annotationsOfALevel {
			rest = append(rest, f)
			continue
		}
		start, end := p.position(f.Span.File, f.Span.Start), p.position(f.Span.File, f.Span.End)
		place := fmt.Sprintf("file=%s,line=%d,endLine=%d", Clean(githubProperty.Replace(start.File)), start.Line, end.Line)
		// GitHub takes columns only for one line, and counts the last one in.
		if start.Line == end.Line {
			place += fmt.Sprintf(",col=%d,endColumn=%d", start.Column, max(end.Column-1, start.Column))
		}
		lines := []string{textWithNodes(f)}
		for _, related := range f.Related {
			lines = append(lines, p.Place(related.Span)+": "+related.Message)
		}
		p.write(fmt.Sprintf("::%s %s,title=%s::%s\n", githubLevels[f.Severity], place, f.Rule, Clean(githubData.Replace(strings.Join(lines, "\n")))))
	}
	if rest != nil {
		p.Line("GitHub shows only %d annotations of each level for a step. Here are the other %s:\n", annotationsOfALevel, words.Count(len(rest), "finding"))
	}
	p.checkText(Check{Report: &analysis.Report{Findings: rest, Summary: check.Summary}})
}

// checkGitLab prints a Code Quality report.
func (p *Printer) checkGitLab(check Check) {
	p = p.fromRepository(check)
	type object = map[string]any
	issues, fingerprints := []object{}, p.fingerprints(check.Findings)
	for i, f := range check.Findings {
		lines := object{"begin": f.Span.Line(), "end": f.Span.File.LineOf(f.Span.End) + 1}
		issues = append(issues, object{
			"description": textWithNodes(f),
			"check_name":  f.Rule,
			"fingerprint": fingerprints[i],
			"severity":    gitlabSeverities[f.Severity],
			"location":    object{"path": p.Path(f.Span.File.Path), "lines": lines},
		})
	}
	p.JSON(issues)
}
