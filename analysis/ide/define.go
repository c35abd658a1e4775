package ide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/display"
	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/inventory"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/rules"
	"k8s-pillar-ls/analysis/source"
	"k8s-pillar-ls/analysis/words"
	"k8s-pillar-ls/analysis/yamldoc"
)

// defineParameter offers to add a missing parameter, with an empty value to fill in, where its nodes would get it:
// in the entry or file of the one node that lacks it, and in the open file.
func (v *View) defineParameter(ctx context.Context, f *finding.Finding) []Action {
	if f.Rule == string(reclass.UnresolvedReference) && f.Severity == finding.Hint && v.Open.Role == model.NodeFile {
		var names []string
		for _, problem := range rules.LackedParameters(v.Including(v.Open.Path), v.Open) {
			names = append(names, problem.Path[1])
		}
		action := Action{Title: "Define " + words.List(names, 3) + " in this node", Mends: []*finding.Finding{f}}
		return []Action{action.outcome(v.define(ctx, v.Open, []string{"parameters", inventory.Param}, "''", names...))}
	}
	reference := v.referenceAt(f.Span.Start)
	if f.Rule != string(reclass.UnresolvedReference) || reference == nil || len(reference.Path) != 2 || reference.Path[0] != inventory.Param {
		return nil
	}
	name := reference.Path[1]
	if !parameterName.MatchString(name) {
		return nil
	}
	var actions []Action
	offer := func(file *model.File, where, value string, path ...string) {
		action := Action{Title: fmt.Sprintf("Define %s in %s", name, where), Mends: []*finding.Finding{f}}
		if !slices.ContainsFunc(actions, func(a Action) bool { return a.Title == action.Title }) {
			actions = append(actions, action.outcome(v.define(ctx, file, append([]string{"parameters"}, path...), value, name)))
		}
	}
	const mostNodes = 3
	for _, id := range f.Nodes {
		node := v.Machine(id)
		if node == nil || len(f.Nodes) > mostNodes {
			break
		}
		switch file, entry := v.File(node.Place.File.Path), strings.SplitN(node.Entry, ":", 4); {
		case node.Origin == inventory.Storage:
			offer(file, node.Entry, "''", append(entry, "params")...)
		case node.Origin == inventory.Mapping:
			offer(file, node.Entry, "{value_template: <<fact>>}", append(entry, "node_param")...)
		case node.Origin == inventory.File && file != v.Open:
			offer(file, "node "+id, "''", inventory.Param)
		}
	}
	offer(v.Open, "this file", "''", inventory.Param)
	return actions
}

// define refuses if the new definition would override one that some node has.
func (v *View) define(ctx context.Context, file *model.File, path []string, value string, names ...string) ([]source.Rewrite, error) {
	editor := yamldoc.Editor{Doc: file.Content().Doc}
	for _, name := range names {
		editor.Add(path, string(display.AppendString(nil, name)), value)
	}
	if editor.Err != nil {
		return nil, editor.Err
	}
	rewrites, trial, err := v.Rehearse(ctx, source.Replacement(file.Source(), editor.Doc.File.Text).Edits)
	if err != nil {
		return nil, err
	}
	for _, pair := range trial.Nodes {
		if pair.Before != nil && pair.After != nil && slices.ContainsFunc(names, func(name string) bool {
			had := pair.Before.Pillar.Get(inventory.Param, name)
			return had.Exists() && !reclass.Equal(had, pair.After.Pillar.Get(inventory.Param, name))
		}) {
			return nil, fmt.Errorf("it would override the value that %s has", pair.Before.ID)
		}
	}
	return rewrites, nil
}
