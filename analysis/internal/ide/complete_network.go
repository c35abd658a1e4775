package ide

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/schema"
)

// addNetwork offers the keys and values of the nodes' layout. replaces is set in a list whose key has a prefix.
func (v *View) addNetwork(list *Completions, c *cursorContext, role string, below []string, replaces bool) {
	layout := v.Layouts.OfMost(v.nodes()).Layout
	key := v.Schemas.At(kubernetes.Path(role, below...)...)
	if key == nil {
		return
	}
	// Right after a dash comes the first key of an item, or the item itself.
	if c.isKey && key.Item == nil || key.Members != nil && slices.Index(below, "") == len(below)-1 {
		for _, member := range layout.MembersOf(key) {
			if !slices.Contains(c.siblings, member.Name) {
				list.Items = append(list.Items, v.keyItem(list, c, member, role, layout))
			}
		}
		return
	}

	listed, format := c.siblings, "%s"
	if key.Item != nil {
		key, format = key.Item, "[%s]"
		if c.isKey {
			format = "- %s"
		}
	}
	if len(below) > 0 && below[0] == kubernetes.CNIsKey && !replaces {
		listed = slices.Concat(listed, v.inheritedCNIs(role))
	}
	for _, value := range kubernetes.Without(key.Values, listed) {
		item := Item{Label: value, Text: fmt.Sprintf(format, value), Kind: ValueItem}
		if section := kubernetes.Section(value, kubernetes.Enabled); section != nil {
			item.Detail, item.Documentation = "CNI", section.Description
		} else if value == kubernetes.NoEngine && key.Name == kubernetes.EngineKey {
			item.Documentation = "Runs no CNI."
		}
		list.Items = append(list.Items, item)
	}
	if key.Values == nil && key.Default != "" {
		list.Items = append(list.Items, Item{Label: key.Default, Text: key.Default, Kind: ValueItem, Detail: "default"})
	}
}

// inheritedCNIs returns the CNIs that earlier classes list on every one of the file's nodes.
func (v *View) inheritedCNIs(role string) []string {
	var common []string
	for i, node := range v.nodes() {
		var inherited []string
		entities := slices.Collect(node.Pillar.Entities())
		earlier := entities[:max(slices.IndexFunc(entities, func(e *reclass.Entity) bool { return e.File.Path == v.Open.Path }), 0)]
		for _, definition := range node.Pillar.Definitions(kubernetes.Path(role, kubernetes.CNIsKey)...) {
			if !slices.Contains(earlier, definition.Entity) {
				break
			}
			if definition.Override {
				inherited = nil
			}
			for item := range definition.Value.Items() {
				inherited = append(inherited, item.Text())
			}
		}
		if i > 0 {
			inherited = kubernetes.Without(common, kubernetes.Without(common, inherited))
		}
		common = inherited
		if len(common) == 0 {
			break
		}
	}
	return common
}

func (v *View) keyItem(list *Completions, c *cursorContext, key *schema.Key, role string, layout kubernetes.Layout) Item {
	holdsBlock := !c.inFlow && (key.Members != nil || key.Item != nil && key.Name != kubernetes.CNIsKey)
	item := Item{Label: key.Name, Text: keyText(list, key.Name, holdsBlock), Detail: key.Expects, Documentation: key.Description}
	if key.Default != "" {
		item.Detail += ", default " + key.Default
	}
	switch {
	case c.inFlow || item.Text == key.Name:
	case key.CNI != "":
		item.Kind, item.Detail, item.Snippet = SnippetItem, "section with the keys that a "+role+" needs", v.sectionSnippet(key, role, layout)
	case key.Name == kubernetes.CNIsKey:
		item.Snippet = key.Name + ": [${1|" + strings.Join(key.Item.Values, ",") + "|}]"
	}
	return item
}

// sectionSnippet writes a CNI's section with a stop for each needed value. The editor indents its tabs.
func (v *View) sectionSnippet(section *schema.Key, role string, layout kubernetes.Layout) string {
	snippet, stops := section.Name+":", 0
	stop := func() string {
		stops++
		return fmt.Sprintf("$%d", stops)
	}
	if layout == kubernetes.Enabled {
		snippet += "\n\tenabled: true"
	}
	var previous []string
	for _, path := range kubernetes.Needs(v.Schemas, section.CNI, role, layout) {
		for depth, name := range path {
			if depth < len(previous) && slices.Equal(path[:depth+1], previous[:depth+1]) {
				continue
			}
			indent := "\n" + strings.Repeat("\t", depth+1)
			snippet += indent + name + ":"
			switch {
			case depth < len(path)-1:
			case section.At(path...).Item != nil:
				snippet += indent + "- host: " + stop() + indent + "  port: " + stop()
			default:
				snippet += " " + stop()
			}
		}
		previous = path
	}
	if !strings.Contains(snippet, "\n") {
		snippet += "\n\t$0"
	}
	return snippet
}
