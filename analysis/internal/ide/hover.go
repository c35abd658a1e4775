package ide

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/words"
)

// A Markup writes rich text in the form that an editor takes. Model text only ever goes through Code, Block and Link.
type Markup interface {
	Code(text string) string
	Block(yaml string) string
	Link(label string, to source.Span) string
	// Prose is for the product's own words.
	Prose(text string) string
	// Join puts paragraphs together, and the lines of each.
	Join(paragraphs [][]string) string
}

// A Hover is what to show about a span.
type Hover struct {
	Span source.Span
	Text string
}

// The most that a hover lists, so that it stays short on any number of nodes.
const (
	shownValues = 5
	shownPlaces = 3
	shownNodes  = 2
)

type hoverWriter struct {
	*View
	Markup
	paragraphs [][]string
}

// Hover describes what is at offset, or returns nil.
func (v *View) Hover(offset int, markup Markup) *Hover {
	t := v.targetAt(offset)
	if t == nil {
		return nil
	}
	w := &hoverWriter{View: v, Markup: markup}
	switch {
	case t.classes != nil:
		w.describeClasses(t)
	case t.value != nil:
		w.describeCNI(t)
	default:
		w.describeValue(t)
	}
	if len(w.paragraphs) == 0 {
		return nil
	}
	return &Hover{t.span, markup.Join(w.paragraphs)}
}

func (w *hoverWriter) add(lines ...string) { w.paragraphs = append(w.paragraphs, lines) }

func (w *hoverWriter) link(span source.Span) string {
	return w.Link(strings.TrimPrefix(w.Config.Place(span), "classes/"), span)
}

// nodeNames lists count nodes, given at least the first few.
func (w *hoverWriter) nodeNames(nodes []*model.Node, count int) string {
	var names []string
	for _, node := range nodes[:min(count, shownNodes+1)] {
		names = append(names, w.Code(node.ID))
	}
	return words.ListOf(count, names, shownNodes)
}

func (w *hoverWriter) describeClasses(t *target) {
	title := "Class "
	if w.Config.Kind == config.Pillars {
		title = "Pillar "
	}
	for _, name := range t.classes[:min(len(t.classes), shownValues)] {
		switch file := w.Class(name); {
		case file == nil && w.Absence(name).IsAbsent:
			w.add(title + w.Code(name) + " belongs to a tree that this checkout does not have.")
		case file == nil:
			w.add(title + w.Code(name) + " does not exist.")
		default:
			reach := "No node includes it."
			if nodes := w.Including(file.Path); w.HasMachines(file) {
				reach = fmt.Sprintf("Included by %s: %s", words.Count(len(nodes), "node"), w.nodeNames(nodes, len(nodes)))
			}
			w.add(title+w.Code(name), w.Link(w.Config.Relative(file.Path), file.Source().Span(0, 0)), reach)
		}
	}
	if more := len(t.classes) - shownValues; more > 0 {
		w.add(fmt.Sprintf("… and %s on other nodes.", words.Count(more, "class")))
	}
}

func (w *hoverWriter) describeCNI(t *target) {
	section := kubernetes.Section(t.value.Text, kubernetes.Enabled)
	if key := w.Schemas.At(t.path...); section != nil && key != nil && slices.Contains(key.Values, t.value.Text) {
		w.add(w.Prose(section.Description))
	}
}

func (w *hoverWriter) describeSchema(path []string) {
	key, moved := w.describedKey(path), ""
	if _, below, _ := kubernetes.Split(path); len(below) > 0 {
		if homes, isFlat := kubernetes.Homes(below[0]); len(homes) > 0 {
			home := homes[0]
			key = home.Key.At(below[min(len(home.Key.Flat), len(below)):]...)
			moved = "This is an old place; current formulas read it in the CNI's own section."
		} else if isFlat {
			w.add("Current formulas do not read this key.")
		}
	}
	if key == nil {
		return
	}
	lines := slices.DeleteFunc([]string{w.Prose(key.Description), w.factsOf(key), moved}, func(line string) bool { return line == "" })
	if len(lines) > 0 {
		w.add(lines...)
	}
	w.describeUses(path)
}

