package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis/internal/baseline"
	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/diff"
	"k8s-pillar-ls/analysis/internal/diff/revision"
	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/lint"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// A DiffRequest says what to compare a model with.
type DiffRequest struct {
	Revision string
	// IsExact starts from the revision itself, not from the last commit that it shares with HEAD.
	IsExact      bool
	ShowsSecrets bool
	// IsDeployed compares the states and files that the formulas make, instead of the values.
	IsDeployed bool
}

// A Diff says what is different on each node since a git revision.
type Diff struct {
	// Revision is as the user named it, or says which commit stands for that.
	Revision string
	// Nodes are those that changed, in order of name.
	Nodes []NodeChanges
	// Switches holds those changes of values that turn something on or off.
	Switches []NodeChanges
	// NewFindings are the errors and warnings that the earlier version did not have.
	NewFindings []*Finding
	// StillFailing counts the nodes that fail alike in both versions, and Compared the other nodes of the later one.
	Compared, StillFailing int
	// Partial counts those of the compared nodes that lack a class, or a part of one.
	Partial int
	// ChangedUnseen counts, among what is deployed, the nodes whose values have changed while no compared line has.
	ChangedUnseen int
	// IsDeployed is as in the request.
	IsDeployed bool
	// BreaksNodes is set when a node renders only in the earlier version, or is new and does not render.
	BreaksNodes bool
	// Doubtful lists the files that git holds through a filter, and that may have changed.
	Doubtful []string
}

// A NodeChanges holds all that is different on one node.
type NodeChanges struct {
	Name      string
	IsStandIn bool
	Changes   []Change
}

// A Change is one difference on one node.
type Change struct {
	Kind string
	// Cause is the responsible line. It is in the earlier version if CauseIsOld, and zero if there is none.
	Cause      Span
	CauseIsOld bool

	change *diff.Change
	result *diff.Result
}

// Words says what has changed, from what and to what, each on one line unless they are lines that are deployed.
func (c Change) Words() (what, before, after string) { return c.result.Words(*c.change) }

// HasLines reports whether the change is a run of lines of a state or a file.
func (c Change) HasLines() bool {
	return c.change.Kind == diff.StateLines || c.change.Kind == diff.FileLines
}

// BreaksNode reports whether the node renders only in the earlier version, or is new and does not render.
func (c Change) BreaksNode() bool { return c.change.BreaksNode() }

// RemovesNode reports whether only the earlier version has the node.
func (c Change) RemovesNode() bool { return c.change.Kind == diff.NodeRemoved }

// Weight is greater for a switch that matters more.
func (c Change) Weight() int { return c.change.Weight() }

// Data returns the same in full, as values that encode as JSON.
func (c Change) Data() (path string, before, after any) { return c.result.Data(*c.change) }

// Diff compares a model on disk with a revision of its git repository.
func (s *Snapshot) Diff(ctx context.Context, request DiffRequest) (*Diff, error) {
	if request.IsDeployed && len(formula.Find(s.model)) == 0 {
		return nil, errNoFormulas
	}
	earlier, err := revision.Open(s.Root(), request.Revision, salt.ServiceFolder(s.model), request.IsExact)
	if err != nil {
		return nil, err
	}
	name := request.Revision
	if earlier.IsMergeBase {
		name = fmt.Sprintf("%.12s, the merge base with %s", earlier.Commit, name)
	}
	result, findings, err := s.compare(ctx, earlier, name, request)
	err = cmp.Or(earlier.Close(), err)
	switch {
	case err != nil:
		return nil, err
	case result.Compared+len(result.Nodes) == 0 && result.StillFailing > 0:
		return nil, errors.New("nothing to compare, since no node renders on either side; k8s-pillar-ls check shows why")
	case result.Compared+len(result.Nodes) == 0:
		return nil, s.noNodes()
	}
	return &Diff{
		Revision: name, Nodes: changesOf(result.Nodes, result), Switches: changesOf(result.Switches, result), NewFindings: findings,
		Compared: result.Compared, StillFailing: result.StillFailing, Partial: result.Partial,
		IsDeployed: request.IsDeployed, ChangedUnseen: result.ChangedUnseen,
		BreaksNodes: result.BreaksNodes(), Doubtful: earlier.Doubtful(),
	}, nil
}

func (s *Snapshot) compare(ctx context.Context, earlier *revision.FS, name string, request DiffRequest) (*diff.Result, []*Finding, error) {
	now, _, err := s.checkDeployed(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	// check says what is wrong with a baseline that cannot be read.
	known, _ := baseline.Read(s.model, s.model.Config.Baseline)
	then, err := s.checkedAt(ctx, earlier)
	if err != nil {
		return nil, nil, fmt.Errorf("at %s: %w", name, err)
	}
	// Teams keep passwords in a file that git does not get.
	isPrivate := func(file *model.File) bool {
		return !salt.IsInstalledOrGenerated(file) && (earlier.IsPrivate(file.Path) || slices.ContainsFunc(file.Content().Imports(), earlier.IsPrivate))
	}
	result, err := diff.Against(ctx, now.Resolution, then.Resolution, diff.SecretClues{IsPrivate: isPrivate, Keys: s.schemas().Root()})
	if err != nil {
		return nil, nil, err
	}
	if request.ShowsSecrets {
		result.Secrecy = display.Reveal
	}
	if request.IsDeployed {
		err = result.Deployed(ctx, now.Resolution, earlier)
	}
	return result, diff.NewFindings(then, now, known), err
}

// checkedAt checks the same model as another file system has it, and takes over all that is the same.
func (s *Snapshot) checkedAt(ctx context.Context, fsys FS) (*lint.Result, error) {
	other, err := s.with(model.Change{FS: source.Overlay{FS: fsys}, Rescan: true, Loose: s.model.Loose()})
	if err != nil {
		return nil, err
	}
	result, _, err := other.checkDeployed(ctx, nil)
	return result, err
}

func changesOf(changed []diff.NodeChanges, result *diff.Result) []NodeChanges {
	nodes := make([]NodeChanges, len(changed))
	for i, node := range changed {
		nodes[i] = NodeChanges{Name: node.ID, IsStandIn: node.IsStandIn}
		for j, change := range node.Changes {
			nodes[i].Changes = append(nodes[i].Changes, Change{string(change.Kind), change.Cause, change.CauseIsOld, &node.Changes[j], result})
		}
	}
	return nodes
}
