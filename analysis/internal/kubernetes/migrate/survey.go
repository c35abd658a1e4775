package migrate

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// A site is the network section of one role as one class writes it.
type site struct {
	entity *reclass.Entity
	role   string
	visits []visit
}

// A visit is what a site means on one node.
type visit struct {
	node *model.Node
	// definition is the site's own value, and own its switches.
	definition reclass.Definition
	own        kubernetes.Switches
	// before and after are the CNIs that the classes have chosen without and with this one.
	before, after []string
	// inherits is set when an earlier class has a switch, or may have one that cannot be seen.
	inherits bool
	// inheritsUnseen is set when not all that comes before the class is known.
	inheritsUnseen bool
	// final holds the node's switches in the end.
	final kubernetes.Switches
}

// survey returns the sites of a node, each with one visit, in merge order. isSpare is set for a class that a parameter
// may choose for any node.
func survey(node *model.Node, isSpare bool) []*site {
	var sites []*site
	for _, role := range kubernetes.AllRoles {
		definitions := node.Pillar.Definitions(kubernetes.Path(role)...)
		final := kubernetes.ReadSwitches(node.Pillar.Get(kubernetes.Path(role)...))
		state := choice{inherits: isSpare || node.Pillar.MayLack(kubernetes.Formula)}
		for i, definition := range definitions {
			if definition.Override || i > 0 && definitions[i-1].Status == reclass.Overridden && definition.Status != reclass.Overridden {
				state = choice{}
			}
			v := visit{node: node, definition: definition, own: kubernetes.ReadSwitches(definition.Value), final: final}
			v.before, v.inherits = state.cnis(), state.inherits
			v.inheritsUnseen = v.inherits && (isSpare || node.Pillar.IsPartial())
			state.apply(definition.Value, v.own)
			v.after = state.cnis()
			sites = append(sites, &site{entity: definition.Entity, role: role, visits: []visit{v}})
		}
	}
	return sites
}

// spareTest returns a test for the classes that no machine includes now, and that a name with a reference in it may come to.
func spareTest(r *model.Resolution) func(*model.Node) bool {
	type ends struct{ prefix, suffix string }
	computed := map[ends]bool{}
	for _, file := range r.Files() {
		content := file.Content()
		if content.Entity == nil {
			continue
		}
		for _, entry := range content.Entity.Classes {
			if entry.IsComputed() {
				prefix, _, _ := strings.Cut(entry.Name, content.Options.ReferenceOpen)
				_, suffix, _ := strings.CutLast(entry.Name, content.Options.ReferenceClose)
				computed[ends{prefix, suffix}] = true
			}
		}
	}
	return func(node *model.Node) bool {
		if node.Origin != model.Alone {
			return false
		}
		for name := range computed {
			if strings.HasPrefix(node.ID, name.prefix) && strings.HasSuffix(node.ID, name.suffix) {
				return true
			}
		}
		return false
	}
}

// A choice is the CNIs that a node's classes have switched on so far, by each kind of switch.
type choice struct {
	byEngine, listed, flagged []string
	inherits                  bool
}

func (c *choice) cnis() []string {
	return kubernetes.AsSet(slices.Concat(c.byEngine, c.listed, c.flagged))
}

func (c *choice) apply(section reclass.Value, own kubernetes.Switches) {
	c.inherits = c.inherits || own.Exist()
	if own.Engine.Exists() {
		c.byEngine = own.ByEngine()
	}
	if _, replaces := kubernetes.Member(section, kubernetes.CNIsKey); replaces {
		c.listed = nil
	}
	c.listed = slices.Concat(c.listed, own.Listed())
	for _, key := range kubernetes.Sections(kubernetes.Enabled) {
		if _, replaces := kubernetes.Member(section, key.Name); replaces {
			c.flagged = kubernetes.Without(c.flagged, []string{key.CNI})
		}
	}
	c.flagged = slices.Concat(kubernetes.Without(c.flagged, own.Flagged(false)), own.Flagged(true))
}

// isOutdated reports whether a visit finds anything that the target's formula would not read.
func (v visit) isOutdated(role string, target kubernetes.Layout) bool {
	if v.own.Engine.Exists() || target == kubernetes.Enabled && v.own.List.Exists() {
		return true
	}
	if role == kubernetes.Common {
		return false
	}
	for written := range v.definition.Value.Names() {
		name, _, _ := v.node.Pillar.Options.SplitKey(written)
		_, replaces := kubernetes.Member(v.definition.Value, name)
		if _, _, moves := newPath([]string{name}, target, ""); moves || replaces && v.switchesByReplacing(name, target) {
			return true
		}
	}
	return target == kubernetes.CNIs && len(v.own.Flags) > 0
}

// switchesByReplacing reports whether a ~ on the named section matters to a flag, which it would or did wipe out.
func (v visit) switchesByReplacing(name string, target kubernetes.Layout) bool {
	key := kubernetes.Keys().Member(name)
	switch {
	case key == nil || !slices.Contains(v.before, key.CNI):
		return false
	case target == kubernetes.CNIs:
		return !slices.Contains(v.after, key.CNI)
	}
	return slices.Contains(v.after, key.CNI) && !slices.Contains(v.own.Flagged(true), key.CNI)
}

// newPath returns where a path below network is in the target layout. owner picks among the homes of a shared key.
// vanishes is set for what has no new place.
func newPath(path []string, target kubernetes.Layout, owner string) (moved []string, vanishes, moves bool) {
	name := path[0]
	if homes, isFlat := kubernetes.Homes(name); isFlat {
		if len(homes) == 0 {
			return nil, true, true
		}
		home := homes[max(slices.IndexFunc(homes, func(h kubernetes.Home) bool { return h.CNI == owner }), 0)]
		if len(path) < len(home.Key.Flat) || !slices.Equal(path[:len(home.Key.Flat)], home.Key.Flat) {
			return nil, true, true
		}
		return slices.Concat([]string{kubernetes.Section(home.CNI, target).Name, home.Key.Name}, path[len(home.Key.Flat):]), false, true
	}
	switch key := kubernetes.Keys().Member(name); {
	case key == nil:
	case key.Deprecated, key.CNI == "" && !target.Reads(key), target == kubernetes.CNIs && len(path) > 1 && path[1] == kubernetes.EnabledKey:
		return nil, true, true
	case !target.Reads(key) && kubernetes.Section(key.CNI, target) != nil:
		return slices.Concat([]string{kubernetes.Section(key.CNI, target).Name}, path[1:]), false, true
	}
	return path, false, false
}

// uniform returns what pick gives on the visits, if that is the same on all of them where it gives anything.
func uniform(visits []visit, pick func(visit) (cnis []string, known bool)) ([]string, bool) {
	var first []string
	found := false
	for _, v := range visits {
		switch cnis, known := pick(v); {
		case !known:
		case !found:
			first, found = cnis, true
		case !slices.Equal(first, cnis):
			return nil, false
		}
	}
	return first, found
}
