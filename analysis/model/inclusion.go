package model

import (
	"iter"
	"slices"
	"sync/atomic"
)

// An inclusionIndex says which nodes merge each file. It goes by positions, so that it outlasts most edits.
type inclusionIndex struct {
	nodes []*Node
	// byFile holds positions in nodes: those of the file's machines or, if it has none, of what is resolved alone.
	byFile [][]int32
	// lists holds the nodes themselves, for the files that were asked about.
	lists []atomic.Pointer[[]*Node]
}

// indexInclusions takes over the positions of earlier, which may be nil, if each node has the same files as it had there.
func indexInclusions(nodes []*Node, files int, earlier *inclusionIndex) *inclusionIndex {
	index := &inclusionIndex{nodes: nodes, lists: make([]atomic.Pointer[[]*Node], files)}
	if earlier != nil && slices.EqualFunc(nodes, earlier.nodes, func(a, b *Node) bool {
		return a == b || a.IsMachine() == b.IsMachine() && slices.Equal(a.slots, b.slots)
	}) {
		index.byFile = earlier.byFile
		return index
	}

	counts, total := make([]int, files), 0
	for _, node := range nodes {
		for _, slot := range node.slots {
			counts[slot]++
		}
		total += len(node.slots)
	}
	room := make([]int32, total)
	index.byFile = make([][]int32, files)
	for slot, count := range counts {
		index.byFile[slot], room = room[:0:count], room[count:]
	}
	for i, node := range nodes {
		isMachine := node.IsMachine()
		for _, slot := range node.slots {
			// The machines come first.
			if known := index.byFile[slot]; isMachine || len(known) == 0 || !nodes[known[0]].IsMachine() {
				index.byFile[slot] = append(known, int32(i))
			}
		}
	}
	return index
}

// Including returns the nodes that merge the file at path: its machines or, if it has none, what is resolved alone.
func (r *Resolution) Including(path string) []*Node {
	slot, known := r.tree.byPath[path]
	if !known {
		return nil
	}
	index := r.inclusions()
	if nodes := index.lists[slot].Load(); nodes != nil {
		return *nodes
	}
	nodes := make([]*Node, len(index.byFile[slot]))
	for i, position := range index.byFile[slot] {
		nodes[i] = r.All[position]
	}
	index.lists[slot].Store(&nodes)
	return nodes
}

// HasMachines reports whether any machine merges the file.
func (r *Resolution) HasMachines(file *File) bool {
	positions := r.inclusions().byFile[r.tree.byPath[file.Path]]
	return len(positions) > 0 && int(positions[0]) < len(r.Machines)
}

// MachinesIncluding returns the machines that merge any of the files, in order of ID.
func (r *Resolution) MachinesIncluding(files []*File) []*Node {
	wanted := make([]bool, len(r.files))
	for _, file := range files {
		wanted[r.tree.byPath[file.Path]] = true
	}
	return slices.DeleteFunc(slices.Clone(r.Machines), func(node *Node) bool {
		return !wanted[r.tree.byPath[node.Place.File.Path]] && !slices.ContainsFunc(node.slots, func(slot int32) bool { return wanted[slot] })
	})
}

// MergedBy yields the files that any of the nodes merges.
func (m *Model) MergedBy(nodes []*Node) iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for slot, merged := range m.mergedBy(nodes) {
			if merged && !yield(m.files[slot]) {
				return
			}
		}
	}
}

// mergedBy marks, by position, the files that any of the nodes merges.
func (m *Model) mergedBy(nodes []*Node) []bool {
	merged := make([]bool, len(m.files))
	for _, node := range nodes {
		for _, slot := range node.slots {
			merged[slot] = true
		}
	}
	return merged
}
