package report

import (
	"net/url"
	"strings"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/docs"
)

var (
	sarifLevels = [...]string{analysis.Hint: "note", analysis.Info: "note", analysis.Warning: "warning", analysis.Error: "error"}
	// In a SARIF message braces mark placeholders, and brackets mark links.
	sarifText = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`)
)

// checkSARIF prints SARIF 2.1.0.
func (p *Printer) checkSARIF(check Check) {
	p = p.fromRepository(check)
	type object = map[string]any
	message := func(text string) object { return object{"text": sarifText.Replace(text)} }
	location := func(span analysis.Span) object {
		start, end := p.position(span.File, span.Start), p.position(span.File, span.End)
		return object{"physicalLocation": object{
			"artifactLocation": object{"uri": (&url.URL{Path: start.File}).String()},
			"region":           object{"startLine": start.Line, "startColumn": start.Column, "endLine": end.Line, "endColumn": end.Column},
		}}
	}

	var rules []object
	positions := map[string]int{}
	for i, rule := range analysis.Rules() {
		positions[rule.Name] = i
		rules = append(rules, object{
			"id": rule.Name, "shortDescription": message(rule.Summary), "help": message("Run: k8s-pillar-ls rules " + rule.Name),
			"fullDescription":      message(docs.RuleIntroduction(rule.Name)),
			"defaultConfiguration": object{"level": sarifLevels[rule.Severity]},
		})
	}
	results, fingerprints := []object{}, p.fingerprints(check.Findings)
	for i, f := range check.Findings {
		related := []object{}
		for id, other := range f.Related {
			related = append(related, location(other.Span))
			related[id]["id"], related[id]["message"] = id, message(other.Message)
		}
		results = append(results, object{
			"ruleId":           f.Rule,
			"ruleIndex":        positions[f.Rule],
			"level":            sarifLevels[f.Severity],
			"message":          message(textWithNodes(f)),
			"locations":        []object{location(f.Span)},
			"relatedLocations": related,
			// GitHub reads only the first of these.
			"partialFingerprints": object{"primaryLocationLineHash": fingerprints[i][:16] + ":1", "finding/v1": fingerprints[i]},
			"properties":          object{"nodes": orEmpty(f.Nodes())},
		})
	}
	p.JSON(object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "k8s-pillar-ls", "version": check.Version, "rules": rules}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
		}},
	})
}
