package ide

import (
	"fmt"
	"slices"
	"strconv"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/words"
)

// A TemplateView is one template of a formula, with the checked model whose pillars it reads.
type TemplateView struct {
	// Model has no open file.
	Model *View
	// Watch says what the expression at an offset stands for. It returns nil if there is none.
	Watch func(offset int) *jinja.Watch
}

// shownKeys is the most keys that a hover describes, where an expression in a loop comes to several.
const shownKeys = 3

// Hover gives each node's value for the expression at offset, or returns nil.
func (v *TemplateView) Hover(offset int, markup Markup) *Hover {
	watch := v.Watch(offset)
	if watch == nil || watch.Paths == nil {
		return nil
	}
	w := &hoverWriter{View: v.Model, Markup: markup}
	targets := v.targetsOf(watch)
	for _, t := range targets[:min(len(targets), shownKeys)] {
		title := w.Config.Reclass.JoinPath(shownPath(t.path))
		switch {
		case len(t.nodes) == 0:
			w.add(w.Code(title) + " is set on no node")
		case isPrintedAsSecret(watch.Tag, t):
			w.add(w.Code(title) + w.scope(t.nodes))
			w.add(w.Block(secret.Mask))
		default:
			w.add(w.Code(title) + w.scope(t.nodes))
			w.describeGroups(t)
		}
	}
	if more := len(targets) - shownKeys; more > 0 {
		w.add(fmt.Sprintf("… and %s.", words.Count(more, "other key")))
	}
	w.describeSchema(targets[0].path)
	return &Hover{watch.Span, markup.Join(w.paragraphs)}
}

// Definition returns the expression at offset and the places in classes that give it its value.
func (v *TemplateView) Definition(offset int) (origin source.Span, places []source.Span) {
	watch := v.Watch(offset)
	if watch == nil {
		return origin, nil
	}
	for _, t := range v.targetsOf(watch) {
		for _, place := range winningPlaces(t) {
			if len(places) < maxDefinitions && !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	return watch.Span, places
}

// targetsOf returns a target for each key that an expression comes to on some node, or else one without nodes.
func (v *TemplateView) targetsOf(watch *jinja.Watch) (targets []*target) {
	options := v.Model.Config.Reclass
	byPath := map[string]*target{}
	for _, pattern := range watch.Paths {
		for _, node := range v.readers(pattern) {
			for _, path := range pathsOn(node, pattern) {
				key := options.JoinPath(path)
				if byPath[key] == nil {
					byPath[key] = &target{path: path}
					targets = append(targets, byPath[key])
				}
				byPath[key].nodes = append(byPath[key].nodes, node)
			}
		}
	}
	slices.SortStableFunc(targets, func(a, b *target) int { return len(b.nodes) - len(a.nodes) })
	if targets == nil && watch.Paths != nil {
		return []*target{{path: watch.Paths[0]}}
	}
	return targets
}

// readers returns the machines that have the formula's role which a path starts with, such as kubernetes:master.
func (v *TemplateView) readers(path []string) (nodes []*model.Node) {
	role := path[:min(len(path), 2)]
	if at := slices.Index(role, jinja.AnyName); at >= 0 {
		role = role[:at]
	}
	for _, node := range v.Model.Machines {
		if node.Pillar.Get(role...).Exists() {
			nodes = append(nodes, node)
		}
	}
	return v.Model.narrow(nodes)
}

// pathsOn puts each key or index that a node has in the place of a loop's.
func pathsOn(node *model.Node, pattern []string) (paths [][]string) {
	at := slices.Index(pattern, jinja.AnyName)
	if at < 0 {
		return [][]string{pattern}
	}
	container := node.Pillar.Get(pattern[:at]...)
	// The keys of a secret may give it away.
	if container.Len() == 0 || container.IsSecret() {
		return nil
	}
	for i, member := range slices.Collect(container.Items()) {
		path := slices.Clone(pattern)
		path[at] = member.Name()
		if container.Kind() == reclass.List {
			path[at] = strconv.Itoa(i)
		}
		paths = append(paths, pathsOn(node, path)...)
	}
	return paths
}

func shownPath(path []string) []string {
	shown := slices.Clone(path)
	for i, name := range shown {
		if name == jinja.AnyName {
			shown[i] = "*"
		}
	}
	return shown
}

// isPrintedAsSecret reports whether a tag stands where a deployed file would have its value hidden.
func isPrintedAsSecret(tag source.Span, t *target) bool {
	text := tag.File.Text
	before, after := text[tag.File.LineAt(tag.Start).Start:tag.Start], text[tag.End:max(tag.File.LineAt(tag.End).End, tag.End)]
	seen := map[string]bool{}
	return slices.ContainsFunc(t.nodes, func(node *model.Node) bool {
		kind, value := node.Pillar.Get(t.path...).Scalar()
		if kind == reclass.Null || !kind.IsScalar() || seen[value] {
			return false
		}
		seen[value] = true
		return display.IsPlacedAsSecret(before, value, after)
	})
}