func (w *hoverWriter) describeValue(t *target) {
	title := w.options().JoinPath(t.path)
	if t.reference != nil {
		title = w.options().SpellWritten(t.reference)
	}
	// A list's items have no path of their own, since lists are appended.
	if slices.Contains(t.path, "") || len(t.nodes) == 0 {
		w.describeSchema(t.path)
		return
	}
	w.add(w.Code(title) + w.scope(t.nodes))
	w.describeSchema(t.path)
	w.describeGroups(t)
}

func (w *hoverWriter) describeGroups(t *target) {
	groups, otherNodes := groupValues(t)
	for _, group := range groups[:min(len(groups), shownValues)] {
		w.describeGroup(t, group, len(groups) == 1 && otherNodes == 0)
	}
	for _, group := range groups[min(len(groups), shownValues):] {
		otherNodes += group.count
	}
	if otherNodes > 0 {
		w.add(fmt.Sprintf("… and other values on %s. Pin a node to see its own.", words.Count(otherNodes, "node")))
	}
}

func (w *hoverWriter) scope(nodes []*model.Node) string {
	switch first := nodes[0]; {
	case first.Origin == model.PlainPillar:
		return ""
	case first.Origin == model.Alone:
		return " in a class that no node includes"
	case first.ID == w.Pinned && len(nodes) == 1:
		return " on the pinned node " + w.Code(first.ID)
	case len(nodes) == 1:
		return " on " + w.Code(first.ID)
	}
	return " on " + words.Count(len(nodes), "node")
}

func (w *hoverWriter) describeGroup(t *target, group *valueGroup, isOnly bool) {
	var lines []string
	who := ""
	if len(t.nodes) > 1 && group.nodes[0].IsMachine() {
		who = " on " + w.nodeNames(group.nodes, group.count)
	}
	path, _ := t.on(group.nodes[0])
	switch kind := group.value.Kind(); {
	case kind == reclass.Absent && group.nodes[0].Pillar.MayLack(path...):
		lines = append(lines, "Not known, since a class that may set it is missing"+who)
	case kind == reclass.Absent:
		lines = append(lines, "Not set"+who)
	case kind == reclass.Failed:
		lines = append(lines, "Does not resolve"+who)
	case isOnly:
		w.add(w.Block(display.Block(group.value, 15)))
		if who != "" {
			lines = append(lines, "O"+who[2:])
		}
	default:
		lines = append(lines, w.Code(display.Inline(group.value, 80))+who)
	}
	if group.value.Kind() == reclass.Unknown && strings.Contains(group.value.Text(), "<<") {
		lines = append(lines, "Known only once the machine registers")
	} else if group.value.Kind() == reclass.Unknown {
		lines = append(lines, "Not known from this checkout")
	}
	lines = append(lines, w.provenance(t, group, isOnly)...)
	if lines != nil {
		w.add(lines...)
	}
}

// provenance says which lines give a group its value and which ones they override.
func (w *hoverWriter) provenance(t *target, group *valueGroup, withValues bool) []string {
	var winning, overridden []source.Span
	var lost []string
	for i, node := range group.winners {
		path, _ := t.on(node)
		if i >= shownPlaces {
			winning = append(winning, group.places[i].KeySpan())
			continue
		}
		for _, definition := range slices.Backward(node.Pillar.Definitions(path...)) {
			switch span := definition.KeySpan(); {
			case path == nil || slices.Contains(winning, span) || slices.Contains(overridden, span):
			case definition.Status != reclass.Overridden:
				winning = append(winning, span)
			default:
				overridden, lost = append(overridden, span), append(lost, display.Inline(definition.Value.Feeding(group.value), 40))
			}
		}
	}
	var lines []string
	list := func(label string, spans []source.Span, values []string) {
		var links []string
		for i, span := range spans {
			switch {
			case span.File == nil:
			case len(links) > shownPlaces:
				links = append(links, "")
			case values != nil && withValues:
				links = append(links, w.link(span)+" ("+w.Code(values[i])+")")
			default:
				links = append(links, w.link(span))
			}
		}
		if links != nil {
			lines = append(lines, label+" "+words.List(links, shownPlaces))
		}
	}
	list("Set in", winning, nil)
	if origin := group.value.Origin().Written(); origin != group.value.Written() && len(group.places) == 1 {
		list("Taken from", []source.Span{origin.KeySpan()}, nil)
	}
	list("Overrides", overridden, lost)
	return lines
}
