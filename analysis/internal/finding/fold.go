package finding

import (
	"cmp"
	"slices"
)

// mostFolded bounds the related places that folding adds to one finding.
const mostFolded = 10

// Fold returns the findings with one speaking for all that have its Cause on some node. The others become hints.
// It comes after ignore comments, paths and the baseline, which all go by the single places.
func Fold(findings []*Finding) []*Finding {
	byCause := map[string][]*Finding{}
	for _, f := range findings {
		if f.Cause != "" && f.Severity > Hint {
			byCause[f.Cause] = append(byCause[f.Cause], f)
		}
	}
	replacements := map[*Finding]*Finding{}
	for _, alike := range byCause {
		for _, group := range groupByNodes(alike) {
			for _, f := range group {
				replacements[f] = f.AsHint()
			}
			leader := slices.MaxFunc(group, func(a, b *Finding) int { return cmp.Compare(a.Severity, b.Severity) })
			replacements[leader] = leader.with(group)
		}
	}
	folded := make([]*Finding, len(findings))
	for i, f := range findings {
		folded[i] = cmp.Or(replacements[f], f)
	}
	return folded
}

// AsHint returns a copy of the finding that is only a hint.
func (f *Finding) AsHint() *Finding {
	hint := f.Copy()
	hint.Severity = Hint
	return hint
}

// groupByNodes puts each finding with the first one that has a node in common with it.
func groupByNodes(findings []*Finding) (groups [][]*Finding) {
	if len(findings) < 2 {
		return nil
	}
	groupOf := map[string]int{}
	for _, f := range findings {
		nodes, at := f.Nodes(), len(groups)
		for _, node := range nodes {
			if known, isKnown := groupOf[node]; isKnown {
				at = min(at, known)
			}
		}
		if at == len(groups) {
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], f)
		for _, node := range nodes {
			groupOf[node] = at
		}
	}
	return groups
}

// with returns a copy of a finding that speaks for its whole group.
func (f *Finding) with(group []*Finding) *Finding {
	whole := f.Copy()
	var places []Related
	for _, other := range group {
		if other == f {
			continue
		}
		whole.nodes = append(whole.nodes, other.nodes...)
		if len(places) < mostFolded {
			places = append(places, Related{other.Span, other.AsRelated})
		}
	}
	whole.Related = slices.Concat(places, f.Related)
	return whole
}
