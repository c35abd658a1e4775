// Package diff says what is different on each node between two versions of a model, and which line did it.
package diff

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/parallel"
)

// Kind says what a change is.
type Kind string

// The kinds of change. The last six are about a node as a whole.
const (
	Changed      Kind = "changed"
	Added        Kind = "added"
	Removed      Kind = "removed"
	Classes      Kind = "classes"
	Applications Kind = "applications"
	NodeAdded    Kind = "node-added"
	NodeRemoved  Kind = "node-removed"
	NewlyFailing Kind = "newly-failing"
	FailsAnew    Kind = "fails-differently"
	Mended       Kind = "mended"
	// MayHaveChanged is for an edit whose effect only the machine can tell.
	MayHaveChanged Kind = "may-have-changed"
)

// A Change is one difference on one node.
type Change struct {
	Kind Kind
	// Path, Before and After are set for a parameter.
	Path          []string
	Before, After reclass.Value
	// OldNames and NewNames are the node's classes or applications.
	OldNames, NewNames []string
	// OldLines and NewLines are those of the state or file that Path names, with their secrets hidden.
	OldLines, NewLines []string
	// OldFailure and NewFailure say why the node does not render, on the side where it does not.
	OldFailure, NewFailure string
	// Cause is the responsible line. It is in the earlier version if CauseIsOld, and zero if there is none.
	Cause      source.Span
	CauseIsOld bool
}

// A NodeChanges holds all that is different on one node.
type NodeChanges struct {
	ID        string
	IsStandIn bool
	Changes   []Change
}

// A Result lists the nodes that changed, in order of ID.
type Result struct {
	Nodes []NodeChanges
	// Switches holds those changes of values that turn something on or off.
	Switches []NodeChanges
	// StillFailing counts the nodes that fail alike in both versions, and Compared the other nodes of the later one.
	Compared, StillFailing int
	// Partial counts those of the compared nodes that lack a class, or a part of one.
	Partial int
	// ChangedUnseen counts, among what is deployed, the nodes whose values have changed while no compared line has.
	ChangedUnseen int
	// Secrecy hides what must not go to a log or a pull request.
	Secrecy display.Secrecy
	// Delimiter joins the names of a path.
	Delimiter string

	oldNodes []*model.Node
}

// BreaksNodes reports whether a node renders only in the earlier version, or is new and does not render.
func (r *Result) BreaksNodes() bool {
	return slices.ContainsFunc(r.Nodes, func(node NodeChanges) bool { return node.Changes[0].BreaksNode() })
}

// BreaksNode is BreaksNodes for one change.
func (c Change) BreaksNode() bool { return c.NewFailure != "" && c.OldFailure == "" }

// Against compares the machines of a model with those of an earlier version. It fails only when ctx ends.
func Against(ctx context.Context, current, earlier *model.Resolution, clues SecretClues) (*Result, error) {
	c := comparison{earlier.Model, current.Model, new(sync.Map), hiddenEdits(earlier, current), changedTargets(earlier, current)}
	result := &Result{oldNodes: earlier.Machines, Delimiter: current.Config.Reclass.Delimiter}
	for _, sides := range parallel.Map(ctx, model.Pair(earlier.Machines, current.Machines), c.changesAndSwitches) {
		result.Nodes, result.Switches = append(result.Nodes, sides[0]), append(result.Switches, sides[1])
	}
	result.Nodes, result.Switches = changedInOrder(result.Nodes), changedInOrder(result.Switches)
	for _, node := range current.Machines {
		_, changed := slices.BinarySearchFunc(result.Nodes, node.ID, func(n NodeChanges, id string) int { return cmp.Compare(n.ID, id) })
		fails := node.Pillar.Failure() != nil
		if fails && !changed {
			result.StillFailing++
		} else if !fails && node.Pillar.IsPartial() {
			result.Partial++
		}
	}
	result.Compared = len(current.Machines) - result.StillFailing
	result.Secrecy = c.secrecyFor(result.Nodes, clues)
	return result, ctx.Err()
}

