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
// It fails with a *TooLargeError, or when ctx ends.
func (m *Model) ListMachines(ctx context.Context) ([]*Node, error) {
	c := m.listMachines(ctx)
	return c.nodes, c.err()
}

func (m *Model) listMachines(ctx context.Context) *census {
	resolver := &reclass.Resolver{Options: m.Config.Reclass, Classes: library{m}, Inventory: m.nodeFiles}
	c := &census{Model: m, ctx: ctx, resolver: resolver, drafts: true}
	c.run()
	// A draft is for one goroutine, and these read their master's.
	for _, node := range c.nodes {
		if node.Master != nil && node.Cluster == "" && !c.hasStopped() {
			node.Pillar = resolver.Draft(ctx, node.input())
			m.describe(node)
			c.count(node.estimateFootprint())
		}
	}
	return c
}

func (m *Model) nodeFiles(ctx context.Context) (files []*reclass.Node) {
	for _, slot := range m.tree.nodes {
		if ctx.Err() != nil || m.read(slot) == nil {
			return nil
		}
		files = append(files, m.files[slot].asNode())
	}
	return files
}

// inventory returns the nodes that inventory queries see: those that will have a file.
func (m *Model) inventory(ctx context.Context) []*reclass.Node {
	var inputs []*reclass.Node
	c := m.listMachines(ctx)
	for _, node := range c.nodes {
		if c.hasStopped() {
			return nil
		}
		if node.Origin == inventory.Mapping {
			continue
		}
		if input := node.input(); node.ID == input.Name {
			inputs = append(inputs, input)
			if node.Master != nil {
				c.count(input.Entity.GeneratedFootprint())
			}
		}
	}
	return inputs
}

// ResolveNamed resolves only the machines with the given IDs. The result has nil for an ID that is no machine's.
// It fails with a *TooLargeError, or when ctx ends.
func (m *Model) ResolveNamed(ctx context.Context, ids []string) ([]*Node, error) {
	c := census{Model: m, ctx: ctx, resolver: m.resolver}
	drafts := sync.OnceValue(func() []*Node { return m.listMachines(ctx).nodes })
	nodes := make([]*Node, len(ids))
	for i, id := range ids {
		if slot, hasFile := m.tree.nodes[id]; hasFile {
			nodes[i] = c.resolve(m.planFile(slot))
		} else if draft := find(drafts(), id); draft != nil && !c.hasStopped() {
			node := *draft
			node.Pillar = m.resolver.Resolve(ctx, draft.input())
			c.count(node.estimateFootprint())
			nodes[i] = &node
		}
	}
	return nodes, c.err()
}
