package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// manyFindings is more than a team would mend before it turns the check on.
const manyFindings = 20

// tallyText counts the findings by rule, the commonest first.
func (p *Printer) tallyText(check Check) {
	counts := map[string]int{}
	for _, f := range check.Findings {
		counts[f.Rule]++
	}
	var parts []string
	for _, rule := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[rule], rule))
	}
	if parts != nil {
		p.Line("By rule: %s.", strings.Join(parts, ", "))
	}
	if s := check.Summary; s.Errors+s.Warnings >= manyFindings && s.Baselined == 0 {
		p.Line("To accept these for now and fail only on new ones, record a baseline: k8s-pillar-ls check --write-baseline .k8s-pillar-ls-baseline.json")
	}
}
