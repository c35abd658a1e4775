package ide

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// mostOverrides is the longest menu that is still quicker than completion.
const mostOverrides = 20

// Overrides offers to state an inherited value in the open file: that of the reference at offset, or each one in the
// mapping whose key is there. The value is written as it is inherited, so no node changes until the user edits it.
func (v *View) Overrides(offset int) []Action {
	t := v.targetAt(offset)
	if t == nil || t.path == nil || t.reference == nil && t.key == nil || len(t.nodes) == 0 || v.content().IsPillar {
		return nil
	}
	paths := [][]string{t.path}
	if t.key != nil {
		paths = v.unstatedMembers(t.nodes[0], t.path)
	}
	if len(paths) > mostOverrides {
		return nil
	}
	var actions []Action
	for _, path := range paths {
		inherited, isInherited := v.inheritedOnAny(t.nodes, path)
		if !isInherited {
			continue
		}
		name := v.options().JoinPath(path)
		if t.key != nil {
			name = path[len(path)-1]
		}
		work := func(ctx context.Context) (*Edit, error) { return v.override(ctx, path, inherited) }
		actions = append(actions, Action{Title: "Override " + name + " here", Work: work})
	}
	return actions
}

// unstatedMembers returns the paths of the scalars in a node's mapping that the open file says nothing of.
func (v *View) unstatedMembers(node *model.Node, path []string) (paths [][]string) {
	mapping := node.Pillar.Get(path...)
	if mapping.Kind() != reclass.Map {
		return nil
	}
	for member := range mapping.Items() {
		below := append(slices.Clip(path), member.Name())
		if member.Len() == 0 && v.content().Entity.Sets(below...).Key == nil {
			paths = append(paths, below)
		}
	}
	return paths
}

// inheritedOnAny returns a scalar that wins on some node, and that the open file would win over.
func (v *View) inheritedOnAny(nodes []*model.Node, path []string) (reclass.Definition, bool) {
	if v.content().Entity.Sets(path...).Key != nil {
		return reclass.Definition{}, false
	}
	for _, node := range nodes {
		definitions := node.Pillar.Definitions(path...)
		at := slices.IndexFunc(definitions, func(d reclass.Definition) bool { return d.Status == reclass.Winning })
		if at >= 0 && mayOverride(node, path, definitions[at]) && v.isMergedEarlier(node, definitions[at].Entity) {
			return definitions[at], true
		}
	}
	return reclass.Definition{}, false
}

// mayOverride is false for what a later class would add to, rather than replace, and for what it must leave alone.
func mayOverride(node *model.Node, path []string, winner reclass.Definition) bool {
	for depth := range path {
		if node.Pillar.Get(path[:depth]...).Kind() != reclass.Map {
			return false
		}
	}
	kind, written := winner.Value.Kind(), winner.Place.Value.Target()
	return written != nil && written.IsScalar() && kind != reclass.Map && kind != reclass.List && !winner.Constant
}

func (v *View) isMergedEarlier(node *model.Node, class *reclass.Entity) bool {
	for entity := range node.Pillar.Entities() {
		if entity.File != nil && entity.File.Path == v.Open.Path {
			return false
		}
		if entity == class {
			return true
		}
	}
	return false
}

func (v *View) override(ctx context.Context, path []string, inherited reclass.Definition) (*Edit, error) {
	if inherited.Value.IsSecret() && !inherited.Value.Source().Exists() {
		return nil, errors.New("the value is a secret, and is not copied to another file; write the key by hand")
	}
	editor := &yamldoc.Editor{Doc: v.content().Doc}
	addScalar(editor, path, inherited.Place.Value.Target())
	edit, err := v.proveText(ctx, editor, func(model.NodePair) model.Allowance { return model.Allowance{} })
	if err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("cannot take over the value of %s: %w", v.Config.Place(inherited.KeySpan()), err)
	}
	return edit, err
}
