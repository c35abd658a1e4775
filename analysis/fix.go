package analysis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/network"
	"k8s-pillar-ls/analysis/source"
)

// Verify makes a fix in a copy of the model and resolves the nodes that it reaches. It returns the rewritten files,
// or an error that says what the fix would do beyond its purpose. faulty lists the nodes that have the finding.
func (r *Report) Verify(ctx context.Context, fix finding.Fix, faulty []string) ([]source.Rewrite, error) {
	rewrites, trial, err := r.Rehearse(ctx, fix.Edits)
	if err != nil {
		return nil, err
	}
	for _, pair := range trial.Nodes {
		effect := fix.Effect
		if isBystander(pair, faulty) {
			effect = finding.ChangesNothing
		}
		if overreach := judgeFix(pair, effect); overreach != "" {
			return nil, fmt.Errorf("on %s %s", pair.Either().ID, overreach)
		}
	}
	return rewrites, nil
}

// isBystander reports whether a machine renders and has no part in a finding, so that its fix must leave it as it is.
func isBystander(pair model.NodePair, faulty []string) bool {
	isFaulty := func(node *model.Node) bool {
		_, named := slices.BinarySearch(faulty, node.ID)
		return named
	}
	node := pair.Before
	return node != nil && node.IsMachine() && node.Pillar.Failure() == nil && !isFaulty(node) && (node.Master == nil || !isFaulty(node.Master))
}

// Rehearse makes edits in a copy of the model. It refuses those that leave the root or spoil a file's YAML.
func (r *Report) Rehearse(ctx context.Context, edits []source.Edit) ([]source.Rewrite, *model.Trial, error) {
	edits = slices.Clone(edits)
	for i, edit := range edits {
		edits[i].Span.File = r.Original(edit.Span.File)
	}
	rewrites, err := source.Apply(edits)
	if err != nil {
		return nil, nil, err
	}
	for _, rewrite := range rewrites {
		if _, inside := source.Reach(r.FS, r.Config.Root, rewrite.File.Path); !inside {
			return nil, nil, fmt.Errorf("%s is outside the model, behind a link", r.Config.Relative(rewrite.File.Path))
		}
	}
	trial, err := r.Try(ctx, rewrites)
	if err != nil {
		return nil, nil, err
	}
	for _, rewrite := range rewrites {
		switch path := rewrite.File.Path; {
		case len(trial.After.File(path).Content().Doc.Errors) > 0:
			return nil, nil, errors.New(r.Config.Relative(path) + " would not be valid YAML")
		case len(trial.After.File(path).Content().Doc.Repeats) > len(r.File(path).Content().Doc.Repeats):
			return nil, nil, errors.New(r.Config.Relative(path) + " has that key already, and YAML keeps only one; join the two by hand")
		}
	}
	return rewrites, trial, nil
}

func judgeFix(pair model.NodePair, effect finding.Effect) string {
	if pair.Before == nil || pair.After == nil {
		// A corrected value may be the name of a generated node, or of a class that was unused until now.
		if effect == finding.ChangesValue {
			return ""
		}
		return pair.Harm()
	}
	// A node that fails already may well show its next fault once this one is mended.
	if failure := pair.NewFailure(); failure != "" && (pair.Before.Pillar.Failure() == nil && pair.Before.IsMachine() || effect != finding.ChangesValue) {
		return failure
	}
	for change := range pair.Changes() {
		_, _, inNetwork := network.Split(change.Path)
		// A name in a network section may be given by a parameter, which is then what the fix corrects.
		feedsNetwork := slices.Contains(change.Path[:min(1, len(change.Path))], "_param")
		if effect >= finding.ChangesNothing || effect == finding.ChangesNetwork && !inNetwork && !feedsNetwork {
			return strings.Join(change.Path, ":") + " would change"
		}
	}
	return ""
}
