package reclass

import (
	"slices"
	"strconv"
)

// Status says what became of a definition on one node.
type Status uint8

// The fates of a definition.
const (
	// Overridden has no part in the value.
	Overridden Status = iota
	// Merged gives a part of a mapping or list.
	Merged
	// Winning gives the whole value.
	Winning
)

// A Definition is one place that states a value for a path.
type Definition struct {
	Place
	Entity *Entity
	Status Status
	// Override and Constant are the key's ~ and = prefixes.
	Override, Constant bool
	// Value is what this definition alone comes to on the node.
	Value Value
}

// Definitions returns every place that states a value for path on this node, in merge order.
// Through a reference to a mapping, it leads to the places that state that mapping's member.
func (p *Pillar) Definitions(path ...string) []Definition {
	// The merged tree keeps only what evaluation needs, so the classes are asked again.
	var definitions []Definition
	hashes := make([]nameHash, len(path))
	for i, name := range path {
		hashes[i] = hashName(name)
	}
	add := func(entity *Entity) {
		if mayDefine(entity.parameters, path, hashes) {
			definitions = append(definitions, Definition{Entity: entity, Status: Merged, Value: p.valueOf(entity.parameters)})
		}
	}
	for entity := range p.Entities() {
		add(entity)
	}
	definitions = p.descend(definitions, path)
	if len(definitions) == 0 && p.late != nil {
		add(p.late)
		definitions = p.descend(definitions, path)
	}
	return definitions
}

// mayDefine is false for a class whose plain mappings stop short of path, and so have no say in it.
func mayDefine(t *term, path []string, hashes []nameHash) bool {
	for i := 0; i < len(path) && t.kind == Map && t.flags&marks == 0; i++ {
		t = t.hashedMember(hashes[i], path[i])
		if t == nil {
			return false
		}
	}
	return true
}

func (p *Pillar) descend(parents []Definition, path []string) []Definition {
	for _, name := range path {
		var members []Definition
		index, notIndex := strconv.Atoi(name)
		for _, parent := range parents {
			if kind := parent.Value.Kind(); !kind.isContainer() {
				continue
			}
			member := parent.Value.Get(name)
			if notIndex == nil && parent.Value.Kind() == List && parent.Status != Overridden {
				// Each list is appended to those before it.
				member, index = parent.Value.Get(strconv.Itoa(index)), index-parent.Value.Len()
			} else if !member.Exists() {
				member = parent.Value.Get(p.Options.OverridePrefix + name)
			}
			if !member.Exists() {
				continue
			}
			layers := []*term{member.term}
			if member.term.kind == kindStack && !parent.Value.term.kind.isPending() {
				layers = member.term.items
			}
			for _, layer := range layers {
				value := parent.Value.child(layer)
				members = append(members, Definition{
					Place: value.Written(), Entity: parent.Entity, Status: min(parent.Status, Merged), Value: value,
					Override: layer.flags&markOverride != 0 || layer.name != name && parent.Value.Kind() == Map,
					Constant: layer.flags&markConstant != 0,
				})
			}
		}
		parents = p.settle(members)
	}
	return parents
}

// settle marks the definitions of one key that later ones replace.
func (p *Pillar) settle(definitions []Definition) []Definition {
	var live []*Definition
	for i := range definitions {
		switch definition := &definitions[i]; {
		case definition.Status == Overridden:
		case slices.ContainsFunc(live, func(d *Definition) bool { return d.Constant }):
			definition.Status = Overridden
		case len(live) > 0 && !definition.Override && p.merges(definition.Value.Kind()) && definition.Value.Kind() == live[0].Value.Kind():
			live = append(live, definition)
		default:
			for _, earlier := range live {
				earlier.Status = Overridden
			}
			live = append(live[:0], definition)
		}
	}
	if len(live) == 1 {
		live[0].Status = Winning
	}
	return definitions
}

// merges reports whether two values of a kind are joined, rather than the later replacing the earlier.
func (p *Pillar) merges(kind Kind) bool {
	return kind == Map || kind == List && p.Options.Engine != Plain
}
