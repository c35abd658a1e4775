package analysis

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/source"
	"k8s-pillar-ls/analysis/suggest"
)

// An Explanation says where one value of a node comes from.
type Explanation struct {
	// Node is the node that has the value: the Salt master, for what it gave to a node that it generated.
	Node  string
	Path  string
	Value reclass.Value
	// Definitions are in merge order. There are none for a value that reclass or Salt sets by itself.
	Definitions []reclass.Definition
	// Includes leads from the node to the class that has the last word.
	Includes []IncludeStep
	// Sources explains each value that this one is made from, unless it is explained already.
	Sources []*Explanation
}

// An IncludeStep is one class entry on the way from a node to a class.
type IncludeStep struct {
	Class string
	// Span is zero for a class that no file lists, such as a mapped one.
	Span source.Span
}

// maxExplained keeps the explanation of a value with very many sources readable.
const maxExplained = 40

// Explain explains the value at a path, as it is written inside a reference. The error suggests what was meant.
func Explain(node *model.Node, written string) (*Explanation, error) {
	pillar := node.Pillar
	options := pillar.Options
	if inner, isReference := strings.CutPrefix(written, options.ReferenceOpen); isReference {
		written = strings.TrimSuffix(inner, options.ReferenceClose)
	}
	path := options.SplitPath(written)
	if !pillar.Get(path...).Exists() && len(pillar.Definitions(path...)) == 0 {
		return nil, noSuchKey(node, path)
	}
	explainer := explainer{seen: map[[2]string]bool{}}
	return explainer.explain(pillar, path, written, pillar.Get(path...)), nil
}

func noSuchKey(node *model.Node, path []string) error {
	options, value, depth := node.Pillar.Options, node.Pillar.Parameters(), 0
	for ; value.Get(path[depth]).Exists(); depth++ {
		value = value.Get(path[depth])
	}
	var nearest []string
	for _, name := range suggest.Several(path[depth], value.Names()) {
		meant := append(slices.Clone(path[:depth]), name)
		if whole := slices.Concat(meant, path[depth+1:]); node.Pillar.Get(whole...).Exists() {
			meant = whole
		}
		nearest = append(nearest, options.JoinPath(meant))
	}
	for _, meant := range [][]string{append([]string{"_param"}, path...), strings.Split(options.JoinPath(path), ".")} {
		if node.Pillar.Get(meant...).Exists() {
			nearest = []string{options.JoinPath(meant)}
		}
	}
	return fmt.Errorf("%s is not set on %s%s", options.JoinPath(path), node.ID, DidYouMean(nearest))
}

// DidYouMean returns the end of a message that suggests some names, or "" if there are none.
func DidYouMean(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "; did you mean " + strings.Join(names, " or ") + "?"
}

type explainer struct{ seen map[[2]string]bool }

func (x explainer) explain(pillar *reclass.Pillar, path []string, shown string, value reclass.Value) *Explanation {
	e := &Explanation{Node: pillar.Node.Name, Path: shown, Value: value, Definitions: pillar.Definitions(path...)}
	x.seen[[2]string{e.Node, shown}] = true
	var layers []reclass.Value
	for i, definition := range e.Definitions {
		e.Definitions[i].Value = definition.Value.Feeding(value)
		if definition.Status != reclass.Overridden {
			layers = append(layers, e.Definitions[i].Value)
			e.Includes = includeSteps(pillar, definition.Entity)
		}
	}
	if !value.Exists() && len(layers) > 0 {
		e.Value = layers[len(layers)-1]
	}
	for _, layer := range layers {
		x.addSources(e, layer)
	}
	return e
}

func (x explainer) addSources(e *Explanation, value reclass.Value) {
	references, pillar := value.References(), value.Pillar()
	// A generated node got the value, already resolved, from its master.
	if onMaster := value.Source(); references == nil && onMaster.Exists() {
		references, pillar = onMaster.References(), onMaster.Pillar()
	}
	for ; len(references) > 0 && len(x.seen) < maxExplained; references = references[1:] {
		reference := references[0]
		references = append(references, reference.Inner()...)
		path, target := pillar.Follow(reference)
		if shown := pillar.Options.JoinPath(pillar.ShownPath(reference, path)); path != nil && !x.seen[[2]string{pillar.Node.Name, shown}] {
			e.Sources = append(e.Sources, x.explain(pillar, path, shown, target.Feeding(value)))
		}
	}
}

func includeSteps(pillar *reclass.Pillar, class *reclass.Entity) []IncludeStep {
	var steps []IncludeStep
	for _, include := range pillar.IncludePath(class) {
		step := IncludeStep{Class: include.Name}
		if entry := pillar.Entry(include); entry.Node != nil {
			step.Span = entry.Node.Span()
		}
		steps = append(steps, step)
	}
	return steps
}
