package analysis

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/query"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/internal/suggest"
)

type (
	// A QueryMatch is one path with its values.
	QueryMatch = query.Match
	// A QueryGroup is the nodes on which a path has one value.
	QueryGroup = query.Group
)

// A Query says what a path, or the paths that fit a pattern, come to on some nodes.
type Query struct {
	Matches []*QueryMatch
	// Nodes counts the nodes that were asked.
	Nodes int
	// Unset lists those that have no such path, and Unsure those that may have it from a class that is not at hand.
	Unset, Unsure []string
	// Failing lists those that reclass cannot render. Their values are among the matches, as far as they resolve.
	Failing []string
	// IsCutShort is set when a limit has kept some nodes out.
	IsCutShort bool
}

// Query looks a path up on the machines whose name fits one of the globs or, without any, on all.
// It is an error, which suggests what was meant, if the path is surely set on none.
func (s *Snapshot) Query(ctx context.Context, written string, globs []string) (*Query, error) {
	nodes, isCutShort, err := s.machinesFitting(ctx, globs)
	if err != nil {
		return nil, err
	}
	options := s.model.Config.Reclass
	pattern := options.SplitPath(withoutSentinels(written, options))
	matches, unset := query.Run(ctx, s.model, nodes, pattern)
	result := &Query{Matches: matches, Nodes: len(nodes), IsCutShort: isCutShort}
	for _, node := range unset {
		if node.Pillar.MayLack(pattern...) {
			result.Unsure = append(result.Unsure, node.ID)
		} else {
			result.Unset = append(result.Unset, node.ID)
		}
	}
	for _, node := range nodes {
		if s.model.Fails(node) {
			result.Failing = append(result.Failing, node.ID)
		}
	}
	if len(matches) == 0 && ctx.Err() == nil {
		if meant := s.meantPaths(nodes, pattern); meant != nil || result.Unsure == nil {
			return nil, fmt.Errorf("%s is set on no node%s%s", options.JoinPath(pattern), among(globs), suggest.DidYouMean(meant))
		}
	}
	return result, ctx.Err()
}

func among(globs []string) string {
	if len(globs) == 0 {
		return ""
	}
	return " that fits " + strings.Join(globs, " or ")
}

// withoutSentinels lets a path be pasted as a whole reference.
func withoutSentinels(written string, options *reclass.Options) string {
	if inner, isReference := strings.CutPrefix(written, options.ReferenceOpen); isReference {
		return strings.TrimSuffix(inner, options.ReferenceClose)
	}
	return written
}

func (s *Snapshot) machinesFitting(ctx context.Context, globs []string) (nodes []*model.Node, isCutShort bool, err error) {
	all, err := s.model.ResolveMachines(ctx, nil)
	if err == nil && len(all) == 0 {
		err = s.noNodes()
	}
	if err != nil || len(globs) == 0 {
		return all, model.MayBeCutShort(all), err
	}
	fits := func(glob string, node *model.Node) bool { return glob == node.ID || reclass.Fits(glob, node.ID) }
	for _, glob := range globs {
		if !slices.ContainsFunc(all, func(node *model.Node) bool { return fits(glob, node) }) {
			nearest := suggest.Several(strings.Trim(glob, "*"), slices.Values(model.IDs(all)))
			return nil, false, fmt.Errorf("no node fits %s%s", glob, cmp.Or(suggest.DidYouMean(nearest), "; k8s-pillar-ls nodes lists them"))
		}
	}
	for _, node := range all {
		if slices.ContainsFunc(globs, func(glob string) bool { return fits(glob, node) }) {
			nodes = append(nodes, node)
		}
	}
	return nodes, model.MayBeCutShort(all), nil
}

// meantPaths returns what a path that is set nowhere may have been meant to be.
func (s *Snapshot) meantPaths(nodes []*model.Node, pattern []string) (meant []string) {
	options := s.model.Config.Reclass
	isSet := func(pattern []string) bool {
		return slices.ContainsFunc(nodes, func(node *model.Node) (found bool) {
			query.Walk(node.Pillar.Parameters(), pattern, func([]string, reclass.Value) { found = true })
			return found
		})
	}
	for _, other := range [][]string{slices.Concat([]string{salt.Param}, pattern), strings.Split(options.JoinPath(pattern), ".")} {
		if isSet(other) {
			return []string{options.JoinPath(other)}
		}
	}
	depth := 0
	for isSet(pattern[:depth+1]) {
		depth++
	}
	for _, name := range suggest.Several(strings.Trim(pattern[depth], "*"), maps.Keys(s.keysBelow(nodes, pattern[:depth]))) {
		path := append(slices.Clone(pattern[:depth]), name)
		if whole := slices.Concat(path, pattern[depth+1:]); isSet(whole) {
			path = whole
		}
		meant = append(meant, options.JoinPath(path))
	}
	return meant
}

// keysBelow returns the keys that any node has below a pattern, and whether each holds a mapping. None is a secret.
func (s *Snapshot) keysBelow(nodes []*model.Node, pattern []string) map[string]bool {
	keys := map[string]bool{}
	for _, node := range nodes {
		query.Walk(node.Pillar.Parameters(), pattern, func(_ []string, value reclass.Value) {
			for name := range value.Names() {
				if _, isKnown := keys[name]; !isKnown {
					keys[name] = value.Get(name).Kind() == reclass.Map
				}
			}
		})
	}
	maps.DeleteFunc(keys, func(name string, _ bool) bool { return display.Path(s.model, []string{name}) != name })
	return keys
}

// CompleteQuery returns the paths on any of some machines that can follow from what is typed, one name further.
func (s *Snapshot) CompleteQuery(ctx context.Context, typed string, globs []string) (paths []string, err error) {
	nodes, _, err := s.machinesFitting(ctx, globs)
	if err != nil {
		return nil, err
	}
	options := s.model.Config.Reclass
	pattern := options.SplitPath(typed)
	parent := strings.TrimSuffix(typed, pattern[len(pattern)-1])
	for name, isMapping := range s.keysBelow(nodes, pattern[:len(pattern)-1]) {
		if isMapping {
			name += options.Delimiter
		}
		paths = append(paths, parent+name)
	}
	slices.Sort(paths)
	return paths, nil
}
