package rules

import (
	"slices"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/source"
)

// A collector makes one finding of the reports that have one cause.
type collector struct {
	findings []*finding.Finding
	byCause  map[cause]*finding.Finding
}

type cause struct {
	rule, subject string
	span          source.Span
}

// add takes a copy of f, since the original may be kept for later checks.
func (c *collector) add(f *finding.Finding, nodes ...*model.Node) {
	if f.Span.File == nil {
		return
	}
	key := cause{f.Rule, f.Subject, f.Span}
	merged := c.byCause[key]
	if merged == nil {
		if c.byCause == nil {
			c.byCause = map[cause]*finding.Finding{}
		}
		merged = new(*f)
		c.byCause[key], c.findings, merged.Nodes = merged, append(c.findings, merged), nil
	}
	merged.Nodes = append(slices.Grow(merged.Nodes, len(f.Nodes)+len(nodes)), f.Nodes...)
	for _, node := range nodes {
		if node.IsMachine() {
			merged.Nodes = append(merged.Nodes, node.ID)
		}
	}
}
