package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/internal/suggest"
)

var unknownSection = &Rule{
	Name:     "unknown-section",
	Severity: finding.Warning,
	Summary:  "a mistyped or misplaced key at the top of a file is dropped",
	Kinds:    withClasses,
	File:     checkSectionNames,
}

var fileSections = []string{"classes", "parameters", "applications", "exports", "environment"}

// shortForms are too far from their sections to pass for a slip.
var shortForms = map[string]string{"class": "classes", "params": "parameters"}

// checkSectionNames leaves other keys alone, since people keep anchors and notes at the top on purpose.
func checkSectionNames(p *FilePass) {
	if p.IsPillar || len(p.Doc.Errors) > 0 {
		return
	}
	for key, value := range p.Doc.Root.Written() {
		if slices.Contains(fileSections, key.Text) || value.Anchor() != "" || value.Kind == yamldoc.Null {
			continue
		}
		message := fmt.Sprintf("reclass reads no section %s, so nodes get nothing of it", key.Text)
		switch nearest := cmp.Or(shortForms[key.Text], suggest.Nearest(key.Text, slices.Values(fileSections))); {
		case key.Text == salt.Param || key.Text == kubernetes.Formula:
			p.Report(key.Span(), message, "indent it under parameters")
		case nearest != "":
			f := p.Report(key.Span(), message, fmt.Sprintf("did you mean %s?", nearest))
			f.Fixes = finding.Replace("Change to "+nearest, f.Span, strings.Replace(f.Span.Text(), key.Text, nearest, 1), finding.ChangesValue)
		}
	}
}
