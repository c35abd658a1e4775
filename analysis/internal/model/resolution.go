package model

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// A Resolution is a model with everything in it resolved.
type Resolution struct {
	*Model
	// All holds the machines, in order of ID, and then the classes and pillars that are resolved alone.
	All      []*Node
	Machines []*Node
	// Findings are about the names of files and nodes, and the entries that generate nodes.
	Findings []*finding.Finding
	// Delta leads here from the earlier resolution. It is nil if none was of use.
	Delta *Delta

	legacy legacy
	// inMachines has positions in Machines, and inOthers in the rest of All.
	inMachines, inOthers *inclusions
	// includers holds the nodes themselves, for the files that were asked about.
	includers sync.Map
}

// A legacy is what the next version of a model may take over.
type legacy struct {
	// resolved holds every node in the order of its plan, also under options that turned out not to be its own.
	resolved      []*Node
	recollections map[string]recollection
}

// Resolve resolves every node, and then every class that no node includes. It takes over what still holds from earlier,
// which may be nil. It fails with a *TooLargeError, or when ctx ends.
// progress, if not nil, is called from several goroutines.
func (m *Model) Resolve(ctx context.Context, earlier *Resolution, progress func(done, total int)) (*Resolution, error) {
	c, err := m.takeCensus(ctx, earlier, progress)
	if err != nil {
		return nil, err
	}
	c.progress = nil
	inMachines := c.index("machines", c.Machines)
	others := c.resolveLeftOver(inMachines)
	if err := c.err(); err != nil {
		return nil, err
	}
	return &Resolution{
		Model: m, All: slices.Concat(c.Machines, others), Machines: c.Machines, Findings: slices.Concat(m.scanFindings(), c.Findings, c.unreadNodes()),
		Delta: c.Delta, legacy: c.legacy, inMachines: inMachines, inOthers: c.index("others", others),
	}, nil
}

// ResolveMachines resolves the machines alone, in order of ID. Without earlier it reads only the classes that they include.
func (m *Model) ResolveMachines(ctx context.Context, earlier *Resolution) ([]*Node, error) {
	if earlier == nil {
		c := m.newCensus(ctx, m.inventory)
		c.findMachines()
		return c.Machines, c.err()
	}
	c, err := m.takeCensus(ctx, earlier, nil)
	if err != nil {
		return nil, err
	}
	return c.Machines, nil
}

func (m *Model) takeCensus(ctx context.Context, earlier *Resolution, progress func(done, total int)) (*Census, error) {
	c := m.newCensus(ctx, m.inventory)
	c.progress = progress
	if earlier != nil && earlier.readers != m.readers {
		earlier = nil
	}
	m.readAll(ctx, earlier)
	if earlier != nil && !c.hasStopped() {
		c.Delta = m.deltaSince(earlier)
		c.earlier, c.Resolver.Edited = earlier.legacy, c.Delta.edited
		c.resolved = make([]*Node, 0, len(c.earlier.resolved))
	}
	c.findMachines()
	return c, c.err()
}

// resolveLeftOver resolves the loose files, and the classes that no node includes. Of those, a class that another
// includes is seen through that one.
func (c *Census) resolveLeftOver(inMachines *inclusions) []*Node {
	merged := make([]bool, c.IDLimit())
	for id := range merged {
		merged[id] = len(inMachines.of(FileID(id))) > 0
	}
	listed := slices.Clone(merged)
	for _, file := range c.files {
		if merged[file.ID] || file.Content().Entity == nil || file.Role == TopFile {
			continue
		}
		for _, entry := range file.Content().Entity.Classes {
			if included, exists := c.tree.classes[entry.Name]; exists {
				listed[included] = true
			}
		}
	}
	alone := c.resolveAlone(listed)
	// What is left includes itself.
	for id, isMerged := range c.markMerged(alone) {
		merged[id] = merged[id] || isMerged
	}
	return append(alone, c.resolveAlone(merged)...)
}

func (c *Census) resolveAlone(covered []bool) []*Node {
	var plans []Plan
	for i := range c.tree.entries {
		entry := &c.tree.entries[i]
		if covered[entry.ID] || entry.Role == NodeFile || entry.Role == TopFile || c.files[i].Content().Entity == nil {
			continue
		}
		key := Key{Origin: Alone, File: entry.ID}
		if entry.Role == LooseFile && c.files[i].Content().IsPillar {
			key.Origin = PlainPillar
		}
		plans = append(plans, Plan{Key: key})
	}
	nodes := c.resolveAll(plans)
	c.resolveUnderOwnOptions(nodes, plans)
	return nodes
}

func (m *Model) scanFindings() []*finding.Finding {
	var findings []*finding.Finding
	for _, fault := range m.tree.faults {
		text := source.NewFile(fault.path, "")
		if file := m.File(fault.path); file != nil {
			text = file.Source()
		}
		f := finding.New(string(fault.rule), text.Span(0, 0), fault.message, fault.remedy)
		f.Severity = fault.severity
		if fault.stopsEveryRender {
			f.Related = []finding.Related{{Span: m.byID[fault.other].Source().Span(0, 0), Message: "the other file"}}
		}
		if fault.rule == reclass.DuplicateNode {
			f.Affects(finding.NodeIDs{fault.name})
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

// Underived counts the entries whose nodes could not be worked out.
func (r *Resolution) Underived() (count int) {
	for _, node := range r.Machines {
		if node.Offspring != nil {
			count += node.Offspring.Underived
		}
	}
	return count
}
