package model

import "slices"

// Most edits leave each node its name and its files, so what follows from those alone is taken over as a whole.

// A recollection is a value that was worked out from the names and files of some nodes.
type recollection struct {
	nodes []*Node
	value any
}

// recall returns what compute makes of the names and files of some nodes, from the earlier census if those are the same.
// The caller must not change it.
func recall[T any](c *Census, key string, nodes []*Node, compute func() T) T {
	known, isKnown := c.earlier.recollections[key]
	if !isKnown || !slices.EqualFunc(known.nodes, nodes, haveSameNameAndFiles) {
		known.value = compute()
	}
	c.recollections[key] = recollection{slices.Clone(nodes), known.value}
	return known.value.(T)
}

func haveSameNameAndFiles(a, b *Node) bool {
	return a == b || a.Identity != nil && a.Identity == b.Identity || a.ID == b.ID && a.Origin == b.Origin && slices.Equal(a.files, b.files)
}
