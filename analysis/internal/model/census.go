package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/parallel"
)

// MaxNodes bounds the machines of one model.
const MaxNodes = 50_000

// A Census resolves the nodes that a dialect plans, and takes over from an earlier version what a change does not reach.
type Census struct {
	*Model
	Context context.Context
	// Resolver goes by the model's own options.
	Resolver *reclass.Resolver
	// Delta is nil unless there is an earlier version.
	Delta *Delta

	// Machines holds those that were admitted so far.
	Machines []*Node
	// Findings are about the names of nodes.
	Findings []*finding.Finding

	legacy
	earlier legacy
	// earlierByKey is only made once a node is not where it was.
	earlierByKey map[Key]*Node
	// plans holds those of the machines, as they were admitted.
	plans   [][]Plan
	options clusterOptions
	// drafts is set when only names and entities are wanted. Nothing is then evaluated ahead.
	drafts         bool
	progress       func(done, total int)
	nodesFootprint atomic.Int64
}

// A Key finds a node again in a later version of the model.
type Key struct {
	Origin Origin
	// File is the node's own, or the class that it is made from.
	File FileID
	// Offspring and ID tell generated nodes apart.
	Offspring *Offspring
	ID        string

	// additions are those of the node's options.
	additions string
}

// A Plan is a node that is yet to be resolved.
type Plan struct {
	Key Key
	// Master and Spec are set for a generated node.
	Master *Node
	Spec   *Spec
	// Open is set for a node that is made from a class. Holds says whether it would make an earlier one alike,
	// provided that that one's values have changed only at the paths of the Delta.
	Open  func() *Node
	Holds func(earlier *Node) bool
}

func (m *Model) newCensus(ctx context.Context, inventory func(context.Context) []*reclass.Input) *Census {
	resolver := &reclass.Resolver{Options: m.Config.Reclass, Classes: library{m}, Inventory: inventory}
	return &Census{Model: m, Context: ctx, Resolver: resolver, recollections: map[string]recollection{}}
}

func (c *Census) findMachines() {
	c.Dialect.FindMachines(c)
	admitted := c.Machines
	order := recall(c, "order", admitted, func() []int { return orderByID(admitted) })
	c.Machines = make([]*Node, len(admitted))
	for i, position := range order {
		c.Machines[i] = admitted[position]
	}
}

func orderByID(nodes []*Node) []int {
	order := make([]int, len(nodes))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(nodes[a].ID, nodes[b].ID), a-b) })
	return order
}

// earlierNode returns the node that a key gave in the earlier version, or nil. It is most likely at the same position.
func (c *Census) earlierNode(key Key, position int) *Node {
	nodes := c.earlier.resolved
	if position < len(nodes) && nodes[position].key == key {
		return nodes[position]
	}
	if c.earlierByKey == nil {
		c.earlierByKey = make(map[Key]*Node, len(nodes))
		for _, node := range nodes {
			c.earlierByKey[node.key] = node
		}
	}
	return c.earlierByKey[key]
}

// PlanNodeFiles plans the machines that have a file.
func (c *Census) PlanNodeFiles() []Plan {
	plans := make([]Plan, 0, len(c.tree.nodes))
	for _, entry := range c.tree.entries {
		if entry.Role == NodeFile {
			plans = append(plans, Plan{Key: Key{Origin: FromFile, File: entry.ID}})
		}
	}
	return plans
}

// Admit resolves some machines, and adds them to Machines.
func (c *Census) Admit(plans []Plan) {
	if room := MaxNodes - len(c.Machines); len(plans) > room {
		message := fmt.Sprintf("the model has more than the limit of %d nodes; this one and those after it are not checked", MaxNodes)
		f := finding.New(string(reclass.LimitExceeded), c.placeOf(plans[room]), message, "")
		f.Severity = finding.Error
		c.Findings = append(c.Findings, f)
		plans = plans[:room]
	}
	nodes := c.resolveAll(plans)
	if !c.hasStopped() {
		c.Machines = append(c.Machines, nodes...)
		c.plans = append(c.plans, plans)
	}
}

func (c *Census) placeOf(plan Plan) source.Span {
	if plan.Spec != nil {
		return plan.Spec.Place
	}
	return c.byID[plan.Key.File].Source().Span(0, 0)
}

// MayBeCutShort reports whether a limit has kept nodes out of a list of all machines.
func MayBeCutShort(machines []*Node) bool {
	isLimit := func(f *finding.Finding) bool { return f.Rule == string(reclass.LimitExceeded) }
	return len(machines) >= MaxNodes || slices.ContainsFunc(machines, func(node *Node) bool {
		return node.Offspring != nil && slices.ContainsFunc(node.Offspring.Findings, isLimit)
	})
}

