package model

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/parallel"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/source"
)

// A Resolution is a model with everything in it resolved.
type Resolution struct {
	*Model
	// All holds the machines, in order of ID, and then the classes and pillars that are resolved alone.
	All      []*Node
	Machines []*Node
	// Findings are about the names of files and nodes.
	Findings []*finding.Finding
	// Underived counts the entries of reclass:storage whose nodes could not be worked out.
	Underived int

	inclusions func() *inclusionIndex
}

// Resolve resolves every node, and then every class that no node includes. It fails with a *TooLargeError, or when
// ctx ends; the nodes that were finished by then are not resolved again.
// progress, if not nil, is called from several goroutines.
func (m *Model) Resolve(ctx context.Context, progress func(done, total int)) (*Resolution, error) {
	select {
	case m.resolving <- struct{}{}:
		defer func() { <-m.resolving }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if m.resolution != nil {
		return m.resolution, nil
	}

	parallel.For(ctx, len(m.files), func(slot int) { m.read(int32(slot)) })
	c := census{Model: m, ctx: ctx, resolver: m.resolver, progress: progress}
	c.run()
	c.progress = nil
	all := slices.Concat(c.nodes, c.resolveLeftOver())
	if err := c.err(); err != nil {
		return nil, err
	}
	m.resolution = &Resolution{
		Model: m, All: all, Machines: all[:len(c.nodes):len(c.nodes)],
		Findings: append(m.scanFindings(), c.findings...), Underived: c.underived,
		inclusions: sync.OnceValue(func() *inclusionIndex {
			m.latestIndex.Store(indexInclusions(all, len(m.files), m.latestIndex.Load()))
			return m.latestIndex.Load()
		}),
	}
	return m.resolution, nil
}

// ResolveMachines resolves the nodes alone, in order of ID, and reads no more classes than they include.
func (m *Model) ResolveMachines(ctx context.Context) ([]*Node, error) {
	c := census{Model: m, ctx: ctx, resolver: m.resolver}
	c.run()
	return c.nodes, c.err()
}

// resolveLeftOver resolves the loose files, and the classes that no node includes. Of those, a class that another
// includes is seen through that one.
func (c *census) resolveLeftOver() []*Node {
	merged := c.mergedBy(c.nodes)
	listed := slices.Clone(merged)
	for slot, file := range c.files {
		if merged[slot] || c.hasStopped() || file.Content().Entity == nil {
			continue
		}
		for _, entry := range file.Content().Entity.Classes {
			if included, exists := c.tree.classes[entry.Name]; exists {
				listed[included] = true
			}
		}
	}
	alone := c.resolveAll(c.planAlone(listed))
	// What is left includes itself.
	for slot, isMerged := range c.mergedBy(alone) {
		merged[slot] = merged[slot] || isMerged
	}
	return append(alone, c.resolveAll(c.planAlone(merged))...)
}

func (c *census) planAlone(covered []bool) []plan {
	var plans []plan
	for slot, file := range c.files {
		if covered[slot] || file.Role == NodeFile || c.hasStopped() || file.Content().Entity == nil {
			continue
		}
		key := nodeKey{origin: Alone, slot: int32(slot)}
		if file.Content().IsPillar {
			key.origin = Pillar
		}
		plans = append(plans, plan{key: key, open: file.open})
	}
	return plans
}

func (m *Model) scanFindings() []*finding.Finding {
	start := func(path string) source.Span {
		if file := m.File(path); file != nil {
			return file.Source().Span(0, 0)
		}
		return source.NewFile(path, "").Span(0, 0)
	}
	var findings []*finding.Finding
	for _, fault := range m.tree.faults {
		f := finding.New(string(fault.rule), start(fault.path), fault.message, fault.remedy)
		f.Severity = fault.severity
		if fault.otherPath != "" {
			f.Related = []finding.Related{{Span: start(fault.otherPath), Message: "the other file"}}
		}
		if fault.rule == reclass.DuplicateNode {
			f.Nodes = []string{fault.name}
		}
		findings = append(findings, f)
	}
	return findings
}

func find(machines []*Node, id string) *Node {
	if at, found := slices.BinarySearchFunc(machines, id, func(node *Node, id string) int { return cmp.Compare(node.ID, id) }); found {
		return machines[at]
	}
	return nil
}

// Machine returns the machine with the given ID, or nil.
func (r *Resolution) Machine(id string) *Node { return find(r.Machines, id) }

// Entities yields what each file states, and then what each generated node does.
func (r *Resolution) Entities() iter.Seq[*reclass.Entity] {
	return func(yield func(*reclass.Entity) bool) {
		for _, file := range r.files {
			if entity := file.Content().Entity; entity != nil && !yield(entity) {
				return
			}
		}
		for _, node := range r.Machines {
			if node.Master != nil && !yield(node.Pillar.Node.Entity) {
				return
			}
		}
	}
}

// IDs returns the IDs of the machines among nodes.
func IDs(nodes []*Node) []string {
	var ids []string
	for _, node := range nodes {
		if node.IsMachine() {
			ids = append(ids, node.ID)
		}
	}
	return ids
}