func (c comparison) changesAndSwitches(pair model.NodePair) [2]NodeChanges {
	node, changes := pair.Either(), c.node(pair)
	return [2]NodeChanges{{node.ID, node.IsStandIn, changes}, {node.ID, node.IsStandIn, c.switches(pair, changes)}}
}

func changedInOrder(nodes []NodeChanges) []NodeChanges {
	nodes = slices.DeleteFunc(nodes, func(node NodeChanges) bool { return len(node.Changes) == 0 })
	slices.SortStableFunc(nodes, func(a, b NodeChanges) int { return cmp.Compare(a.ID, b.ID) })
	return nodes
}

type comparison struct {
	before, after *model.Model
	// lines holds the set of the lines of each file that was asked about.
	lines  *sync.Map
	hidden []hiddenEdit
	// targets holds the place of each target of a top file that has changed in a way that its node does not show.
	targets map[string]source.Span
}

func failureOf(m *model.Model, node *model.Node) (text string, at source.Span) {
	if node == nil {
		return "", at
	}
	failure := m.Failure(node)
	if failure == nil {
		return "", node.Place
	}
	return failure.Rule + ": " + failure.Message, failure.Span
}

func (c comparison) node(pair model.NodePair) []Change {
	oldFailure, oldPlace := failureOf(c.before, pair.Before)
	newFailure, newPlace := failureOf(c.after, pair.After)
	whole := Change{OldFailure: oldFailure, NewFailure: newFailure, Cause: newPlace}
	switch {
	case pair.Before == nil:
		whole.Kind = NodeAdded
	case pair.After == nil:
		whole.Kind, whole.Cause, whole.CauseIsOld = NodeRemoved, pair.Before.Place, true
	case oldFailure == "" && newFailure == "":
		return append(c.values(pair), c.hiddenChanges(pair)...)
	case oldFailure == "":
		whole.Kind = NewlyFailing
	case newFailure == "":
		whole.Kind, whole.Cause, whole.CauseIsOld = Mended, oldPlace, true
	case oldFailure == newFailure && slices.Equal(causes(pair.Before), causes(pair.After)):
		return nil
	default:
		whole.Kind = FailsAnew
	}
	return []Change{whole}
}

func causes(node *model.Node) []string {
	var all []string
	for i, problem := range node.Pillar.Problems {
		all = append(all, string(problem.Kind)+node.Pillar.Describe(&node.Pillar.Problems[i]))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (c comparison) values(pair model.NodePair) []Change {
	var changes []Change
	before, after := pair.Before.Pillar, pair.After.Pillar
	if old, current := before.ClassNames(), after.ClassNames(); !slices.Equal(old, current) {
		change := Change{Kind: Classes, OldNames: old, NewNames: current}
		change.Cause, change.CauseIsOld = c.blameSection(pair, "classes")
		changes = append(changes, change)
	}
	if old, current := before.Applications(), after.Applications(); !slices.Equal(old, current) {
		change := Change{Kind: Applications, OldNames: old, NewNames: current}
		change.Cause, change.CauseIsOld = c.blameSection(pair, "applications")
		if change.Cause.File == nil {
			change.Cause, change.CauseIsOld = c.blameSection(pair, "classes")
		}
		changes = append(changes, change)
	}
	for found := range pair.Changes() {
		change := Change{Kind: Changed, Path: slices.Clone(found.Path), Before: found.Before, After: found.After}
		if !found.Before.Exists() {
			change.Kind = Added
		} else if !found.After.Exists() {
			change.Kind = Removed
		}
		change.Cause, change.CauseIsOld = c.blame(found.Before, found.After, 0)
		changes = append(changes, change)
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return slices.Compare(a.Path, b.Path) })
	return changes
}
