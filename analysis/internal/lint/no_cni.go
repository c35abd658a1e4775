package lint

import (
	"cmp"
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

var noCNI = &Rule{
	Name:     "no-cni",
	Severity: finding.Warning,
	Summary:  "a master or pool has settings for a CNI, and none runs",
	Kinds:    withSalt,
	Node:     onEach(rolesOf, (*section).checkSomeCNIRuns),
}

// runsNoCNI leaves out a role that says engine: none, and so means it.
func (c *section) runsNoCNI() bool {
	return c.value.Kind() == reclass.Map && c.isComplete() && c.isDeployed() && !c.switches.IsUnsure() && !c.switches.Engine.Exists() && len(c.active) == 0
}

// lacksList reports whether the formula fails on the section, rather than just deploys no network.
func (c *section) lacksList() bool {
	return !c.switches.Exist() && c.layout == kubernetes.CNIs && c.reading.IsKnown()
}

func (c *section) checkSomeCNIRuns() {
	if !c.runsNoCNI() || c.lacksList() || c.switches.Disagreement() != "" {
		return
	}
	configured := c.configuredCNIs()
	switch {
	case configured == nil:
	case c.switches.Exist():
		c.reportNoCNI(c.switchFor(configured[0]).Origin().Written().Span(), configured)
	default:
		f := c.reportNoCNI(c.lastWritten(), configured)
		f.Severity = finding.Error
		f.Former = finding.Name{Rule: "network-schema", Subject: c.role}
	}
}

// switchFor returns what keeps a CNI off, or else the nearest thing to where its switch would be.
func (c *section) switchFor(cni string) reclass.Value {
	if at := slices.IndexFunc(c.switches.Flags, func(flag kubernetes.Flag) bool { return flag.CNI == cni }); at >= 0 {
		return c.switches.Flags[at].Value
	}
	return cmp.Or(c.switches.List, c.value.Get(kubernetes.Section(cni, kubernetes.Enabled).Name), c.value)
}

func (c *section) reportNoCNI(at source.Span, configured []string) *finding.Finding {
	remedy := "set enabled: true in the section of the CNI to run"
	if c.switches.List.Exists() {
		remedy = "list the CNI to run under cnis"
	}
	message := fmt.Sprintf("the %s has settings for %s but runs no CNI, so pods get no network", c.role, kubernetes.Spell(configured))
	f := c.Report(at, message, remedy)
	f.Subject = c.role
	return f
}

// configuredCNIs returns the CNIs for which the section says more than whether they run.
func (c *section) configuredCNIs() (cnis []string) {
	for _, cni := range kubernetes.CNINames(kubernetes.Enabled) {
		if slices.ContainsFunc(c.settings(cni).Members, func(setting *kubernetes.Setting) bool { return setting.Name != kubernetes.EnabledKey }) {
			cnis = append(cnis, cni)
		}
	}
	return cnis
}
