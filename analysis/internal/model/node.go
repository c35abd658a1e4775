package model

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// Origin says how a node comes to be. A dialect may add its own.
type Origin string

// The origins that every dialect has.
const (
	// FromFile is a machine that has a node file.
	FromFile Origin = "file"
	// Alone is a class that no node includes, resolved with its own includes.
	Alone Origin = "class"
	// PlainPillar is a file that Salt reads without reclass.
	PlainPillar Origin = "pillar"
)

// A Node is a machine, or something that is checked like one, with its resolved pillar.
type Node struct {
	// ID is the node's name. Where two clusters generate one name, the second has @CLUSTER after it.
	ID      string
	Origin  Origin
	Cluster string
	// IsStandIn marks a node that stands for any number of machines which are yet to come.
	IsStandIn bool
	// Place is the node's file or entry, and Entry the path of that entry.
	Place source.Span
	Entry string
	// Pillar may be nil only in what ListMachines returns.
	Pillar *reclass.Pillar
	// Master is the node that generates this one. Offspring is nil unless the node generates others.
	Master    *Node
	Offspring *Offspring
	// Settings is set for a node that gives its cluster other reclass options than the model's.
	// SettingsFault says why they cannot be used, if so.
	Settings      *reclass.Options
	SettingsFault *finding.Finding
	// Identity is the same for the revisions of a node, which differ only at the paths of their Delta.
	Identity *Identity

	// input returns what is to be resolved. For a generated node it reads the master.
	input func() *reclass.Input
	key   Key
	// files holds the files that the node merges, sorted.
	files         []FileID
	readsAllFiles bool
	footprint     int
}

// An Identity is of use only for its address.
type Identity struct{ _ byte }

// NewNode returns a node that is yet to be resolved from what input returns.
func NewNode(id string, place source.Span, input func() *reclass.Input) *Node {
	return &Node{ID: id, Place: place, input: input}
}

// An Offspring is what one node generates.
type Offspring struct {
	Specs []Spec
	// Late holds the values that come only with the deployment. It may be nil.
	Late     *reclass.Entity
	Findings []*finding.Finding
	// Yields is set for a copy of another master, which leaves the names to the original.
	Yields bool
	// Underived counts the entries whose name does not resolve.
	Underived int
	// WrittenIn returns the files whose text the specs point into.
	WrittenIn func() map[*source.File]bool
}

// A Spec is a node that has no file.
type Spec struct {
	Name      string
	Origin    Origin
	IsStandIn bool
	// Place is the entry that makes the node, and Entry its path.
	Place source.Span
	Entry string
	// Domain is the value that gives the node its domain, if there is one.
	Domain reclass.Value
	// Build makes the node's entity.
	Build func() *reclass.Entity
}

// IsMachine reports whether the node stands for one or more machines.
func (n *Node) IsMachine() bool { return n.Origin != Alone && n.Origin != PlainPillar }

// Merges reports whether the node includes a file.
func (n *Node) Merges(file *File) bool { return n.mergesID(file.ID) }

func (n *Node) mergesID(id FileID) bool {
	_, found := slices.BinarySearch(n.files, id)
	return found
}

// AppendIDs implements finding.NodeSet.
func (n *Node) AppendIDs(ids []string) []string {
	if !n.IsMachine() {
		return ids
	}
	return append(ids, n.ID)
}

// IDs returns the IDs of the machines among nodes.
func IDs(nodes []*Node) (ids []string) {
	for _, node := range nodes {
		ids = node.AppendIDs(ids)
	}
	return ids
}

// SpanOf returns the class entry that an include stands for, or the node's own place if no file has that.
func (n *Node) SpanOf(include reclass.Include) source.Span {
	if entry := n.Pillar.Entry(include); entry.Element != nil {
		return entry.Element.Span()
	}
	return n.Place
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
	if node.Pillar.Failure() == nil {
		return nil
	}
	pillar := node.Pillar.InOrder()
	problem := pillar.Failure()
	return &Failure{string(problem.Kind), pillar.Describe(problem), problem.Span}
}

// Fails reports whether Failure is not nil, without the work of saying why.
func (m *Model) Fails(node *Node) bool {
	return node.Pillar.Failure() != nil || slices.ContainsFunc(m.tree.faults, func(fault scanFault) bool { return fault.stopsEveryRender })
}
