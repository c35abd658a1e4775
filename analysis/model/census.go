package model

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/inventory"
	"k8s-pillar-ls/analysis/parallel"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/source"
)

// A census finds the machines of a model: node files, then the Salt masters that have none, then what they generate.
type census struct {
	*Model
	ctx      context.Context
	resolver *reclass.Resolver
	// drafts is set when only names and entities are wanted. Nothing is then evaluated ahead, or kept.
	drafts   bool
	progress func(done, total int)

	nodes     []*Node
	findings  []*finding.Finding
	underived int

	nodesFootprint atomic.Int64
}

// A plan is a node that is yet to be resolved.
type plan struct {
	key   nodeKey
	place source.Span
	open  func() *Node
}

func (c *census) run() {
	plans := make([]plan, 0, len(c.tree.nodes))
	for slot, file := range c.files {
		if file.Role == NodeFile {
			plans = append(plans, c.planFile(int32(slot)))
		}
	}
	c.admit(plans)
	c.admit(c.planMasters())
	c.admit(c.planOffspring())
	slices.SortStableFunc(c.nodes, func(a, b *Node) int { return cmp.Compare(a.ID, b.ID) })
}

func (c *census) admit(plans []plan) {
	if room := inventory.MaxNodes - len(c.nodes); len(plans) > room {
		message := fmt.Sprintf("the model has more than the limit of %d nodes; this one and those after it are not checked", inventory.MaxNodes)
		place := plans[room].place
		if place.File == nil {
			place = c.files[plans[room].key.slot].Source().Span(0, 0)
		}
		c.findings = append(c.findings, finding.New(string(reclass.LimitExceeded), place, message, ""))
		plans = plans[:room]
	}
	c.nodes = append(c.nodes, c.resolveAll(plans)...)
}

// MayBeCutShort reports whether a limit has kept nodes out of a list of all machines.
func MayBeCutShort(machines []*Node) bool {
	isLimit := func(f *finding.Finding) bool { return f.Rule == string(reclass.LimitExceeded) }
	return len(machines) >= inventory.MaxNodes || slices.ContainsFunc(machines, func(node *Node) bool {
		return node.Offspring != nil && slices.ContainsFunc(node.Offspring.Findings, isLimit)
	})
}

func (c *census) resolveAll(plans []plan) []*Node {
	nodes := c.known.find(plans)
	var missing []int
	for i, node := range nodes {
		if node == nil || c.drafts {
			missing = append(missing, i)
		} else {
			c.count(node.estimateFootprint())
		}
	}
	var done atomic.Int64
	parallel.For(c.ctx, len(missing), func(i int) {
		nodes[missing[i]] = c.resolve(plans[missing[i]])
		if c.progress != nil {
			c.progress(len(c.nodes)+int(done.Add(1)), len(c.nodes)+len(missing))
		}
	})
	return slices.DeleteFunc(nodes, func(node *Node) bool { return node == nil })
}

// resolve returns nil once the census has stopped. A node that was under way then is dropped.
func (c *census) resolve(plan plan) *Node {
	hasFile := plan.key.master == nil
	if c.hasStopped() || hasFile && c.read(plan.key.slot) == nil {
		return nil
	}
	node := plan.open()
	node.Origin = plan.key.origin
	switch {
	case c.drafts && node.Master != nil:
		return node
	case c.drafts:
		node.Pillar = c.resolver.Draft(c.ctx, node.input())
	case node.Origin == Pillar:
		node.Pillar = (&reclass.Resolver{Options: reclass.PillarOptions}).Resolve(c.ctx, node.input())
	default:
		node.Pillar = c.resolver.Resolve(c.ctx, node.input())
	}
	if c.hasStopped() {
		return nil
	}
	c.describe(node)
	c.count(node.estimateFootprint())
	if c.drafts {
		return node
	}
	return c.known.keep(plan.key, node)
}

func (m *Model) planFile(slot int32) plan {
	return plan{key: nodeKey{origin: inventory.File, slot: slot}, open: m.files[slot].open}
}

func (f *File) open() *Node { return &Node{ID: f.Name, Place: f.Source().Span(0, 0), input: f.asNode} }

