package rules

import (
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
	merged := c.byCause[causeOf(f)]
	if merged == nil {
		merged = new(*f)
		merged.Nodes = make([]string, 0, len(f.Nodes)+len(nodes))
		c.take(merged)
	}
	// What breaks one node is an error, however it reads on the others.
	if f.Severity > merged.Severity {
		merged.Severity, merged.Message, merged.Remedy = f.Severity, f.Message, f.Remedy
	}
	merged.Nodes = append(merged.Nodes, f.Nodes...)
	for _, node := range nodes {
		if node.IsMachine() {
			merged.Nodes = append(merged.Nodes, node.ID)
		}
	}
}

// take is add for a finding that nothing else uses.
func (c *collector) take(f *finding.Finding) {
	if merged := c.byCause[causeOf(f)]; merged != nil {
		merged.Nodes = append(merged.Nodes, f.Nodes...)
		return
	}
	if c.byCause == nil {
		c.byCause = map[cause]*finding.Finding{}
	}
	c.byCause[causeOf(f)], c.findings = f, append(c.findings, f)
}

func causeOf(f *finding.Finding) cause { return cause{f.Rule, f.Subject, f.Span} }
