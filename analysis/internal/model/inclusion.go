package model

import (
	"iter"
	"slices"

	"k8s-pillar-ls/analysis/internal/finding"
)

// An inclusions says which of a list of nodes merge each file.
type inclusions struct {
	// byFile holds positions in the list, and ids the machine's ID at each.
	byFile [][]int32
	ids    []string
}

func indexInclusions(nodes []*Node, idLimit int) *inclusions {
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
		for _, id := range node.files {
			byFile[id] = append(byFile[id], int32(i))
		}
	}
	return &inclusions{byFile, IDs(nodes)}
}

// of also answers for a file that has come since the index was made.
func (in *inclusions) of(id FileID) []int32 {
	if int(id) >= len(in.byFile) {
		return nil
	}
	return in.byFile[id]
}

func (c *Census) index(key string, nodes []*Node) *inclusions {
	return recall(c, key, nodes, func() *inclusions { return indexInclusions(nodes, c.IDLimit()) })
}

// Including returns the nodes that merge the file at path: its machines or, if it has none, what is resolved alone.
func (r *Resolution) Including(path string) []*Node {
	id, known := r.tree.byPath[path]
	if !known {
		return nil
	}
	if nodes, known := r.includers.Load(id); known {
		return nodes.([]*Node)
	}
	candidates, positions := r.Machines, r.inMachines.of(id)
	if len(positions) == 0 {
		candidates, positions = r.All[len(r.Machines):], r.inOthers.of(id)
	}
	nodes := make([]*Node, len(positions))
	for i, position := range positions {
		nodes[i] = candidates[position]
	}
	r.includers.Store(id, nodes)
	return nodes
}

// NodesOf returns the machines that merge a file, for a finding. The set is equal in the next version, if all of them are.
func (r *Resolution) NodesOf(file *File) finding.NodeSet { return includers{r.inMachines, file.ID} }

type includers struct {
	index *inclusions
	file  FileID
}

func (i includers) AppendIDs(ids []string) []string {
	for _, position := range i.index.of(i.file) {
		ids = append(ids, i.index.ids[position])
	}
	return ids
}

// HasMachines reports whether any machine merges the file.
func (r *Resolution) HasMachines(file *File) bool { return len(r.inMachines.of(file.ID)) > 0 }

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
		merged := m.markMerged(nodes)
		for _, file := range m.files {
			if merged[file.ID] && !yield(file) {
				return
			}
		}
	}
}

// MergedSoFar returns a test of whether any machine that has been admitted merges a file.
func (c *Census) MergedSoFar() func(*File) bool {
	merged := recall(c, "merged so far", c.Machines, func() []bool { return c.markMerged(c.Machines) })
	return func(file *File) bool { return int(file.ID) < len(merged) && merged[file.ID] }
}

// markMerged marks, by ID, the files that any of the nodes merges.
func (m *Model) markMerged(nodes []*Node) []bool {
	merged := make([]bool, m.IDLimit())
	for _, node := range nodes {
		for _, id := range node.files {
			merged[id] = true
		}
	}
	return merged
}
