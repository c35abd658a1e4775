package lint

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// A record holds what one call of a rule has found, and what it has read to find that.
type record struct {
	findings []*finding.Finding

	paths [][]string
	// files holds those that a remembered value points into. The findings' own need not be among them.
	files []*source.File
	// conditions are tests of anything else in the model.
	conditions []func(now *run) bool
	// isVolatile is set when more was read than is recorded.
	isVolatile bool
}

func (r *record) isEmpty() bool {
	return r.findings == nil && r.paths == nil && r.files == nil && r.conditions == nil
}

func (r *record) readPath(path []string) {
	if !slices.ContainsFunc(r.paths, func(known []string) bool { return len(known) <= len(path) && slices.Equal(known, path[:len(known)]) }) {
		r.paths = append(r.paths, slices.Clone(path))
	}
}

func (r *record) pointInto(file *source.File) {
	if !slices.Contains(r.files, file) {
		r.files = append(r.files, file)
	}
}

func (r *record) require(condition func(now *run) bool) {
	r.conditions = append(r.conditions, condition)
}

// absorb makes the record depend on all that another does.
func (r *record) absorb(other *record) {
	r.paths = append(r.paths, other.paths...)
	r.files = append(r.files, other.files...)
	r.conditions = append(r.conditions, other.conditions...)
	r.isVolatile = r.isVolatile || other.isVolatile
}

// A state says what an edit has done to the nodes that a record is about.
type state uint8

const (
	untouched state = iota
	// revised nodes differ only at the paths of the delta.
	revised
	replaced
)

// holds reports whether the call would come out the same now.
func (r *record) holds(now *run, subject state) bool {
	if subject == replaced || slices.ContainsFunc(r.conditions, func(holds func(*run) bool) bool { return !holds(now) }) {
		return false
	}
	if subject == untouched {
		return true
	}
	return !r.isVolatile && !slices.ContainsFunc(r.paths, now.Delta.Paths.Overlaps) &&
		!slices.ContainsFunc(r.files, now.Delta.Outdates) && !slices.ContainsFunc(r.findings, now.Delta.OutdatesFinding)
}

// stateOf compares a node with the one that had its identity before.
func stateOf(node, earlier *model.Node) state {
	switch {
	case node == earlier:
		return untouched
	case node.Identity == earlier.Identity && node.Cluster == earlier.Cluster && node.Pillar.IsPartial() == earlier.Pillar.IsPartial():
		return revised
	}
	return replaced
}