// resolveAll returns the node of each plan, or nothing once the census has stopped.
func (c *Census) resolveAll(plans []Plan) []*Node {
	nodes := make([]*Node, len(plans))
	var missing []int
	footprint := 0
	for i := range plans {
		plan := &plans[i]
		if plan.Master != nil {
			plan.Key.additions = c.options.additionsFor(plan.Master.Cluster)
		}
		earlier := c.earlierNode(plan.Key, len(c.resolved)+i)
		nodes[i] = earlier
		if earlier != nil && !c.Delta.reached[earlier] && earlier.Master == plan.Master {
			footprint += earlier.footprint
		} else {
			missing = append(missing, i)
		}
	}
	c.count(footprint)

	var done atomic.Int64
	parallel.For(c.Context, len(missing), func(i int) {
		nodes[missing[i]] = c.resolve(plans[missing[i]], nodes[missing[i]])
		if c.progress != nil {
			c.progress(len(c.Machines)+int(done.Add(1)), len(c.Machines)+len(missing))
		}
	})
	if c.hasStopped() {
		return nil
	}
	c.resolved = append(c.resolved, nodes...)
	return nodes
}

// resolve returns nil once the census has stopped. A node that was under way then is dropped.
func (c *Census) resolve(plan Plan, earlier *Node) *Node {
	if c.hasStopped() || plan.Spec == nil && c.Read(c.byID[plan.Key.File]) == nil {
		return nil
	}
	node, revised := c.revise(plan, earlier)
	if node == nil {
		node = c.resolveAnew(plan)
	}
	if c.hasStopped() {
		return nil
	}
	if node.Pillar != nil {
		c.describe(node, revised)
	}
	return node
}

// revise returns nil if the earlier version of a node is of no use, and else also that version if the node is its revision.
func (c *Census) revise(plan Plan, earlier *Node) (node, revised *Node) {
	switch {
	case earlier == nil || earlier.Pillar.Options.Engine == reclass.Plain:
		return nil, nil
	case plan.Spec == nil && c.Delta.Outdates(earlier.Place.File):
		return nil, nil
	case plan.Holds != nil && !plan.Holds(earlier):
		return nil, nil
	}
	input := *earlier.Pillar.Input
	if plan.Master != nil {
		input.Maker = plan.Master.Pillar
	}
	pillar, keepsValues := c.resolverFor(plan.Key).Revise(c.Context, earlier.Pillar, &input, c.Delta.Paths)
	if !keepsValues && plan.Holds != nil {
		return nil, nil
	}
	node = new(*earlier)
	node.Pillar, node.Master, node.input = pillar, plan.Master, nil
	if !keepsValues {
		return node, nil
	}
	return node, earlier
}

func (c *Census) resolveAnew(plan Plan) *Node {
	node := c.open(plan)
	node.Origin, node.key = plan.Key.Origin, plan.Key
	switch resolver := c.resolverFor(plan.Key); {
	case c.drafts && node.Master != nil:
		return node
	case c.drafts:
		node.Pillar = resolver.Draft(c.Context, node.input())
		return node
	case node.Origin == PlainPillar:
		node.Pillar = (&reclass.Resolver{Options: reclass.PillarOptions, Classes: noClasses{}}).Resolve(c.Context, node.input())
	default:
		node.Pillar = resolver.Resolve(c.Context, node.input())
	}
	// It would keep this version of the master in memory.
	node.input = nil
	return node
}

func (c *Census) open(plan Plan) *Node {
	if plan.Open != nil {
		return plan.Open()
	}
	if plan.Spec == nil {
		file := c.byID[plan.Key.File]
		return NewNode(file.Name, file.Source().Span(0, 0), file.asInput)
	}
	spec, master := plan.Spec, plan.Master
	node := NewNode(plan.Key.ID, spec.Place, func() *reclass.Input {
		return &reclass.Input{
			Name: spec.Name, PathName: "_generated/" + spec.Name, Entity: spec.Build(), Maker: master.Pillar,
			Late: master.Offspring.Late, ComesLate: spec.IsStandIn,
		}
	})
	node.Master, node.Cluster, node.Entry, node.IsStandIn = master, master.Cluster, spec.Entry, spec.IsStandIn
	return node
}

// describe fills in what follows from a node's pillar. earlier is nil unless the node is its revision.
func (c *Census) describe(node, earlier *Node) {
	if earlier == nil {
		node.Identity = new(Identity)
		node.files = append(make([]FileID, 0, len(node.Pillar.Numbers())+1), node.Pillar.Numbers()...)
		if node.Master == nil {
			node.files = append(node.files, node.key.File)
		}
		slices.Sort(node.files)
		node.files = slices.Compact(node.files)
	}
	node.readsAllFiles = node.Pillar.UsesInventory || node.Pillar.ReadsBeyondItsClasses()
	c.Dialect.Describe(c, node, earlier)
	node.footprint = node.estimateFootprint()
	c.count(node.footprint)
}

// Rename gives the machine at a position another ID, and returns it. The next version starts from its own name again.
func (c *Census) Rename(position int, id string) *Node {
	renamed := *c.Machines[position]
	renamed.ID, renamed.Identity = id, new(Identity)
	c.Machines[position] = &renamed
	return &renamed
}

// ReportOn adds findings about a node. Any of them may be nil.
func (c *Census) ReportOn(node *Node, findings ...*finding.Finding) {
	for _, f := range findings {
		if f != nil {
			f = f.Copy()
			f.Affects(node)
			c.Findings = append(c.Findings, f)
		}
	}
}
