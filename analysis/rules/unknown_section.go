package rules

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/inventory"
	"k8s-pillar-ls/analysis/network"
	"k8s-pillar-ls/analysis/suggest"
	"k8s-pillar-ls/analysis/yamldoc"
)

var sections = []string{"classes", "parameters", "applications", "exports", "environment"}

// checkSections leaves other keys alone, since people keep anchors and notes at the top on purpose.
func (r *fileReport) checkSections(doc *yamldoc.Doc) {
	for key, value := range doc.Root.Written() {
		if slices.Contains(sections, key.Text) || value.Anchor() != "" || value.Kind == yamldoc.Null || len(doc.Errors) > 0 {
			continue
		}
		f := finding.New(finding.UnknownSection, key.Span(), fmt.Sprintf("reclass reads no section %s, so nodes get nothing of it", key.Text), "")
		switch nearest := suggest.Nearest(key.Text, slices.Values(sections)); {
		case key.Text == inventory.Param || key.Text == network.Formula:
			f.Remedy = "indent it under parameters"
		case nearest != "":
			f.Remedy = fmt.Sprintf("did you mean %s?", nearest)
			f.Fixes = finding.Replace("Change to "+nearest, f.Span, strings.Replace(f.Span.Text(), key.Text, nearest, 1), finding.ChangesValue)
		default:
			continue
		}
		r.findings = append(r.findings, f)
	}
}
