package reclass

import "slices"

// OwnEntries returns the classes that the node itself asks for: those of class_mappings, and then those that it lists.
func (p *Pillar) OwnEntries() []ClassEntry { return slices.Concat(p.mapped, p.Input.Entity.Classes) }
