package model

import (
	"cmp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/inventory"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/source"
)

// The origins of what is resolved like a node but is no machine.
const (
	// Alone is a class that no node includes, with its own includes.
	Alone inventory.Origin = "class"
	// Pillar is a plain pillar.
	Pillar inventory.Origin = "pillar"
)

// A Node is a machine, or something that is checked like one, with its resolved pillar.
type Node struct {
	// ID is the node's name. Where two clusters generate one name, the second has @CLUSTER after it.
	ID      string
	Origin  inventory.Origin
	Cluster string
	// Place is the node's file or entry, and Entry the path of that entry.
	Place source.Span
	Entry string
	// Pillar may be nil only in what ListMachines returns.
	Pillar *reclass.Pillar
	// Master is the node whose reclass:storage makes this one.
	Master *Node
	// Offspring is nil unless the node is a Salt master.
	Offspring *inventory.Offspring

	// input returns what is to be resolved. For a generated node it reads the master.
	input func() *reclass.Node
	// slots holds the sorted positions of the files that the node merges.
	slots []int32
}

// A nodeKey finds a node again in a later version of the model.
type nodeKey struct {
	origin inventory.Origin
	// slot is the position of the node's own file, or of a derived master's class.
	slot int32
	// master and id tell generated nodes apart.
	master *inventory.Offspring
	id     string
}

// IsMachine reports whether the node stands for one or more machines.
func (n *Node) IsMachine() bool { return n.Origin != Alone && n.Origin != Pillar }

func (n *Node) merges(slot int32) bool {
	_, found := slices.BinarySearch(n.slots, slot)
	return found
}

// Merges reports whether a node includes a file.
func (m *Model) Merges(node *Node, file *File) bool { return node.merges(m.tree.byPath[file.Path]) }

func (n *Node) dependsOn(changed []int32) bool {
	return n.Pillar.UsesInventory || slices.ContainsFunc(changed, n.merges) || n.Master != nil && n.Master.dependsOn(changed)
}

// describe fills in what follows from a node's pillar.
func (m *Model) describe(node *Node) {
	node.slots = make([]int32, 0, len(node.Pillar.Merged())+1)
	for _, include := range node.Pillar.Merged() {
		node.slots = append(node.slots, include.Number)
	}
	if node.Master == nil {
		node.slots = append(node.slots, m.tree.byPath[node.Pillar.Node.Entity.File.Path])
	}
	cluster, singleFileCluster := m.clusterNames(node.slots)
	slices.Sort(node.slots)

	if name := node.Pillar.Get(inventory.Param, "cluster_name"); cluster == "" && name.Kind() == reclass.String {
		cluster = name.Text()
	}
	node.Cluster = cmp.Or(node.Cluster, cluster, singleFileCluster)
	if node.Origin == inventory.File || node.Origin == inventory.Master {
		node.Offspring = inventory.Derive(node.Pillar, node.Cluster)
	}
}

// clusterNames returns the last cluster that has a folder among the files, or else the last that is a single class.
func (m *Model) clusterNames(slots []int32) (withFolder, singleFile string) {
	for _, slot := range slices.Backward(slots) {
		file := m.files[slot]
		if rest, ok := strings.CutPrefix(file.Relative, "cluster/"); ok && file.Role == ClassFile {
			if folder, _, inFolder := strings.Cut(rest, "/"); inFolder {
				return folder, ""
			} else if file.Name != "cluster.overrides" {
				singleFile = cmp.Or(singleFile, strings.TrimPrefix(file.Name, "cluster."))
			}
		}
	}
	return "", singleFile
}

// A Failure is the reason for which reclass would not render a node.
type Failure struct {
	Rule, Message string
	Span          source.Span
}

// Failure returns nil for a node that renders.
func (m *Model) Failure(node *Node) *Failure {
	for _, fault := range m.tree.faults {
		if fault.stopsEveryRender {
			return &Failure{string(fault.rule), fault.message, m.File(fault.path).Source().Span(0, 0)}
		}
	}
	if problem := node.Pillar.Failure(); problem != nil {
		return &Failure{string(problem.Kind), node.Pillar.Describe(problem), problem.Span}
	}
	return nil
}

// SpanOf returns the class entry that an include stands for, or the node's own place if no file has that.
func (n *Node) SpanOf(include reclass.Include) source.Span {
	if entry := n.Pillar.Entry(include); entry.Node != nil {
		return entry.Node.Span()
	}
	return n.Place
}
