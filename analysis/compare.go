package analysis

import (
	"context"
	"slices"

	"k8s-pillar-ls/analysis/internal/diff"
)

// A Difference is a path at which two nodes differ.
type Difference = diff.Difference

// A Comparison says what differs between two nodes, with their secrets hidden.
type Comparison struct {
	*diff.Comparison
	Nodes [2]string
	// Failures has nil for a node that renders.
	Failures [2]*Failure
	// Absent lists the classes that either node lacks only in this checkout.
	Absent []string
	// IsPartial is set when a file of either node is absent or cannot be read in full, and so may set anything.
	IsPartial bool
}

// Compare compares two machines. One that does not render is compared as far as it resolves.
func (s *Snapshot) Compare(ctx context.Context, first, second string) (*Comparison, error) {
	nodes, err := s.resolveNamed(ctx, first, second)
	if err != nil {
		return nil, err
	}
	failures := [2]*Failure{s.model.Failure(nodes[0]), s.model.Failure(nodes[1])}
	var absent []string
	for _, include := range slices.Concat(nodes[0].Pillar.Absent(), nodes[1].Pillar.Absent()) {
		if !include.IsSecret && !slices.Contains(absent, include.Name) {
			absent = append(absent, include.Name)
		}
	}
	isPartial := nodes[0].Pillar.IsPartial() || nodes[1].Pillar.IsPartial()
	return &Comparison{diff.Between(ctx, s.model, nodes[0], nodes[1]), [2]string{first, second}, failures, absent, isPartial}, ctx.Err()
}
