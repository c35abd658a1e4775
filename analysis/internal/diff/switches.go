package diff

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/schema"
)

// The kinds of change that only switches have.
const (
	// CNIs makes a role run other CNIs, in whichever layout they are chosen.
	CNIs Kind = "cnis"
	// Application gives or takes the application that Path names. Its name is in OldNames or NewNames too.
	Application Kind = "application"
)

// switches picks from the changes of a node those that turn something on or off.
func (c comparison) switches(pair model.NodePair, changes []Change) (flipped []Change) {
	if len(changes) == 0 || changes[0].isAboutWholeNode() {
		return nil
	}
	for _, role := range kubernetes.Roles {
		flipped = append(flipped, c.cniSwitch(pair, role)...)
	}
	for _, change := range changes {
		switch {
		case change.Kind == Applications:
			flipped = append(flipped, applicationSwitches(change)...)
		case change.Kind == Classes || isChoiceOfCNI(change.Path) || hasOnlyMoved(change, pair.After.Pillar):
		case flips(change):
			flipped = append(flipped, change)
		case change.Kind == Removed && change.Before.Get(kubernetes.EnabledKey).Kind() == reclass.Bool && change.Before.Get(kubernetes.EnabledKey).IsTrue():
			change.Path = append(slices.Clip(change.Path), kubernetes.EnabledKey)
			change.Before = change.Before.Get(kubernetes.EnabledKey)
			flipped = append(flipped, change)
		}
	}
	return flipped
}

func applicationSwitches(all Change) (switches []Change) {
	one := Change{Kind: Application, Cause: all.Cause, CauseIsOld: all.CauseIsOld}
	for _, name := range kubernetes.Without(all.OldNames, all.NewNames) {
		one.Path, one.OldNames, one.NewNames = []string{name}, []string{name}, nil
		switches = append(switches, one)
	}
	for _, name := range kubernetes.Without(all.NewNames, all.OldNames) {
		one.Path, one.OldNames, one.NewNames = []string{name}, nil, []string{name}
		switches = append(switches, one)
	}
	return switches
}

// flips reports whether a boolean becomes its opposite, or a key named enabled comes or goes.
func flips(change Change) bool {
	before, after := change.Before, change.After
	if before.Kind() != reclass.Bool && after.Kind() != reclass.Bool {
		return false
	}
	if change.Kind == Changed {
		return before.IsTrue() != after.IsTrue()
	}
	return change.Path[len(change.Path)-1] == kubernetes.EnabledKey
}

// hasOnlyMoved reports whether a flat network key is gone, and a CNI's section now has its value.
func hasOnlyMoved(change Change, after *reclass.Pillar) bool {
	role, below, isInNetwork := kubernetes.Split(change.Path)
	if change.Kind != Removed || !isInNetwork || len(below) != 1 {
		return false
	}
	homes, _ := kubernetes.Homes(below[0])
	return slices.ContainsFunc(homes, func(home kubernetes.Home) bool {
		return reclass.Equal(change.Before, after.Get(kubernetes.Path(role, home.CNI, home.Key.Name)...))
	})
}

// isChoiceOfCNI is true of a CNI's own section and its enabled key. What they come to is a switch of its own.
func isChoiceOfCNI(path []string) bool {
	_, below, isInNetwork := kubernetes.Split(path)
	if !isInNetwork || len(below) == 0 || len(below) > 2 || len(below) == 2 && below[1] != kubernetes.EnabledKey {
		return false
	}
	return slices.ContainsFunc(kubernetes.Keys().Members, func(key *schema.Key) bool { return key.Name == below[0] && key.CNI != "" })
}

func (c comparison) cniSwitch(pair model.NodePair, role string) []Change {
	path := kubernetes.Path(role)
	before, after := kubernetes.ReadSwitches(pair.Before.Pillar.Get(path...)), kubernetes.ReadSwitches(pair.After.Pillar.Get(path...))
	old, current := before.Active(kubernetes.CNIs), after.Active(kubernetes.CNIs)
	if before.IsUnsure() || after.IsUnsure() || slices.Equal(old, current) {
		return nil
	}
	change := Change{Kind: CNIs, Path: path, OldNames: old, NewNames: current}
	cni := slices.Concat(kubernetes.Without(old, current), kubernetes.Without(current, old))[0]
	change.Cause, change.CauseIsOld = c.blame(before.Place(kubernetes.CNIs, cni), after.Place(kubernetes.CNIs, cni), 0)
	return []Change{change}
}

// Weight orders switches: another CNI matters most, then applications, then what goes off.
func (c Change) Weight() int {
	switch {
	case c.Kind == CNIs:
		return 3
	case c.Kind == Application:
		return 2
	case !c.After.IsTrue():
		return 1
	}
	return 0
}
