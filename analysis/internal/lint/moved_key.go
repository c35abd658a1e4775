package lint

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
)

var movedKey = &Rule{
	Name:     "moved-key",
	Severity: finding.Warning,
	Summary:  "a network key is not where the formula reads it",
	Kinds:    withSalt,
	Node:     onEach(rolesOf, (*section).checkKeysAreInPlace),
}

func (c *section) checkKeysAreInPlace() {
	for _, key := range c.writtenKeys() {
		switch known := key.described(); {
		case key.isFlat:
			c.reportFlatKey(key)
		case known == nil || c.layout.Reads(known):
		case key.isTop && key.name == kubernetes.CNIsKey:
			c.reportMoved(key, "this node's formula chooses CNIs with enabled and ignores cnis", "set enabled: true in each CNI's section")
		case key.isTop && kubernetes.Section(known.CNI, c.layout) != nil:
			c.reportMoved(key, fmt.Sprintf("in the %s layout the formula does not read %s", c.layout, key.name), "rename it to "+kubernetes.Section(known.CNI, c.layout).Name)
		case !key.isTop && key.name == kubernetes.EnabledKey:
			c.reportMoved(key, fmt.Sprintf("this node's formula chooses CNIs with cnis and ignores %s:enabled", key.path), "use cnis alone")
		}
	}
}

func (c *section) reportMoved(key writtenKey, message, remedy string) {
	f := c.Report(key.span, message, remedy)
	f.Migrates = true
	if c.formulaReadsFlatKeys() {
		f.Severity = finding.Info
		f.Remedy += " when you upgrade the formula"
	}
}

// formulaReadsFlatKeys goes by the formula's states or, where only its service classes are at hand, by their engine.
func (c *section) formulaReadsFlatKeys() bool {
	if c.reading.Evidence != kubernetes.NoEvidence {
		return c.reading.Evidence == kubernetes.OldFormula
	}
	written := c.Get(kubernetes.Path(kubernetes.Common, kubernetes.EngineKey)...).Written().KeySpan().File
	return written != nil && salt.FormulaOf(c.run.File(written.Path).Name) == kubernetes.Formula
}

func (c *section) reportFlatKey(key writtenKey) {
	homes, _ := kubernetes.Homes(key.name)
	if len(homes) == 0 {
		c.reportMoved(key, fmt.Sprintf("current formulas do not read %s", key.name), "remove it")
		return
	}
	var places []string
	for _, home := range homes {
		places = append(places, kubernetes.Section(home.CNI, c.layout).Name+":"+home.Key.Name)
	}
	remedy := "move it to " + strings.Join(places, " or ")
	if kubernetes.IsShared(key.name) && !slices.ContainsFunc(homes, func(home kubernetes.Home) bool { return home.CNI == kubernetes.Calico }) {
		remedy += ", or remove it if only calico runs"
	}
	c.reportMoved(key, fmt.Sprintf("current formulas do not read %s directly under network", key.name), remedy)
}
