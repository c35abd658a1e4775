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