var masterClass = regexp.MustCompile(`^cluster/([^/]+)/infra/config(?:/init)?\.ya?ml$`)

func (c *census) planMasters() []plan {
	var plans []plan
	merged := c.mergedBy(c.nodes)
	for slot, file := range c.files {
		if merged[slot] || file.Role != ClassFile || !strings.HasSuffix(file.Name, ".infra.config") || !masterClass.MatchString(file.Relative) {
			continue
		}
		plans = append(plans, plan{key: nodeKey{origin: inventory.Master, slot: int32(slot)}, open: func() *Node {
			cluster := masterClass.FindStringSubmatch(file.Relative)[1]
			master := inventory.DeriveMaster(c.ctx, c.resolver, cluster, file.Content().Entity)
			input := &reclass.Node{Name: master.Name, PathName: master.Name, Entity: master.Build(), Late: master.Late}
			return &Node{ID: master.Name, Cluster: cluster, Place: master.Place, input: func() *reclass.Node { return input }}
		}})
	}
	return plans
}

func (c *census) planOffspring() []plan {
	taken := make(map[string]*Node, len(c.nodes))
	var originals, copies []*Node
	specs := 0
	for i, node := range c.nodes {
		if first := taken[node.ID]; first != nil && node.Origin == inventory.Master {
			// The name is only a guess, so another one will do.
			renamed := *node
			renamed.ID += "@" + node.Cluster
			node, c.nodes[i] = &renamed, &renamed
		}
		taken[node.ID] = node
		if node.Offspring == nil {
			continue
		}
		// A cluster that was copied from another yields the names to the original.
		specs += len(node.Offspring.Specs)
		if inventory.Borrows(node.Pillar, node.Cluster) {
			copies = append(copies, node)
		} else {
			originals = append(originals, node)
		}
	}

	plans := make([]plan, 0, min(specs, inventory.MaxNodes))
	claimed := make(map[string]*Node, cap(plans))
	for _, master := range slices.Concat(originals, copies) {
		c.underived += master.Offspring.Underived
		var clashes []*inventory.Spec
		for i := range master.Offspring.Specs {
			spec := &master.Offspring.Specs[i]
			id := spec.Name
			switch first := claimed[id]; {
			case first == nil:
				claimed[id] = master
			case first.Cluster == master.Cluster:
				continue
			default:
				id += "@" + master.Cluster
				clashes = append(clashes, spec)
			}
			if taken[spec.Name] == nil {
				plans = append(plans, planGenerated(master, spec, id))
			}
		}
		if len(clashes) > 0 {
			c.findings = append(c.findings, clash(master, claimed[clashes[0].Name], clashes))
		}
	}
	return plans
}

func planGenerated(master *Node, spec *inventory.Spec, id string) plan {
	return plan{key: nodeKey{origin: spec.Origin, master: master.Offspring, id: id}, place: spec.Place, open: func() *Node {
		return &Node{ID: id, Cluster: master.Cluster, Place: spec.Place, Entry: spec.Entry, Master: master, input: func() *reclass.Node {
			return &reclass.Node{
				Name: spec.Name, PathName: "_generated/" + spec.Name, Entity: spec.Build(),
				Late: master.Offspring.Late, ComesLate: spec.Origin == inventory.Mapping,
			}
		}}
	}}
}

func clash(master, first *Node, specs []*inventory.Spec) *finding.Finding {
	place := specs[0].Domain.Origin().Written().Span()
	if place.File == nil {
		place = specs[0].Place
	}
	message := fmt.Sprintf("clusters %s and %s both generate %s", master.Cluster, first.Cluster, specs[0].Name)
	if len(specs) > 1 {
		message += fmt.Sprintf(" and %d more", len(specs)-1)
	}
	f := finding.New(string(reclass.DuplicateNode), place, message+", so one would overwrite the other's node files", "give each cluster its own domain")
	f.Severity = finding.Warning
	f.Related = []finding.Related{{Span: first.Place, Message: "the Salt master of " + first.Cluster}}
	for _, spec := range specs {
		f.Nodes = append(f.Nodes, spec.Name)
	}
	slices.Sort(f.Nodes)
	return f
}
