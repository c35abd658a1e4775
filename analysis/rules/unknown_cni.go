package rules

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/suggest"
	"k8s-pillar-ls/schema"
)

// checkCNINames reports the names that the formula does not know, and whether all are known.
func (c *roleCheck) checkCNINames() bool {
	keys := schema.Network()
	known := c.checkCNIName(c.switches.Engine, keys.Member(schema.EngineKey))
	for _, item := range c.switches.Items() {
		known = c.checkCNIName(item, keys.Member(schema.CNIsKey).Item) && known
	}
	c.checkCNIName(c.section.Get(schema.Genie, defaultPlugin), keys.At(schema.Genie, defaultPlugin))
	return known
}

func (c *roleCheck) checkCNIName(value reclass.Value, key *schema.Key) bool {
	name := value.Text()
	if value.Kind() != reclass.String || slices.Contains(key.Values, name) {
		return value.Kind() == reclass.String || !value.Exists()
	}
	message := fmt.Sprintf("the formula has no CNI %s and deploys nothing for it", show(value))
	if schema.Section(name, schema.Enabled) != nil {
		message = fmt.Sprintf("%s cannot choose %s, so the formula deploys nothing for it", key.Name, name)
	}
	f := c.reportValue(finding.UnknownCNI, value, message, "choose from "+strings.Join(key.Values, ", "))

	nearest := suggest.Nearest(name, slices.Values(key.Values))
	if section := schema.Network().Member(strings.ToLower(name)); section != nil && slices.Contains(key.Values, section.CNI) {
		nearest = section.CNI
	}
	if nearest != "" && !value.IsSecret() {
		f.Remedy = fmt.Sprintf("did you mean %s?", nearest)
		if f.Span.File != nil && strings.Contains(f.Span.Text(), name) {
			f.Fixes = finding.Replace("Change to "+nearest, f.Span, strings.Replace(f.Span.Text(), name, nearest, 1), finding.ChangesNetwork)
		}
	}
	return false
}
