package model

import (
	"iter"
	"slices"
	"sync"

	"k8s-pillar-ls/analysis/internal/finding"
)

// An inclusionIndex says which nodes merge each file. It goes by positions, so that it outlasts most edits.
type inclusionIndex struct {
	// byFile holds positions in All: those of the file's machines or, if it has none, of what is resolved alone.
	byFile func() [][]int32
	// lists holds the nodes themselves, for the files that were asked about.
	lists sync.Map
}

// newInclusionIndex takes over the positions of earlier, which may be nil, if each node has the same files as it had there.
func newInclusionIndex(r, earlier *Resolution) *inclusionIndex {
	if r.Delta != nil && r.tree == earlier.tree && slices.EqualFunc(r.All, earlier.All, func(a, b *Node) bool {
		return a == b || a.Identity == b.Identity || a.IsMachine() == b.IsMachine() && slices.Equal(a.files, b.files)
	}) {
		return &inclusionIndex{byFile: earlier.inclusions.byFile}
	}
	nodes, limit := r.All, r.IDLimit()
	return &inclusionIndex{byFile: sync.OnceValue(func() [][]int32 { return indexInclusions(nodes, limit) })}
}

func indexInclusions(nodes []*Node, idLimit int) [][]int32 {
	counts, total := make([]int, idLimit), 0
	for _, node := range nodes {
		for _, id := range node.files {
			counts[id]++
		}
		total += len(node.files)
	}
	room := make([]int32, total)
	byFile := make([][]int32, idLimit)
	for id, count := range counts {
		byFile[id], room = room[:0:count], room[count:]
	}
	for i, node := range nodes {
		isMachine := node.IsMachine()
		for _, id := range node.files {
			// The machines come first.
			if known := byFile[id]; isMachine || len(known) == 0 || !nodes[known[0]].IsMachine() {
				byFile[id] = append(known, int32(i))
			}
		}
	}
	return byFile
}

// Including returns the nodes that merge the file at path: its machines or, if it has none, what is resolved alone.
func (r *Resolution) Including(path string) []*Node {
	id, known := r.tree.byPath[path]
	if !known {
		return nil
	}
	if nodes, known := r.inclusions.lists.Load(id); known {
		return nodes.([]*Node)
	}
	positions := r.inclusions.byFile()[id]
	nodes := make([]*Node, len(positions))
	for i, position := range positions {
		nodes[i] = r.All[position]
	}
	r.inclusions.lists.Store(id, nodes)
	return nodes
}

// NodesOf returns the machines that merge a file, for a finding.
func (r *Resolution) NodesOf(file *File) finding.NodeSet { return includers{r, file} }

type includers struct {
	resolution *Resolution
	file       *File
}

func (i includers) AppendIDs(ids []string) []string {
	return append(ids, IDs(i.resolution.Including(i.file.Path))...)
}

// HasMachines reports whether any machine merges the file.
func (r *Resolution) HasMachines(file *File) bool {
	positions := r.inclusions.byFile()[file.ID]
	return len(positions) > 0 && int(positions[0]) < len(r.Machines)
}

// MachinesIncluding returns the machines that merge any of the files, in order of ID.
func (r *Resolution) MachinesIncluding(files []*File) []*Node {
	wanted := make([]bool, r.IDLimit())
	for _, file := range files {
		wanted[file.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(r.Machines), func(node *Node) bool {
		return !wanted[r.tree.byPath[node.Place.File.Path]] && !slices.ContainsFunc(node.files, func(id FileID) bool { return wanted[id] })
	})
}

// MergedBy yields the files that any of the nodes merges.
func (m *Model) MergedBy(nodes []*Node) iter.Seq[*File] {
	return func(yield func(*File) bool) {
		merged := m.Merged(nodes)
		for _, file := range m.files {
			if merged[file.ID] && !yield(file) {
				return
			}
		}
	}
}

// Merged marks, by ID, the files that any of the nodes merges.
func (m *Model) Merged(nodes []*Node) []bool {
	merged := make([]bool, m.IDLimit())
	for _, node := range nodes {
		for _, id := range node.files {
			merged[id] = true
		}
	}
	return merged
}
