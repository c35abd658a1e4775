package model

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/internal/parallel"
)

// ListMachines lists the machines, in order of ID, without evaluating more than their names need.
// Their pillars are drafts, and most that a master generates have none.
// The queries of a master see only the node files here, since the rest depends on it.
// It fails with a *TooLargeError, or when ctx ends.
func (m *Model) ListMachines(ctx context.Context) ([]*Node, error) {
	c := m.listMachines(ctx)
	return c.Machines, c.err()
}

func (m *Model) listMachines(ctx context.Context) *Census {
	c := m.newCensus(ctx, m.nodeFiles)
	c.drafts = true
	c.findMachines()
	// A draft is for one goroutine, and these read their master's.
	for _, node := range c.Machines {
		if node.Master != nil && node.Cluster == "" && !c.hasStopped() {
			node.Pillar = c.resolverFor(node.key).Draft(ctx, node.input())
			c.describe(node, nil)
		}
	}
	return c
}

func (m *Model) nodeFiles(ctx context.Context) (inputs []*reclass.Input) {
	for _, id := range m.tree.nodes {
		if ctx.Err() != nil || m.Read(m.byID[id]) == nil {
			return nil
		}
		inputs = append(inputs, m.byID[id].asInput())
	}
	return inputs
}

// inventory returns the nodes that inventory queries see: those that will have a file.
func (m *Model) inventory(ctx context.Context) []*reclass.Input {
	var inputs []*reclass.Input
	c := m.listMachines(ctx)
	for _, node := range c.Machines {
		if c.hasStopped() {
			return nil
		}
		if node.IsStandIn {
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
	c := m.newCensus(ctx, m.inventory)
	listing := sync.OnceValue(func() *Census { return m.listMachines(ctx) })
	nodes := make([]*Node, len(ids))
	for i, id := range ids {
		if file, hasFile := m.tree.nodes[id]; hasFile {
			nodes[i] = c.resolve(Plan{Key: Key{Origin: FromFile, File: file}}, nil)
			if nodes[i] == nil || m.Dialect.StandsAlone(m, nodes[i]) {
				continue
			}
		}
		draft := find(listing().Machines, id)
		if draft == nil || c.hasStopped() {
			continue
		}
		resolver := c.Resolver
		if options := listing().resolverFor(draft.key).Options; options != m.Config.Reclass {
			resolver = &reclass.Resolver{Options: options, Classes: resolver.Classes, Inventory: resolver.Inventory}
		}
		nodes[i] = new(*draft)
		nodes[i].Pillar = resolver.Resolve(ctx, draft.input())
		c.count(nodes[i].estimateFootprint())
	}
	return nodes, c.err()
}

var commentLine = regexp.MustCompile(`(?m)^ *#[^\r\n]*`)

// Mentions reports whether any file has a word outside its lines of comment, without parsing them.
func (m *Model) Mentions(word string) bool {
	return slices.Contains(parallel.Map(context.Background(), m.files, func(file *File) bool {
		text, _ := m.FS.ReadFile(file.Path)
		return strings.Contains(text, word) && strings.Contains(commentLine.ReplaceAllLiteralString(text, ""), word)
	}), true)
}
