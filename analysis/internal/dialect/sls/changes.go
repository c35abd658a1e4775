package sls

import (
	"reflect"
	"slices"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// ChangedTargets returns the place of each target of both versions of a top file whose machines may get something else
// while its node stays the same: it matches others, names others elsewhere, or has changed places with a rival.
func ChangedTargets(before, after *model.Content) map[string]source.Span {
	earlier, positions := before.Detail.(*top).targets, map[string]int{}
	for i, one := range earlier {
		positions[one.id] = i
	}
	changed := map[string]source.Span{}
	var passed []*target
	latest := -1
	for _, one := range after.Detail.(*top).targets {
		position, isKnown := positions[one.id]
		if !isKnown {
			continue
		}
		hasOvertaken := func(other *target) bool { return positions[other.id] > position && one.isRivalOf(other) }
		old := earlier[position]
		isSame := reflect.DeepEqual(old.matcher, one.matcher) && slices.Equal(old.elsewhere, one.elsewhere)
		if !isSame || position < latest && slices.ContainsFunc(passed, hasOvertaken) {
			changed[one.id] = one.key.Span()
		}
		passed, latest = append(passed, one), max(latest, position)
	}
	return changed
}

// isRivalOf reports whether a machine may match both targets, and no node has them together.
func (one *target) isRivalOf(other *target) bool {
	return one.matcher.mayMeet(other.matcher) && !one.matcher.covers(other.matcher) && !other.matcher.covers(one.matcher)
}
