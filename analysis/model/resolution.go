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

	index     sync.Once
	including [][]*Node
}

// Resolve resolves every node, and then every class that no node includes. It fails only when ctx ends; the nodes
// that were finished by then are not resolved again. progress, if not nil, is called from several goroutines.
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

	unread := slices.DeleteFunc(slices.Clone(m.files), func(f *File) bool { return f.content.Load() != nil })
	parallel.For(ctx, len(unread), func(i int) { unread[i].Content() })
	c := census{Model: m, ctx: ctx, resolver: m.resolver, progress: progress}
	c.run()
	c.progress = nil
	all := slices.Concat(c.nodes, c.resolveLeftOver())
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	m.resolution = &Resolution{
		Model: m, All: all, Machines: all[:len(c.nodes):len(c.nodes)],
		Findings: append(m.scanFindings(), c.findings...), Underived: c.underived,
	}
	return m.resolution, nil
}

// ResolveMachines resolves the nodes alone, in order of ID, and reads no more classes than they include.
func (m *Model) ResolveMachines(ctx context.Context) ([]*Node, error) {
	c := census{Model: m, ctx: ctx, resolver: m.resolver}
	c.run()
	return c.nodes, ctx.Err()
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
			node.Pillar = m.resolver.Resolve(draft.Pillar.Node)
			nodes[i] = &node
		}
	}
	return nodes
}

// resolveLeftOver resolves the loose files, and the classes that no node includes. Of those, a class that another
// includes is seen through that one.
func (c *census) resolveLeftOver() []*Node {
	merged := c.mergedBy(c.nodes)
	listed := slices.Clone(merged)
	for slot, file := range c.files {
		if merged[slot] || c.ctx.Err() != nil || file.Content().Entity == nil {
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
	return append(alone, c.resolveAll(c.planAlone(c.mergedBy(slices.Concat(c.nodes, alone))))...)
}

func (c *census) planAlone(covered []bool) []plan {
	var plans []plan
	for slot, file := range c.files {
		if covered[slot] || file.Role == NodeFile || c.ctx.Err() != nil || file.Content().Entity == nil {
			continue
		}
		key := nodeKey{origin: Alone, slot: int32(slot)}
		if file.Content().IsPillar {
			key.origin = Pillar
		}
		plans = append(plans, plan{key: key, open: func() (*Node, *reclass.Node) {
			return &Node{ID: file.Name, Place: file.Source().Span(0, 0)}, &reclass.Node{Name: file.Name, Entity: file.Content().Entity, Alone: true}
		}})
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
		if f.Severity = fault.severity; fault.otherPath != "" {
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

// Including returns the nodes that merge the file at path: its machines or, if it has none, what is resolved alone.
func (r *Resolution) Including(path string) []*Node {
	slot, known := r.tree.byPath[path]
	if !known {
		return nil
	}
	r.index.Do(func() {
		counts, total := make([]int, len(r.files)), 0
		for _, node := range r.All {
			for _, slot := range node.slots {
				counts[slot]++
			}
			total += len(node.slots)
		}
		room := make([]*Node, total)
		r.including = make([][]*Node, len(r.files))
		for slot, count := range counts {
			r.including[slot], room = room[:0:count], room[count:]
		}
		for _, node := range r.All {
			for _, slot := range node.slots {
				if nodes := r.including[slot]; len(nodes) == 0 || nodes[0].IsMachine() == node.IsMachine() {
					r.including[slot] = append(nodes, node)
				}
			}
		}
	})
	return slices.Clip(r.including[slot])
}

// MergedBy returns the files that any of the nodes merges.
func (m *Model) MergedBy(nodes []*Node) []*File {
	var files []*File
	for slot, merged := range m.mergedBy(nodes) {
		if merged {
			files = append(files, m.files[slot])
		}
	}
	return files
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
