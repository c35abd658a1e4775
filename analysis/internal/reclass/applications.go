package reclass

import (
	"slices"
	"strings"
)

// Applications returns the node's applications. Those of a plain pillar are its top keys.
func (p *Pillar) Applications() []string {
	switch p.Options.Engine {
	case Plain:
		return slices.AppendSeq([]string{}, p.Parameters().Names())
	case Rust:
		return p.applicationsWithDebts()
	default:
		return p.listedApplications()
	}
}

// listedApplications lets a ~name remove what its own file and includes brought in or, in the fork, any earlier class.
func (p *Pillar) listedApplications() []string {
	type addition struct {
		name string
		// position is that of the adding class in the merge order.
		position int
	}
	var added []addition
	apply := func(entity *Entity, first, position int) {
		if p.Options.Engine == Fork {
			first = 0
		}
		for _, name := range entity.applications {
			if removed, negated := strings.CutPrefix(name, "~"); negated {
				added = slices.DeleteFunc(added, func(a addition) bool { return a.name == removed && a.position >= first })
			} else {
				added = append(added, addition{name, position})
			}
		}
	}
	for position, include := range p.Merged() {
		apply(include.Class, int(include.first), position)
	}
	apply(p.Input.Entity, 0, len(p.lineage.order))

	names := []string{}
	seen := map[string]bool{}
	for _, addition := range added {
		if !seen[addition.name] {
			seen[addition.name] = true
			names = append(names, addition.name)
		}
	}
	return names
}

// applicationsWithDebts lets a ~name that finds nothing to remove cancel the next addition.
func (p *Pillar) applicationsWithDebts() []string {
	names, owed := []string{}, map[string]bool{}
	for entity := range p.Entities() {
		for _, written := range entity.applications {
			name, negated := strings.CutPrefix(written, "~")
			switch at := slices.Index(names, name); {
			case negated && at >= 0:
				names = slices.Delete(names, at, at+1)
			case negated || owed[name]:
				owed[name] = negated
			case at < 0:
				names = append(names, name)
			}
		}
	}
	return names
}
