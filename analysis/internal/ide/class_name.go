package ide

import (
	"fmt"

	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/words"
)

// ClassAt returns the class that the include at offset names, or "" if none is there.
// It fails where that is not one class which exists.
func (v *View) ClassAt(offset int) (span source.Span, class string, err error) {
	t := v.targetAt(offset)
	switch {
	case t == nil || t.classes == nil:
		return span, "", nil
	case len(t.classes) != 1:
		return span, "", fmt.Errorf("this name is computed, and comes to %s; pin a node to mean its own, or use k8s-pillar-ls move", words.Count(len(t.classes), "class"))
	case v.Class(t.classes[0]) == nil:
		return span, "", fmt.Errorf("there is no class %s to move", t.classes[0])
	}
	return nameWithin(t.span, t.classes[0], false), t.classes[0], nil
}
