package finding

import "slices"

// mostFolded bounds the related places that folding adds to one finding.
const mostFolded = 10

// Fold makes one finding of those that have one Cause on some node, and returns the others as hints. Both lists keep
// their order. It comes after ignore comments, paths and the baseline, which all go by the single places.
func Fold(findings []*Finding) (folded, others []*Finding) {
	byCause := map[string][]*Finding{}
	for _, f := range findings {
		if f.Cause != "" && f.Severity > Hint {
			byCause[f.Cause] = append(byCause[f.Cause], f)
		}
	}
	// What is folded into another maps to nil.
	replacements := map[*Finding]*Finding{}
	for _, alike := range byCause {
		for _, group := range groupByNodes(alike) {
			for _, f := range group {
				replacements[f] = nil
			}
			leader := slices.MaxFunc(group, func(a, b *Finding) int { return int(a.Severity) - int(b.Severity) })
			replacements[leader] = leader.with(group)
		}
	}
	if len(replacements) == 0 {
		return findings, nil
	}
	for _, f := range findings {
		switch replacement, isGrouped := replacements[f]; {
		case !isGrouped:
			folded = append(folded, f)
		case replacement != nil:
			folded = append(folded, replacement)
		default:
			hint := f.Copy()
			hint.Severity = Hint
			others = append(others, hint)
		}
	}
	return folded, others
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
