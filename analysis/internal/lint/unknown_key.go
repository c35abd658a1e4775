package lint

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/internal/suggest"
	"k8s-pillar-ls/schema"
)

var unknownKey = &Rule{
	Name:     "unknown-key",
	Severity: finding.Warning,
	Summary:  "no formula reads a key",
	Kinds:    withSalt,
	Node:     onEach(rolesOf, (*section).checkKeysAreRead),
	Keys:     checkKeysOutsideNetwork,
}

func (c *section) checkKeysAreRead() {
	for _, key := range c.writtenKeys() {
		switch known := key.described(); {
		case key.isFlat:
		case known == nil:
			c.reportUnknownKey(key)
		case !key.isTop && key.name != kubernetes.EnabledKey && slices.Contains(c.active, key.parent.CNI):
			c.Report(key.span, fmt.Sprintf("%s:%s has no effect, since only the formulas of the %s layout read it", key.path, key.name, known.Only), "remove it")
		}
	}
}

func (c *section) reportUnknownKey(key writtenKey) {
	name, span, parent := key.name, key.span, key.parent
	f := c.Report(span, fmt.Sprintf("the formula reads no key %s in %s, so it has no effect", display.Public(nil).Key(name), key.path), "remove it")
	if nearest := nearestKey(name, parent, c.layout); nearest != "" {
		f.MeantKey, f.Remedy = nearest, fmt.Sprintf("did you mean %s?", nearest)
		f.Fixes = renameFix(span, name, nearest, finding.ChangesNetwork)
		return
	}
	for _, below := range c.layout.MembersOf(parent) {
		if below.Member(name) != nil {
			f.Remedy = fmt.Sprintf("did you mean %s:%s?", below.Name, name)
			return
		}
	}
}

func nearestKey(name string, parent *schema.Key, layout kubernetes.Layout) string {
	var names, longer []string
	for _, key := range layout.MembersOf(parent) {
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
