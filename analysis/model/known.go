package model

import (
	"maps"
	"slices"
	"sync"
)

// knownNodes holds the nodes that one version of a model has resolved or inherited. It is safe for concurrent use.
type knownNodes struct {
	mutex sync.Mutex
	nodes map[nodeKey]*Node
	// earlier has nodes that are yet to be inherited, unless they merge a changed file. An edit does not wait for that.
	earlier *knownNodes
	changed []int32
}

// after returns what is known once the files at the given positions have changed.
func (k *knownNodes) after(changed []int32) *knownNodes {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.earlier == nil {
		return &knownNodes{earlier: k, changed: changed}
	}
	changed = slices.Concat(k.changed, changed)
	slices.Sort(changed)
	return &knownNodes{earlier: k.earlier, changed: slices.Compact(changed)}
}

// find returns the node of each plan, or nil for one that is not known.
func (k *knownNodes) find(plans []plan) []*Node {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.inherit()
	nodes := make([]*Node, len(plans))
	for i := range plans {
		nodes[i] = k.nodes[plans[i].key]
	}
	return nodes
}

// keep returns the node that is known by key from now on.
func (k *knownNodes) keep(key nodeKey, node *Node) *Node {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.inherit()
	if k.nodes[key] == nil {
		k.nodes[key] = node
	}
	return k.nodes[key]
}

// forget lets go of every node.
func (k *knownNodes) forget() {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.nodes, k.earlier, k.changed = map[nodeKey]*Node{}, nil, nil
}

func (k *knownNodes) inherit() {
	if k.earlier != nil {
		k.earlier.mutex.Lock()
		k.nodes = maps.Clone(k.earlier.nodes)
		k.earlier.mutex.Unlock()
		maps.DeleteFunc(k.nodes, func(_ nodeKey, node *Node) bool { return len(k.changed) > 0 && node.dependsOn(k.changed) })
		k.earlier, k.changed = nil, nil
	}
}
