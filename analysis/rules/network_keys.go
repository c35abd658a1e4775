package rules

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/network"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/suggest"
	"k8s-pillar-ls/schema"
)

// This file has deprecated-engine, moved-key and unknown-key. They go by what each class writes, since a key is
// just as misplaced when another class overrides it.

func (c *roleCheck) checkWrittenKeys() {
	for _, definition := range c.node.Pillar.Definitions(network.Path(c.role)...) {
		if definition.Value.Kind() != reclass.Map {
			continue
		}
		for member := range definition.Value.Items() {
			c.checkTopKey(member)
		}
	}
}

func (c *roleCheck) nameOf(member reclass.Value) string {
	name, _, _ := c.node.Pillar.Options.SplitKey(member.Name())
	return name
}

func (c *roleCheck) checkTopKey(member reclass.Value) {
	name := c.nameOf(member)
	key := schema.Network().Member(name)
	homes, isFlat := schema.Homes(name)
	switch {
	case name == schema.EngineKey:
		c.reportEngine(member)
	case c.role == network.Common:
	case isFlat && (name != "cni" || member.Kind() != reclass.List && member.Kind() != reclass.String):
		c.reportFlatKey(member, homes)
	case key == nil:
		c.reportUnknownKey(member, schema.Network(), "network")
	case name == schema.CNIsKey && !key.IsIn(c.layout):
		c.reportMoved(member, "this node's formula chooses CNIs with enabled and ignores cnis", "set enabled: true in each CNI's section")
	case key.CNI != "" && !key.IsIn(c.layout) && schema.Section(key.CNI, c.layout) != nil:
		c.reportMoved(member, fmt.Sprintf("in the %s layout the formula does not read %s", c.layout, name),
			"rename it to "+schema.Section(key.CNI, c.layout).Name)
		c.checkKeysBelow(member, key, name)
	default:
		c.checkKeysBelow(member, key, name)
	}
}

func (c *roleCheck) reportMoved(member reclass.Value, message, remedy string) {
	if c.reading.Evidence == network.OldFormula {
		remedy += " when you upgrade the formula"
	}
	c.report(finding.MovedKey, member.Written().KeySpan(), message, remedy).Migrates = true
}

func (c *roleCheck) reportFlatKey(member reclass.Value, homes []schema.Home) {
	name := c.nameOf(member)
	if len(homes) == 0 {
		c.reportMoved(member, fmt.Sprintf("current formulas do not read %s", name), "remove it")
		return
	}
	var places []string
	for _, home := range homes {
		places = append(places, schema.Section(home.CNI, c.layout).Name+":"+home.Key.Name)
		if len(home.Key.Flat) == 1 {
			c.checkKeysBelow(member, home.Key, name)
		}
	}
	remedy := "move it to " + strings.Join(places, " or ")
	if network.IsShared(name) && !slices.ContainsFunc(homes, func(home schema.Home) bool { return home.CNI == schema.Calico }) {
		remedy += ", or remove it if only calico runs"
	}
	c.reportMoved(member, fmt.Sprintf("current formulas do not read %s directly under network", name), remedy)
}

func (c *roleCheck) checkKeysBelow(value reclass.Value, key *schema.Key, path string) {
	if value.Kind() == reclass.List && key.Item != nil {
		for item := range value.Items() {
			c.checkKeysBelow(item, key.Item, path)
		}
	}
	if value.Kind() != reclass.Map || key.Members == nil {
		return
	}
	for member := range value.Items() {
		name := c.nameOf(member)
		switch known := key.Member(name); {
		case known == nil:
			c.reportUnknownKey(member, key, path)
		case known.IsIn(c.layout):
			c.checkKeysBelow(member, known, path+":"+name)
		case name == schema.EnabledKey:
			c.reportMoved(member, fmt.Sprintf("this node's formula chooses CNIs with cnis and ignores %s:enabled", path), "use cnis alone")
		case slices.Contains(c.active, key.CNI):
			c.report(finding.UnknownKey, member.Written().KeySpan(),
				fmt.Sprintf("%s:%s has no effect, since only the formulas of the %s layout read it", path, name, known.Only), "remove it")
		}
	}
}

func (c *roleCheck) reportUnknownKey(member reclass.Value, parent *schema.Key, path string) {
	name, span := c.nameOf(member), member.Written().KeySpan()
	f := c.report(finding.UnknownKey, span, fmt.Sprintf("the formula reads no key %s in %s, so it has no effect", name, path), "remove it")
	if nearest := nearestKey(name, parent, c.layout); nearest != "" {
		f.Remedy = fmt.Sprintf("did you mean %s?", nearest)
		if span.File != nil && strings.Contains(span.Text(), name) {
			f.Fixes = finding.Replace("Change to "+nearest, span, strings.Replace(span.Text(), name, nearest, 1), finding.ChangesNetwork)
		}
		return
	}
	for _, below := range parent.MembersIn(c.layout) {
		if below.Member(name) != nil {
			f.Remedy = fmt.Sprintf("did you mean %s:%s?", below.Name, name)
			return
		}
	}
}

func nearestKey(name string, parent *schema.Key, layout schema.Layout) string {
	var names, longer []string
	for _, key := range parent.MembersIn(layout) {
		names = append(names, key.Name)
		if strings.HasSuffix(key.Name, "_"+name) {
			longer = append(longer, key.Name)
		}
	}
	if nearest := suggest.Nearest(name, slices.Values(names)); nearest != "" || len(longer) != 1 {
		return nearest
	}
	return longer[0]
}
