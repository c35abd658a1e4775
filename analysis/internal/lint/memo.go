package lint

import (
	"context"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/internal/parallel"
)

// A memo is a value that was worked out in some check, with what was read for it.
type memo struct {
	value any
	record
}

// remember returns what compute makes, from an earlier check if nothing that it read there has changed.
func remember[T any](p *ModelPass, key any, compute func(*ModelPass) T) T {
	m := p.run.recall(p.rule, key, revised, func(own *pass) any { return compute(&ModelPass{own, p.Resolution}) })
	p.absorb(&m.record)
	return m.value.(T)
}

// recall keeps what it returns for the next check. subject says what has become of the nodes that the memo is about.
func (r *run) recall(rule *Rule, key any, subject state, compute func(*pass) any) *memo {
	if known, isKnown := r.memos.Load(key); isKnown {
		return known.(*memo)
	}
	if earlier, isKnown := r.earlierMemos.Load(key); isKnown && earlier.(*memo).holds(r, subject) {
		r.memos.Store(key, earlier)
		return earlier.(*memo)
	}
	own := &pass{rule: rule, run: r}
	m := &memo{value: compute(own)}
	m.record = own.record
	r.memos.Store(key, m)
	return m
}

// A cluster is the nodes that have one cluster's name, the machines first.
type cluster struct {
	name  string
	nodes []*model.Node
	state state
}

func groupClusters(nodes []*model.Node, earlier map[string]*cluster) (byName map[string]*cluster, inOrder []*cluster) {
	byName = make(map[string]*cluster, len(earlier))
	for _, node := range nodes {
		c := byName[node.Cluster]
		if c == nil {
			c = &cluster{name: node.Cluster}
			byName[c.name], inOrder = c, append(inOrder, c)
			if before := earlier[c.name]; before != nil {
				c.nodes = make([]*model.Node, 0, len(before.nodes))
			}
		}
		c.nodes = append(c.nodes, node)
	}
	for _, c := range inOrder {
		before := earlier[c.name]
		if before == nil || len(before.nodes) != len(c.nodes) {
			c.state = replaced
			continue
		}
		for i, node := range c.nodes {
			c.state = max(c.state, stateOf(node, before.nodes[i]))
		}
	}
	return byName, inOrder
}

// eachCluster returns the memo of a piece of work for each cluster. It does the work only where that has changed.
func (r *run) eachCluster(ctx context.Context, rule *Rule, work string, compute func(*ClusterPass) any) []*memo {
	type key struct{ work, cluster string }
	return parallel.Map(ctx, r.clusterList, func(c *cluster) *memo {
		return r.recall(rule, key{work, c.name}, c.state, func(own *pass) any { return compute(&ClusterPass{own, c.name, c.nodes}) })
	})
}
