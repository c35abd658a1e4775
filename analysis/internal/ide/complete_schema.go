package ide

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/schema"
)

// addDescribed offers, outside the network section, what the schemas know at a path and what other classes set there.
func (v *View) addDescribed(list *Completions, c *cursorContext, path []string) {
	key := v.Keys().At(path...)
	if c.isKey && !slices.Contains(path, "") {
		v.addInheritedKeys(list, c, path)
	}
	// Right after a dash comes the first key of an item, or the item itself.
	startsItem := len(path) > 0 && path[len(path)-1] == ""
	switch {
	case key == nil:
	case c.isKey || startsItem && key.Members != nil:
		addMembers(list, c, key)
	default:
		addValues(list, key)
	}
}

// addMembers puts first the keys that are needed and not set yet, then the other new ones.
func addMembers(list *Completions, c *cursorContext, parent *schema.Key) {
	var needed, optional []Item
	for _, key := range parent.Members {
		inherited := slices.IndexFunc(list.Items, func(item Item) bool { return item.Label == key.Name })
		switch {
		case inherited >= 0:
			list.Items[inherited].Documentation = key.Description
		case slices.Contains(c.siblings, key.Name) || key.IsPartial || strings.HasPrefix(key.Name, "_"):
		case key.IsNeeded && key.Default == "":
			needed = append(needed, memberItem(list, c, key))
		default:
			optional = append(optional, memberItem(list, c, key))
		}
	}
	list.Items = slices.Concat(needed, list.Items, optional)
}

func memberItem(list *Completions, c *cursorContext, key *schema.Key) Item {
	holdsBlock := !c.inFlow && (key.Members != nil || key.Any != nil || key.Item != nil)
	item := Item{Label: key.Name, Text: keyText(list, key.Name, holdsBlock), Documentation: key.Description, Kind: KeyItem}
	switch {
	case key.Default != "":
		item.Preview = "default " + key.Default
	case key.IsNeeded:
		item.Preview = "no default"
	}
	item.Detail = strings.Trim(key.Expects+", "+item.Preview, ", ")
	return item
}

func addValues(list *Completions, key *schema.Key) {
	for _, value := range kubernetes.AsSet(append([]string{key.Default}, key.Choices()...)) {
		if value == "" {
			continue
		}
		item := Item{Label: value, Text: value, Kind: ValueItem}
		if key.Values == nil && !isNumber(value) {
			item.Text = string(display.AppendString(nil, value))
		}
		if value == key.Default {
			item.Detail = "default"
		}
		list.Items = append(list.Items, item)
	}
}

func isNumber(text string) bool { return strings.Trim(text, "0123456789.") == "" }
