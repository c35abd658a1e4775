package lint

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/internal/suggest"
	"k8s-pillar-ls/schema"
)

var unknownCNI = &Rule{
	Name:     "unknown-cni",
	Severity: finding.Error,
	Summary:  "the formula has no CNI of this name",
	Kinds:    withSalt,
	Node:     onEach(rolesOf, (*section).checkCNINames),
}

func (c *section) checkCNINames() {
	for value, key := range c.chosenNames {
		c.checkCNIName(value, key)
	}
	c.checkCNIName(c.value.Get(kubernetes.Genie, defaultPlugin), c.keys().At(kubernetes.Genie, defaultPlugin))
}

// chosenNames yields each value that chooses a CNI by its name, with what it may be.
func (c *section) chosenNames(yield func(reclass.Value, *schema.Key) bool) {
	if c.switches.Engine.Exists() && !yield(c.switches.Engine, c.keys().Member(kubernetes.EngineKey)) {
		return
	}
	for _, item := range c.switches.Items() {
		if !yield(item, c.keys().Member(kubernetes.CNIsKey).Item) {
			return
		}
	}
}

func (c *section) knowsEveryCNI() bool {
	for value, key := range c.chosenNames {
		if value.Kind() != reclass.String || !slices.Contains(key.Values, value.Text()) {
			return false
		}
	}
	return true
}

func (c *section) checkCNIName(value reclass.Value, key *schema.Key) {
	name := value.Text()
	if value.Kind() != reclass.String || slices.Contains(key.Values, name) {
		return
	}
	message := fmt.Sprintf("the formula has no CNI %s and deploys nothing for it", show(value))
	if kubernetes.Section(name, kubernetes.Enabled) != nil {
		message = fmt.Sprintf("%s cannot choose %s, so the formula deploys nothing for it", key.Name, name)
	}
	f := c.reportValue(value, message, "choose from "+strings.Join(key.Values, ", "))

	nearest := suggest.Nearest(name, slices.Values(key.Values))
	if section := c.keys().Member(strings.ToLower(name)); section != nil && slices.Contains(key.Values, section.CNI) {
		nearest = section.CNI
	}
	if nearest != "" && !value.IsSecret() {
		f.Remedy = fmt.Sprintf("did you mean %s?", nearest)
		f.Fixes = renameFix(f.Span, name, nearest, finding.ChangesNetwork)
	}
}
