package rules

import (
	"slices"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/network"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/secret"
	"k8s-pillar-ls/analysis/source"
	"k8s-pillar-ls/schema"
)

// A roleCheck checks one network section of one node.
type roleCheck struct {
	*nodeReport
	node     *model.Node
	role     string
	layout   schema.Layout
	section  reclass.Value
	switches network.Switches
	// active lists the CNIs that the role is meant to run; it is only sure if chosen is set.
	active []string
	chosen bool
}

func checkNetwork(report *nodeReport, node *model.Node, validator *validator) {
	var checks []*roleCheck
	for _, role := range network.AllRoles {
		if !node.Pillar.Get(network.Formula, role).Exists() {
			continue
		}
		c := &roleCheck{nodeReport: report, node: node, role: role, layout: report.reading.Layout, section: node.Pillar.Get(network.Path(role)...)}
		c.switches = network.ReadSwitches(c.section)
		c.active = c.switches.Active(c.layout)
		c.checkWrittenKeys()
		if role != network.Common {
			c.chosen = c.checkCNINames() && c.switches.Exist() && !c.switches.IsUnsure() && c.isDeployed()
			checks = append(checks, c)
		}
	}
	for _, c := range checks {
		c.checkSomeCNIRuns()
	}
	checkSchema(checks, validator)
	checkConflicts(checks)
}

// isDeployed reports whether the formula acts on the role.
func (c *roleCheck) isDeployed() bool {
	enabled := c.node.Pillar.Get(network.Formula, c.role, "enabled")
	return !enabled.Kind().IsScalar() || enabled.IsTrue()
}

// isComplete reports whether everything that the section will hold is known.
func (c *roleCheck) isComplete() bool {
	return c.node.Origin != model.Alone && !c.node.Pillar.MayLack(network.Formula)
}

func (c *roleCheck) settings(cni string) *network.Setting {
	return network.Settings(c.section, cni, c.layout, slices.Contains(c.active, cni))
}

func (c *roleCheck) report(rule string, span source.Span, message, remedy string) *finding.Finding {
	f := finding.New(rule, span, message, remedy)
	c.findings = append(c.findings, f)
	return f
}

// reportValue puts a finding on the line that wrote a value, and relates the line that brings it into the section.
func (c *roleCheck) reportValue(rule string, value reclass.Value, message, remedy string) *finding.Finding {
	f := c.report(rule, value.Origin().Written().Span(), message, remedy)
	if used := value.Written().Span(); used != f.Span && used.File != nil {
		f.Related = []finding.Related{{Span: used, Message: "the network section uses it here"}}
	}
	return f
}

// lastWritten returns the key of the last class that speaks of a path below network.
func (c *roleCheck) lastWritten(path ...string) source.Span {
	definitions := c.node.Pillar.Definitions(network.Path(c.role, path...)...)
	if len(definitions) == 0 {
		return c.section.Get(path...).Written().KeySpan()
	}
	return definitions[len(definitions)-1].KeySpan()
}

// show spells a value for a message.
func show(value reclass.Value) string {
	const longest = 60
	switch text := []rune(value.Text()); {
	case value.Kind() == reclass.Null:
		return "empty"
	case !value.Kind().IsScalar():
		return value.Kind().String()
	case value.IsSecret() || !secret.IsHarmless(value.Text()):
		return secret.Mask
	case len(text) > longest:
		return strconv.Quote(string(text[:longest]) + "…")
	case value.Kind() == reclass.String:
		return strconv.Quote(value.Text())
	case value.Kind() == reclass.Bool:
		return strings.ToLower(value.Text())
	}
	return value.Text()
}
