// Package query finds what some paths come to on many nodes, and groups the nodes by that.
package query

import (
	"context"
	"encoding/json/jsontext"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/parallel"
)

// A Match is one path with its values, those of most nodes first.
type Match struct {
	// Path is spelled without the keys that are secrets.
	Path   string
	Groups []*Group
}

// A Group is the nodes on which a path has one value. Secrets form one group, so that not even their equality shows.
type Group struct {
	Value display.Masked
	Count int
	// Lines are in the order of their first node.
	Lines []*Line

	byPlace map[Place]*Line
}

// A Place is where a value comes from.
type Place struct {
	// Winner has the last word. It is zero for what reclass or Salt sets by itself.
	Winner source.Span
	// Origin is where the value is written out, if Winner only refers to that.
	Origin source.Span
}

// A Line is the nodes that have a value from one place.
type Line struct {
	Place
	Nodes []string
}

// A sighting is one path on one node.
type sighting struct {
	// path is joined by NUL, and shown is equal for the values that look the same.
	path, shown string
	value       reclass.Value
	secrecy     display.Secrecy
	Place
}

// Run returns the paths that fit a pattern on any of the nodes, in order, and the nodes on which none does.
// A * in a name of the pattern stands for any text.
func Run(ctx context.Context, m *model.Model, nodes []*model.Node, pattern []string) (matches []*Match, unset []*model.Node) {
	secrecy := display.ForListing(ctx, m, nodes)
	byPath := map[string]*Match{}
	groups := map[[2]string]*Group{}
	// A batch at a time, so that memory grows only with the answer.
	for batch := range slices.Chunk(nodes, 256) {
		for i, sightings := range parallel.Map(ctx, batch, func(node *model.Node) []sighting { return look(node.Pillar, pattern, secrecy) }) {
			if sightings == nil {
				unset = append(unset, batch[i])
			}
			for _, seen := range sightings {
				if byPath[seen.path] == nil {
					byPath[seen.path] = &Match{Path: display.Path(m, strings.Split(seen.path, "\x00"))}
				}
				key := [2]string{seen.path, seen.shown}
				if groups[key] == nil {
					groups[key] = &Group{Value: display.Masked{Value: seen.value, Secrecy: seen.secrecy.For(seen.value)}, byPlace: map[Place]*Line{}}
					byPath[seen.path].Groups = append(byPath[seen.path].Groups, groups[key])
				}
				groups[key].add(batch[i].ID, seen.Place)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		slices.SortStableFunc(byPath[path].Groups, func(a, b *Group) int { return b.Count - a.Count })
		matches = append(matches, byPath[path])
	}
	return matches, unset
}

// IsKnown is false for a value that fails, or that only the deployment will tell.
func (g *Group) IsKnown() bool { return !g.Value.Value.Kind().IsUnsure() }

func (g *Group) add(node string, place Place) {
	if g.byPlace[place] == nil {
		g.byPlace[place] = &Line{Place: place}
		g.Lines = append(g.Lines, g.byPlace[place])
	}
	g.byPlace[place].Nodes = append(g.byPlace[place].Nodes, node)
	g.Count++
}

func look(pillar *reclass.Pillar, pattern []string, secrecy display.Secrecy) (sightings []sighting) {
	remembering := sync.OnceValue(pillar.Remembering)
	Walk(pillar.Parameters(), pattern, func(path []string, value reclass.Value) {
		read := value
		if value.Len() > 0 {
			read = value.On(remembering())
		}
		seen := sighting{path: strings.Join(path, "\x00"), value: value, secrecy: secrecy}
		if slices.Equal(path, pattern) {
			seen.secrecy = secrecy.ForNamed(value)
		}
		seen.shown = shownAs(read, seen.secrecy)
		seen.Winner = pillar.Winner(value, path).KeySpan()
		if origin := value.Origin().Written(); origin.Value != value.Written().Value {
			seen.Origin = origin.KeySpan()
		}
		sightings = append(sightings, seen)
	})
	return sightings
}

func shownAs(value reclass.Value, secrecy display.Secrecy) string {
	text := jsontext.Value(display.AppendJSON(nil, value, secrecy))
	if value.Len() > 0 {
		_ = text.Format(jsontext.ReorderRawObjects(true)) // keys that are no strings may repeat one, and then keep their order
	}
	if value.Kind().IsUnsure() {
		return value.Kind().String() + string(text)
	}
	return string(text)
}
