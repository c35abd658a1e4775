package ide

import (
	"context"
	"slices"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// addMissingKey offers to add a key that a template needs, with an empty value to fill in, in the finding's file.
func (v *View) addMissingKey(f *finding.Finding) []Action {
	if f.Lacks == nil || v.content().IsPillar || v.isInList(f) {
		return nil
	}
	last := len(f.Lacks) - 1
	work := func(ctx context.Context) (*Edit, error) {
		editor := &yamldoc.Editor{Doc: v.content().Doc}
		editor.Add(slices.Concat([]string{"parameters"}, f.Lacks[:last]), string(display.AppendString(nil, f.Lacks[last])), "''")
		// A node that has the key already must keep its value, and one that does without it must not get it.
		faulty := f.Nodes()
		return v.proveText(ctx, editor, func(pair model.NodePair) model.Allowance {
			if _, lacksIt := slices.BinarySearch(faulty, pair.Either().ID); !lacksIt {
				return model.Allowance{}
			}
			return model.Allowance{MayChange: func(change reclass.Change) bool { return !change.Before.Exists() }}
		})
	}
	return []Action{{Title: "Add " + f.Subject + " here", Mends: []*finding.Finding{f}, Work: work}}
}

// isInList reports whether the key belongs in a list's item, which no other class can add to.
func (v *View) isInList(f *finding.Finding) bool {
	nodes := f.Nodes()
	if len(nodes) == 0 || v.Machine(nodes[0]) == nil {
		return true
	}
	value := v.Machine(nodes[0]).Pillar.Parameters()
	for _, name := range f.Lacks {
		if value.Kind() == reclass.List {
			return true
		}
		value = value.Get(name)
	}
	return false
}
