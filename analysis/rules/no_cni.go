package rules

import (
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/network"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/source"
	"k8s-pillar-ls/schema"
)

// checkSomeCNIRuns reports a role that runs no CNI. One that has settings for none, or says engine: none, means it.
func (c *roleCheck) checkSomeCNIRuns() {
	if c.section.Kind() != reclass.Map || !c.isComplete() || !c.isDeployed() || c.switches.IsUnsure() || c.switches.Engine.Exists() || len(c.active) > 0 {
		return
	}
	configured := c.configuredCNIs()
	switch {
	case !c.switches.Exist() && c.layout == schema.CNIs && c.reading.IsKnown():
		c.report(finding.NetworkSchema, c.lastWritten(), fmt.Sprintf("the %s's network has no cnis, without which its state fails", c.role),
			"list the CNIs to run, as in cnis: [calico]").Subject = c.role
	case !c.switches.Exist() && configured == nil:
		c.report(finding.NetworkSchema, c.lastWritten(), fmt.Sprintf("the %s's network enables no CNI, so pods get no network", c.role),
			"set enabled in a CNI's section").Subject = c.role
	case !c.switches.Exist():
		f := c.reportNoCNI(c.lastWritten(), configured)
		f.Severity = finding.Error
		f.Former = finding.Name{Rule: finding.NetworkSchema, Subject: c.role}
	case configured != nil && c.switches.Disagreement() == "":
		decider := c.switches.List
		if at := slices.IndexFunc(c.switches.Flags, func(flag network.Flag) bool { return flag.CNI == configured[0] }); at >= 0 {
			decider = c.switches.Flags[at].Value
		}
		if !decider.Exists() {
			decider = c.section.Get(schema.Section(configured[0], schema.Enabled).Name)
		}
		if !decider.Exists() {
			decider = c.section
		}
		c.reportNoCNI(decider.Origin().Written().Span(), configured)
	}
}

func (c *roleCheck) reportNoCNI(at source.Span, configured []string) *finding.Finding {
	remedy := "set enabled: true in the section of the CNI to run"
	if c.switches.List.Exists() {
		remedy = "list the CNI to run under cnis"
	}
	message := fmt.Sprintf("the %s has settings for %s but runs no CNI, so pods get no network", c.role, network.Spell(configured))
	f := c.report(finding.NoCNI, at, message, remedy)
	f.Subject = c.role
	return f
}

// configuredCNIs returns the CNIs for which the section says more than whether they run.
func (c *roleCheck) configuredCNIs() (cnis []string) {
	for _, cni := range schema.CNINames(schema.Enabled) {
		if slices.ContainsFunc(c.settings(cni).Members, func(setting *network.Setting) bool { return setting.Name != schema.EnabledKey }) {
			cnis = append(cnis, cni)
		}
	}
	return cnis
}
