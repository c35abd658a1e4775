package reclass

import "slices"

// Winner returns the last place that has a say in the value at path. It is zero for what reclass sets by itself.
func (p *Pillar) Winner(value Value, path []string) Place {
	// A merged container does not remember which class came last.
	if value.Kind().isContainer() {
		for _, definition := range slices.Backward(p.Definitions(path...)) {
			if definition.Status != Overridden && definition.Place.Value != nil {
				return definition.Place
			}
		}
	}
	return value.Written()
}
