package formula

import (
	"maps"
	"slices"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// A Use is one formula that a model needs.
type Use struct {
	Name string
	// Nodes counts the machines that have it as an application, or include one of its service classes.
	Nodes int
}

// Uses returns the formulas that some machines need, in order of name.
func Uses(machines []*model.Node) (uses []Use) {
	counts := map[string]int{}
	for _, node := range machines {
		for _, name := range namesOn(node.Pillar) {
			counts[name]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		uses = append(uses, Use{name, counts[name]})
	}
	return uses
}

func namesOn(pillar *reclass.Pillar) (names []string) {
	for _, application := range pillar.Applications() {
		names = append(names, Of(application))
	}
	for _, include := range slices.Concat(pillar.Merged(), pillar.Absent()) {
		if name := salt.FormulaOf(include.Name); name != "" && !include.IsSecret {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
