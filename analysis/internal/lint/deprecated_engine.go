package lint

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/words"
)

var deprecatedEngine = &Rule{
	Name:     "deprecated-engine",
	Severity: finding.Warning,
	Summary:  "a network section chooses its CNI with engine",
	Kinds:    withSalt,
	Node:     onEach(sectionsOf, (*section).checkEngine),
}

func (c *section) checkEngine() {
	for _, key := range c.writtenKeys() {
		if key.isTop && key.name == kubernetes.EngineKey {
			c.reportEngine(key.span)
		}
	}
}

func (c *section) reportEngine(at source.Span) {
	f := c.Report(at, "engine is deprecated", "set enabled: true in the CNI's section")
	f.Migrates = true
	f.MayWorsen = true
	switch harm := c.harmOfEngine(); {
	case c.role == kubernetes.Common:
		f.Message, f.Remedy = "engine is deprecated, and the formula never read it under common", "remove it"
	case c.reading.Evidence == kubernetes.OldFormula:
		f.Message, f.Remedy = "engine is deprecated, though the installed formula still reads it", "migrate when you upgrade the formula"
	case !c.reading.IsKnown():
		f.Remedy = "choose the CNI with enabled, or with cnis if your formula is of 6 to 12 March 2018"
	case c.layout == kubernetes.CNIs:
		f.Message, f.Remedy = "engine is deprecated, and the formulas that read cnis ignore it", "list the CNI under cnis"
	case harm != "":
		f.Severity, f.Message = finding.Error, "engine is deprecated, and this node's formula "+harm
		f.Remedy = "remove it, and " + f.Remedy
		f.BreaksNodes = true
	}
}

// keysToConvert holds the flat keys without which a formula of the enabled layout fails on an engine.
var keysToConvert = map[string][]string{
	kubernetes.Calico:       {"calicoctl:image", "cni:image"},
	kubernetes.OpenContrail: {"contrail_cni:image"},
}

// harmOfEngine says what a formula of the enabled layout makes of the node's engine, or returns "".
func (c *section) harmOfEngine() string {
	chosen := c.switches.ByEngine()
	if chosen == nil || c.switches.Engine.Kind().IsUnsure() || !c.isDeployed() {
		return ""
	}
	needed, converts := keysToConvert[chosen[0]]
	lacked := slices.DeleteFunc(slices.Clone(needed), func(key string) bool { return c.value.Get(strings.Split(key, ":")...).Exists() })
	switch {
	case len(lacked) > 0 && c.isComplete():
		return "converts it and then needs " + words.List(lacked, len(lacked)) + ", so every state fails"
	case c.reading.Evidence != kubernetes.ByFormula:
		// A model may carry both kinds of switch on purpose, for an upgrade to come.
		return ""
	case converts:
		return "converts it, and then lets the flat keys override the CNI's section"
	}
	return "deploys nothing for it"
}
