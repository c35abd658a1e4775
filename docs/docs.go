// Package docs gives the command the pages that it prints.
package docs

import (
	_ "embed"
	"strings"
)

//go:embed rules.md
var rules string

// Rule returns the part of the rule reference that is about one rule, or "".
func Rule(name string) string {
	_, page, _ := strings.Cut(rules, "\n## "+name+"\n")
	page, _, _ = strings.Cut(page, "\n## ")
	return strings.TrimSpace(page)
}

// RuleIntroduction returns the first paragraph of a rule's section, on one line.
func RuleIntroduction(name string) string {
	paragraph, _, _ := strings.Cut(Rule(name), "\n\n")
	return strings.Join(strings.Fields(paragraph), " ")
}
