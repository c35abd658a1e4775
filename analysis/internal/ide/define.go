package ide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/lint"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/internal/words"
)

// defineParameter offers to add a missing parameter, with an empty value to fill in, where its nodes would get it:
// in the entry or file of the one node that lacks it, and in the open file.
func (v *View) defineParameter(f *finding.Finding) []Action {
	if f.Rule == string(reclass.UnresolvedReference) && f.Severity == finding.Hint && v.Open.Role == model.NodeFile {
		var names []string
		for _, problem := range lint.LackedParameters(v.Including(v.Open.Path), v.Open) {
			names = append(names, problem.Path[1])
		}
		action := Action{Title: "Define " + words.List(names, 3) + " in this node", Mends: []*finding.Finding{f}}
		action.Work = v.definition(v.Open, []string{"parameters", salt.Param}, "''", names...)
		return []Action{action}
	}
	reference := v.referenceAt(f.Span.Start)
	if f.Rule != string(reclass.UnresolvedReference) || reference == nil || len(reference.Path) != 2 || reference.Path[0] != salt.Param {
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
			action.Work = v.definition(file, append([]string{"parameters"}, path...), value, name)
			actions = append(actions, action)
		}
	}
	const mostNodes = 3
	faulty := f.Nodes()
	for _, id := range faulty {
		node := v.Machine(id)
		if node == nil || len(faulty) > mostNodes {
			break
		}
		switch file, entry := v.File(node.Place.File.Path), strings.SplitN(node.Entry, ":", 4); {
		case node.Origin == salt.Storage:
			offer(file, node.Entry, "''", append(entry, salt.ParamsSection(node))...)
		case node.Origin == salt.Mapping:
			offer(file, node.Entry, "{value_template: <<fact>>}", append(entry, salt.ParamsSection(node))...)
		case node.Origin == model.FromFile && file != v.Open:
			offer(file, "node "+id, "''", salt.Param)
		}
	}
	offer(v.Open, "this file", "''", salt.Param)
	return actions
}

// definition returns the work of adding parameters, which is refused if they would override what some node has.
func (v *View) definition(file *model.File, path []string, value string, names ...string) func(context.Context) (*Edit, error) {
	return func(ctx context.Context) (*Edit, error) {
		editor := yamldoc.Editor{Doc: file.Content().Doc}
		for _, name := range names {
			editor.Add(path, string(display.AppendString(nil, name)), value)
		}
		if editor.Err != nil {
			return nil, editor.Err
		}
		trial, err := v.Rehearse(ctx, source.Replacement(file.Source(), editor.Doc.File.Text).Edits)
		if err != nil {
			return nil, err
		}
		return editOf(trial.Prove(ctx, func(pair model.NodePair) model.Allowance {
			objection := func() string { return overriding(pair, names) }
			return model.Allowance{MayComeOrGo: true, MayFailAnew: true, MayChange: model.AnyChange, Objection: objection}
		}))
	}
}

func overriding(pair model.NodePair, names []string) string {
	for _, name := range names {
		if had := pair.Before.Pillar.Get(salt.Param, name); had.Exists() && !reclass.Equal(had, pair.After.Pillar.Get(salt.Param, name)) {
			return "it would override the value of " + name
		}
	}
	return ""
}
