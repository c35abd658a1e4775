package model

import (
	"context"
	"sync"

	"k8s-pillar-ls/analysis/inventory"
	"k8s-pillar-ls/analysis/reclass"
)

// ListMachines lists the machines, in order of ID, without evaluating more than their names need.
// Their pillars are drafts, and most that a master generates have none.
// The queries of a Salt master see only the node files here, since the rest depends on it.
func (m *Model) ListMachines() []*Node {
	resolver := &reclass.Resolver{Options: m.Config.Reclass, Classes: library{m}}
	resolver.Inventory = func() (files []*reclass.Node) {
		for _, slot := range m.tree.nodes {
			files = append(files, m.files[slot].asNode())
		}
		return files
	}
	c := census{Model: m, ctx: context.Background(), resolver: resolver, drafts: true}
	c.run()
	// A draft is for one goroutine, and these read their master's.
	for _, node := range c.nodes {
		if node.Master != nil && node.Cluster == "" {
			node.Pillar = resolver.Draft(node.input())
			m.describe(node)
		}
	}
	return c.nodes
}

// inventory returns the nodes that inventory queries see: those that will have a file.
func (m *Model) inventory() []*reclass.Node {
	var inputs []*reclass.Node
	for _, node := range m.ListMachines() {
		if node.Origin == inventory.Mapping {
			continue
		}
		if input := node.input(); node.ID == input.Name {
			inputs = append(inputs, input)
		}
	}
	return inputs
}

// ResolveNamed resolves only the machines with the given IDs. The result has nil for an ID that is no machine's.
func (m *Model) ResolveNamed(ids []string) []*Node {
	c := census{Model: m, resolver: m.resolver}
	drafts := sync.OnceValue(m.ListMachines)
	nodes := make([]*Node, len(ids))
	for i, id := range ids {
		if slot, hasFile := m.tree.nodes[id]; hasFile {
			nodes[i] = c.resolve(m.planFile(slot))
		} else if draft := find(drafts(), id); draft != nil {
			node := *draft
			node.Pillar = m.resolver.Resolve(draft.input())
			nodes[i] = &node
		}
	}
	return nodes
}
