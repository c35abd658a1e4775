package lint

import (
	"context"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// Verify makes a fix in a copy of the model and resolves the nodes that it reaches. It returns the rewritten files,
// or an error that says what the fix would do beyond its purpose. faulty lists the nodes that have the finding.
func (r *Result) Verify(ctx context.Context, fix finding.Fix, faulty []string) ([]source.Rewrite, error) {
	if fix.Deletes != nil {
		return r.verifyDeletion(ctx, fix.Deletes)
	}
	trial, err := r.Rehearse(ctx, fix.Edits)
	if err != nil {
		return nil, err
	}
	return trial.Prove(ctx, func(pair model.NodePair) model.Allowance {
		switch {
		case isBystander(pair.Before, faulty):
		case fix.Effect == finding.ChangesValue:
			// A corrected value may be the name of a generated node. One that fails already may well show its next fault.
			hasFailed := pair.Before != nil && (pair.Before.Pillar.Failure() != nil || !pair.Before.IsMachine())
			return model.Allowance{MayComeOrGo: true, MayFailAnew: hasFailed, MayChange: model.AnyChange}
		case fix.Effect == finding.ChangesNetwork:
			return model.Allowance{MayChange: mayFeedNetwork}
		}
		return model.Allowance{}
	})
}

// isBystander reports whether a machine renders and has no part in a finding, so that its fix must leave it as it is.
func isBystander(node *model.Node, faulty []string) bool {
	isFaulty := func(node *model.Node) bool {
		_, named := slices.BinarySearch(faulty, node.ID)
		return named
	}
	return node != nil && node.IsMachine() && node.Pillar.Failure() == nil && !isFaulty(node) && (node.Master == nil || !isFaulty(node.Master))
}

// mayFeedNetwork also holds for a parameter, which may give a name in a network section and is then what a fix corrects.
func mayFeedNetwork(change reclass.Change) bool {
	_, _, inNetwork := kubernetes.Split(change.Path)
	return inNetwork || len(change.Path) > 0 && change.Path[0] == salt.Param
}

// NetworkFaults returns the findings that say what a network section lacks or has too much of.
func (r *Result) NetworkFaults() []*finding.Finding {
	return r.Visible(func(f *finding.Finding) bool {
		return f.Rule == networkSchema.Name || f.Rule == unknownKey.Name || f.Rule == networkConflict.Name
	})
}

// renameFix corrects a name inside a span, and so keeps its quotes. There is none where the name is not written out.
func renameFix(span source.Span, name, meant string, effect finding.Effect) []finding.Fix {
	if span.File == nil || !strings.Contains(span.Text(), name) {
		return nil
	}
	return finding.Replace("Change to "+meant, span, strings.Replace(span.Text(), name, meant, 1), effect)
}
