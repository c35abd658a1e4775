package ide

import (
	"cmp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/dialect/sls"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// ItemKind says what a completion is.
type ItemKind uint8

// The kinds.
const (
	KeyItem ItemKind = iota
	ValueItem
	ParameterItem
	MappingItem
	ClassItem
	SnippetItem
)

// An Item is one completion. Detail and Documentation are plain text.
type Item struct {
	Label, Detail, Documentation string
	Kind                         ItemKind
	// Preview is the part of Detail to show beside the label.
	Preview string
	// Text replaces the span of the list. Snippet, if set, does so for an editor that has snippets.
	Text, Snippet string
	// LeadsOn is set when another list is due once the item is taken.
	LeadsOn bool
}

// Completions are in the order in which to show them.
type Completions struct {
	Span  source.Span
	Items []Item
	// IsPartial is set when typing on will bring other items.
	IsPartial bool

	inReference bool
}

// SuitsTrigger reports whether the list is worth opening unasked, after the given character was typed.
func (c *Completions) SuitsTrigger(character string) bool {
	switch {
	case character == "" || c.inReference || len(c.Items) == 0:
		return true
	case character == " " || character == "[":
		return c.Items[0].Kind == ValueItem || c.Items[0].Kind == ClassItem
	}
	// After a key's colon, Enter must start a new line and not accept an item.
	return character == "." && c.Items[0].Kind == ClassItem
}

// Complete returns what can be typed at offset, or nil.
func (v *View) Complete(offset int) *Completions {
	if list := v.completeReference(offset); list != nil {
		return list
	}
	c := contextAt(v.Open.Source(), offset)
	if c == nil {
		return nil
	}
	list := &Completions{Span: c.word}
	written := slices.Clone(c.path)
	for i, key := range c.path {
		c.path[i], _, _ = v.options().SplitKey(key)
	}
	for i, key := range c.siblings {
		c.siblings[i], _, _ = v.options().SplitKey(key)
	}
	if name, _, _ := v.options().SplitKey(c.typed); c.isKey {
		list.Span.Start, c.typed = list.Span.Start+len(c.typed)-len(name), name
	}

	path, inParameters := c.path, v.content().IsPillar
	if !inParameters && len(path) > 0 && path[0] == "parameters" {
		path, inParameters = path[1:], true
	}
	isItem := len(path) > 0 && path[len(path)-1] == "" && !c.isKey
	isClassName := isItem && v.listsClasses(path[:len(path)-1], inParameters)
	under, _ := v.placement()
	path = slices.Concat(under, path)
	switch role, below, inNetwork := kubernetes.Split(path); {
	case isClassName:
		v.addClasses(list, c)
	case v.Open.Role == model.TopFile:
	case !inParameters && len(path) == 0 && c.isKey:
		for _, key := range kubernetes.Without([]string{"classes", "parameters", "applications", "exports"}, c.siblings) {
			list.Items = append(list.Items, Item{Label: key, Text: key + ":"})
		}
	case inParameters && inNetwork && role != kubernetes.Common:
		replaces := isItem && len(written) > 1 && written[len(written)-2] != path[len(path)-2]
		v.addNetwork(list, c, role, below, replaces)
	case inParameters && c.isKey && salt.IsStorageParams(path):
		v.addInheritedKeys(list, c, []string{salt.Param})
	case inParameters && len(path) > 0 && path[0] == salt.Param:
		if c.isKey && !slices.Contains(path, "") {
			v.addInheritedKeys(list, c, path)
		}
	case inParameters:
		v.addDescribed(list, c, path)
	}
	for i := range list.Items {
		if item := &list.Items[i]; c.needsSpace {
			item.Text = " " + item.Text
			if item.Snippet != "" {
				item.Snippet = " " + item.Snippet
			}
		}
	}
	return list
}

// listsClasses reports whether the list at a path holds the names of classes or pillars.
func (v *View) listsClasses(path []string, inParameters bool) bool {
	switch {
	case v.Open.Role == model.TopFile:
		return len(path) == 2
	case v.content().IsPillar:
		return slices.Equal(path, []string{sls.IncludeKey})
	case inParameters:
		return salt.IsStorageClasses(path)
	}
	return slices.Equal(path, []string{"classes"})
}

// keyText returns a key with its colon, unless the line has that already.
func keyText(list *Completions, name string, holdsBlock bool) string {
	switch {
	case strings.HasPrefix(list.Span.File.Text[list.Span.End:], ":"):
		return name
	case holdsBlock:
		return name + ":"
	}
	return name + ": "
}

const maxClassItems = 200

func (v *View) addClasses(list *Completions, c *cursorContext) {
	var starting, others []string
	for name := range v.ClassNames() {
		switch {
		case name == v.Open.Name && v.Open.Role == model.ClassFile:
		case strings.HasPrefix(name, c.typed):
			starting = append(starting, name)
		case hasSubsequence(name, c.typed):
			others = append(others, name)
		}
	}
	for _, names := range [][]string{starting, others} {
		// The shallowest first, so that a list that is cut short still shows each branch.
		slices.SortFunc(names, func(a, b string) int {
			return cmp.Or(strings.Count(a, ".")-strings.Count(b, "."), strings.Compare(a, b))
		})
		for _, name := range names {
			list.IsPartial = len(list.Items) == maxClassItems
			if list.IsPartial {
				return
			}
			if !slices.Contains(c.siblings, name) {
				list.Items = append(list.Items, Item{Label: name, Text: name, Kind: ClassItem, Detail: v.Class(name).Relative})
			}
		}
	}
}

// hasSubsequence reports whether name has the letters of query in order, whatever their case.
func hasSubsequence(name, query string) bool {
	for i := 0; i < len(name) && query != ""; i++ {
		if name[i]|0x20 == query[0]|0x20 {
			query = query[1:]
		}
	}
	return query == ""
}
