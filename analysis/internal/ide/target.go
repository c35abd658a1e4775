package ide

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A target is what a cursor is on: a reference, a key, a class name or a plain value.
type target struct {
	span source.Span
	// reference is set for a reference, and path for a key or a reference that is not computed.
	reference *reclass.Reference
	path      []string
	key       *yamldoc.Element
	// classes holds the classes that a class name comes to on the nodes.
	classes []string
	// value is set for a scalar, and path is then that of its key or list.
	value *yamldoc.Element
	nodes []*model.Node
}

func (v *View) targetAt(offset int) *target {
	if reference := v.referenceAt(offset); reference != nil {
		return &target{span: reference.Span(), reference: reference, path: reference.Path, nodes: v.nodes()}
	}
	steps := v.content().Doc.Root.StepsTo(offset)
	if len(steps) < 2 {
		return nil
	}
	last := steps[len(steps)-1]
	path, inParameters := parameterPath(v.content(), steps)
	under, nodes := v.placement()
	path = slices.Concat(under, path)
	switch onKey := last.Key != nil && last.Key.Span().Touches(offset); {
	case onKey && inParameters && len(path) > 0 && last.Key.Kind != yamldoc.Merge:
		t := &target{span: last.Key.Span(), key: last.Key, path: path, nodes: nodes}
		if salt.IsStorageParams(path[:len(path)-1]) {
			t.path, t.nodes = []string{salt.Param, path[len(path)-1]}, v.narrow(v.generatedWith(last.Key, path[len(path)-1]))
		}
		return t
	case onKey && v.content().IsPillar && !inParameters:
		// An include with a key or defaults has its name for a key.
		if classes := v.classesAt(v.Open, last.Key, nil, nodes); classes != nil {
			return &target{span: last.Key.Span(), classes: classes, nodes: nodes}
		}
		return nil
	case onKey || !last.Value.IsScalar() || !last.Value.Span().Touches(offset):
		return nil
	}
	t := &target{span: last.Value.Span(), path: path, nodes: nodes}
	t.classes = v.classesAt(v.Open, last.Value, path, t.nodes)
	if t.classes == nil {
		t.value = last.Value
	}
	return t
}

// referenceAt returns the innermost reference at offset, also on a line that does not parse.
func (v *View) referenceAt(offset int) *reclass.Reference {
	content := v.content()
	var candidates []*reclass.Reference
	if steps := content.Doc.Root.StepsTo(offset); len(steps) > 0 {
		candidates = content.Entity.ReferencesIn(steps[len(steps)-1].Value)
	}
	if len(candidates) == 0 && len(content.Entity.Problems) > 0 && !content.IsPillar {
		candidates = content.Options.ScanReferences(content.Doc.File.LineAt(offset))
	}
	var found *reclass.Reference
	for _, reference := range candidates {
		span := reference.Span()
		// The place just after a reference counts only at the end of its line.
		touches := span.Start <= offset && (offset < span.End || offset == span.End && offset == span.File.LineAt(offset).End)
		if touches && (found == nil || span.Start > found.Span().Start) {
			found = reference
		}
	}
	return found
}

// generatedWith returns the nodes that get a parameter from a key of reclass:storage in the open file.
func (v *View) generatedWith(key *yamldoc.Element, name string) []*model.Node {
	var nodes []*model.Node
	entry := key.Span()
	for _, node := range v.Machines {
		if node.Master == nil {
			continue
		}
		place := node.Pillar.Input.Entity.Sets(salt.Param, name)
		if late := node.Pillar.Input.Late; place.Key == nil && late != nil {
			place = late.Sets(salt.Param, name)
		}
		// The place of a repeated parameter is its value key, a line or so below.
		if span := place.KeySpan(); span.File == entry.File && slices.ContainsFunc(v.content().Doc.Root.StepsTo(span.Start), func(s yamldoc.Step) bool { return s.Key == key }) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// classesAt returns the classes that a string names on the given nodes, or nil if it is no class name.
func (v *View) classesAt(file *model.File, item *yamldoc.Element, path []string, nodes []*model.Node) []string {
	var names []string
	for _, entry := range file.Content().Entity.Classes {
		if entry.Element == item && !entry.IsComputed() {
			return []string{entry.Name}
		} else if entry.Element == item {
			names = []string{}
		}
	}
	inStorage := len(path) > 0 && path[len(path)-1] == "" && salt.IsStorageClasses(path[:len(path)-1])
	if names == nil && !inStorage {
		return nil
	}
	if inStorage && !file.Content().Options.HasSentinel(item.Text) && !strings.Contains(item.Text, "<<") {
		return []string{item.Text}
	}
	names = []string{}
	for _, node := range nodes {
		for _, include := range node.Pillar.Computed() {
			switch {
			case node.Pillar.Entry(include).Element != item:
			case include.IsSecret && include.Class == nil:
				names = append(names, item.Text)
			default:
				names = append(names, include.Name)
			}
		}
		if !inStorage {
			continue
		}
		for value := range node.Pillar.Get(path[:len(path)-1]...).Items() {
			if value.Written().Value == item && value.Kind() == reclass.String && !value.IsSecret() {
				names = append(names, strings.ReplaceAll(value.Text(), "<<node_cluster>>", node.Cluster))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// on returns the target's path and value on one node.
func (t *target) on(node *model.Node) ([]string, reclass.Value) {
	if t.reference != nil {
		return node.Pillar.Follow(t.reference)
	}
	return t.path, node.Pillar.Get(t.path...)
}
