package model

import (
	"cmp"
	"slices"

	"k8s-pillar-ls/analysis/internal/reclass"
)

// clusterOptions holds the reclass options that the masters give to their clusters. The zero value holds none.
type clusterOptions struct {
	// byCluster holds nil for a cluster whose master adds nothing.
	byCluster map[string]*reclass.Options
	// fallback is for the nodes whose cluster has no master.
	fallback *reclass.Options
	// resolvers is by the options' additions.
	resolvers map[string]*reclass.Resolver
}

func (o clusterOptions) additionsFor(cluster string) string {
	options, hasMaster := o.byCluster[cluster]
	if !hasMaster {
		options = o.fallback
	}
	if options == nil {
		return ""
	}
	return options.Additions
}

func (c *Census) resolverFor(key Key) *reclass.Resolver {
	return cmp.Or(c.options.resolvers[key.additions], c.Resolver)
}

// ApplySettings gives each cluster the Settings of the masters admitted so far. It resolves the machines again that
// may come out otherwise by them, and holds for all nodes to come.
func (c *Census) ApplySettings() {
	options := clusterOptions{byCluster: map[string]*reclass.Options{}, resolvers: map[string]*reclass.Resolver{}}
	for _, node := range c.Machines {
		if node.Settings != nil || node.Offspring != nil {
			options.byCluster[node.Cluster] = cmp.Or(options.byCluster[node.Cluster], node.Settings)
		}
		if node.Settings != nil {
			options.fallback = cmp.Or(options.fallback, node.Settings)
			options.resolvers[node.Settings.Additions] = &reclass.Resolver{Options: node.Settings, Classes: c.Resolver.Classes, Inventory: c.Resolver.Inventory}
		}
	}
	c.options = options
	if options.fallback != nil {
		c.resolveUnderOwnOptions(c.Machines, slices.Concat(c.plans...))
	}
}

// resolveUnderOwnOptions replaces some of the nodes, each of which comes from the plan at its position.
func (c *Census) resolveUnderOwnOptions(nodes []*Node, plans []Plan) {
	if c.options.fallback == nil {
		return
	}
	var positions []int
	var again []Plan
	for i, node := range nodes {
		plan := plans[i]
		plan.Key.additions = c.options.additionsFor(node.Cluster)
		if plan.Key.additions == "" || node.Origin == PlainPillar {
			continue
		}
		// Lenient options change nothing on a node that has no problem.
		if c.drafts || len(node.Pillar.Problems) > 0 || c.resolverFor(plan.Key).Options.MapsClasses() {
			positions, again = append(positions, i), append(again, plan)
		}
	}
	for i, node := range c.resolveAll(again) {
		nodes[positions[i]] = node
	}
}
