package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/internal/suggest"
)

// An Explanation says where one value of a node comes from.
type Explanation struct {
	// Node is the node that has the value: the Salt master, for what it gave to a node that it generated.
	Node  string
	Path  string
	Value Value
	// Definitions are in merge order. There are none for a value that reclass or Salt sets by itself.
	Definitions []Definition
	// Includes leads from the node to the class that has the last word.
	Includes []IncludeStep
	// Sources explains each value that this one is made from, unless it is explained already.
	Sources []*Explanation
}

// A Definition is what one class or node states for a value.
type Definition struct {
	Class string
	// Key is zero for what Salt sets when it generates the node.
	Key    Span
	Status Status
	// Written is the first line of the value as it stands in the file, with secrets hidden.
	Written string
}

// Status says what has become of a definition.
type Status string

// The statuses.
const (
	Overridden Status = "overridden"
	Merged     Status = "merged"
	Wins       Status = "wins"
)

var statuses = [...]Status{reclass.Overridden: Overridden, reclass.Merged: Merged, reclass.Winning: Wins}

// An IncludeStep is one class entry on the way from a node to a class.
type IncludeStep struct {
	Class string
	// Span is zero for a class that no file lists, such as a mapped one.
	Span Span
}

// A Value is a resolved value for the user's screen. However it is shown, its secrets are hidden.
type Value struct{ value reclass.Value }

// IsKnown is false for a value that fails, or depends on what is absent.
func (v Value) IsKnown() bool { return v.value.Exists() && !v.value.Kind().IsUnsure() }

// Inline returns the value on one line of at most so many characters.
func (v Value) Inline(limit int) string { return display.Listing(v.value).Inline(v.value, limit) }

// Block returns the value as YAML of at most so many lines.
func (v Value) Block(lines int) string { return display.Listing(v.value).Block(v.value, lines) }

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) {
	return display.AppendJSON(nil, v.value, display.Listing(v.value)), nil
}

// Explain explains the value at a path, as it is written inside a reference. The error suggests what was meant.
// The failure is set if reclass cannot render the node, with or without an error.
func (s *Snapshot) Explain(ctx context.Context, name, written string) (*Explanation, *Failure, error) {
	nodes, err := s.resolveNamed(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	pillar, failure := nodes[0].Pillar, s.model.Failure(nodes[0])
	written = withoutSentinels(written, pillar.Options)
	path := pillar.Options.SplitPath(written)
	if !pillar.Get(path...).Exists() && len(pillar.Definitions(path...)) == 0 {
		return nil, failure, noSuchKey(nodes[0], path)
	}
	x := explainer{model: s.model, seen: map[[2]string]bool{}}
	return x.explain(pillar, path, written, pillar.Get(path...)), failure, nil
}

// CompletePath returns the paths on a node that can follow from what is typed, one name further.
func (s *Snapshot) CompletePath(ctx context.Context, name, typed string) ([]string, error) {
	nodes, err := s.resolveNamed(ctx, name)
	if err != nil {
		return nil, err
	}
	pillar := nodes[0].Pillar
	path := pillar.Options.SplitPath(typed)
	parent := strings.TrimSuffix(typed, path[len(path)-1])
	var paths []string
	for member := range pillar.Get(path[:len(path)-1]...).Items() {
		next := parent + member.Name()
		if member.Kind() == reclass.Map {
			next += pillar.Options.Delimiter
		}
		paths = append(paths, next)
	}
	return paths, nil
}

func noSuchKey(node *model.Node, path []string) error {
	options := node.Pillar.Options
	value, depth := node.Pillar.Parameters(), 0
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
	asParameter := append([]string{salt.Param}, path...)
	withDots := strings.Split(options.JoinPath(path), ".")
	for _, meant := range [][]string{asParameter, withDots} {
		if node.Pillar.Get(meant...).Exists() {
			nearest = []string{options.JoinPath(meant)}
		}
	}
	return fmt.Errorf("%s is not set on %s%s", options.JoinPath(path), node.ID, suggest.DidYouMean(nearest))
}

// maxExplained keeps the explanation of a value with very many sources readable.
const maxExplained = 40

type explainer struct {
	model *model.Model
	// seen holds the node and the path of each value that is explained.
	seen map[[2]string]bool
}

func (x explainer) explain(pillar *reclass.Pillar, path []string, shown string, value reclass.Value) *Explanation {
	e := &Explanation{Node: pillar.Input.Name, Path: shown, Value: Value{value}}
	x.seen[[2]string{e.Node, shown}] = true
	var layers []reclass.Value
	for _, definition := range pillar.Definitions(path...) {
		definition.Value = definition.Value.Feeding(value)
		e.Definitions = append(e.Definitions, Definition{definition.Entity.Name, definition.KeySpan(), statuses[definition.Status], x.written(definition)})
		if definition.Status != reclass.Overridden {
			layers = append(layers, definition.Value)
			e.Includes = includeSteps(pillar, definition.Entity)
		}
	}
	if !value.Exists() && len(layers) > 0 {
		e.Value = Value{layers[len(layers)-1]}
	}
	for _, layer := range layers {
		x.addSources(e, layer)
	}
	return e
}

// written hides a literal that is secret only by where it ends up, which the line itself does not show.
func (x explainer) written(definition reclass.Definition) string {
	const widest = 120
	if value := definition.Value; !value.Source().Exists() && (value.References() == nil && value.IsSecret() || value.IsSecretByKey()) {
		return display.Inline(value, widest)
	}
	written := display.Written(x.model, definition.Place, widest)
	if value := definition.Value; written != "" && value.Len() > 0 {
		// A list or mapping in brackets would show what is hidden above it.
		if listed := display.Listing(value).Inline(value, widest); strings.Contains(listed, secret.Mask) {
			return listed
		}
	}
	return written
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
		shown := pillar.Options.JoinPath(pillar.ShownPath(reference, path))
		if path != nil && !x.seen[[2]string{pillar.Input.Name, shown}] {
			e.Sources = append(e.Sources, x.explain(pillar, path, shown, target.Feeding(value)))
		}
	}
}

func includeSteps(pillar *reclass.Pillar, class *reclass.Entity) []IncludeStep {
	var steps []IncludeStep
	for _, include := range pillar.IncludePath(class) {
		step := IncludeStep{Class: include.Name}
		if entry := pillar.Entry(include); entry.Element != nil {
			step.Span = entry.Element.Span()
		}
		steps = append(steps, step)
	}
	return steps
}
