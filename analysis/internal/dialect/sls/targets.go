package sls

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// planTargets plans a node for each target. A top file that has a fault and no target gets one that stands for all.
func planTargets(file *model.File) (plans []model.Plan) {
	t, _ := file.Content().Detail.(*top)
	// Targets for one machine each are many, and have nothing to do with each other.
	var wide []int
	byName := map[string][]int{}
	for i, one := range t.targets {
		if name := one.matcher.name(); name != "" {
			byName[name] = append(byName[name], i)
		} else {
			wide = append(wide, i)
		}
	}
	plan := func(id string, place source.Span, input func() *reclass.Input) {
		key := model.Key{Origin: Target, File: file.ID, ID: id}
		plans = append(plans, model.Plan{Key: key, Open: func() *model.Node { return model.NewNode(id, place, input) }})
	}
	companions := new(sync.Map)
	for _, one := range t.targets {
		if jinja.HasPlaceholder(one.id) {
			continue
		}
		plan(one.id, one.key.Span(), func() *reclass.Input {
			others := t.targets
			if name := one.matcher.name(); name != "" {
				others = nil
				for _, i := range slices.Sorted(slices.Values(slices.Concat(wide, byName[name]))) {
					others = append(others, t.targets[i])
				}
			}
			input := one.input(others, file.Content().Entity, companions)
			input.Optional = t.optional
			return input
		})
	}
	if whole := file.Content().Entity; plans == nil && len(whole.Problems) > 0 {
		plan("*", file.Source().Span(0, 0), func() *reclass.Input {
			return &reclass.Input{Name: "*", Entity: reclass.NewTarget("*", whole.File, nil, whole.Problems, true)}
		})
	}
	return plans
}

// input gives the target the pillars of all that cover it, in the order of the top file.
// companions shares between the targets what their machines may get besides.
func (one *target) input(targets []*target, whole *reclass.Entity, companions *sync.Map) *reclass.Input {
	var own, beside []reclass.ClassEntry
	isPartial, mayGetAnything := whole.IsPartial(), false
	for _, other := range targets {
		switch covers := other.matcher.covers(one.matcher); {
		case other == one || covers && !other.isUnsure:
			own = append(own, other.entries...)
			isPartial = isPartial || other.isPartial
		case covers && !jinja.HasPlaceholder(other.id):
			own = append(own, inDoubt(other.entries)...)
			mayGetAnything = mayGetAnything || other.isPartial
		case other.matcher.mayMeet(one.matcher):
			beside = append(beside, other.entries...)
			mayGetAnything = mayGetAnything || other.isPartial
		default:
			continue
		}
		beside = append(beside, other.computed...)
	}
	input := &reclass.Input{Name: one.id, Entity: reclass.NewTarget(one.id, whole.File, withoutRepeats(own), whole.Problems, isPartial)}
	if beside = withoutRepeats(beside); beside != nil || mayGetAnything {
		key := strconv.FormatBool(mayGetAnything)
		var names strings.Builder
		for _, entry := range beside {
			names.WriteString(" " + entry.Name)
		}
		shared, _ := companions.LoadOrStore(key+names.String(), reclass.NewTarget("", whole.File, beside, nil, mayGetAnything))
		input.Beside = shared.(*reclass.Entity)
	}
	return input
}

// inDoubt returns the entries of a target that is there for some machines only.
func inDoubt(entries []reclass.ClassEntry) []reclass.ClassEntry {
	entries = slices.Clone(entries)
	for i, entry := range entries {
		entries[i].Terms = &reclass.Terms{IsOptional: entry.Terms.IsOptional, IsDoubtful: true}
	}
	return entries
}

// withoutRepeats drops each entry whose name is certainly listed before it.
func withoutRepeats(entries []reclass.ClassEntry) []reclass.ClassEntry {
	seen := make(map[string]bool, len(entries))
	return slices.DeleteFunc(entries, func(entry reclass.ClassEntry) bool {
		isRepeat := seen[entry.Name]
		seen[entry.Name] = isRepeat || !entry.Terms.IsDoubtful
		return isRepeat
	})
}
