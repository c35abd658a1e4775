package ide

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// A usage is what a rename has to do with one file.
type usage struct {
	file  *model.File
	edits []source.Edit
	// obstacle says why the file stops a rename that reaches it.
	obstacle error
	// isHandedOn is set if reclass:storage may give the parameter to the nodes that it generates.
	isHandedOn bool
}

// A connection is the files in which a name means one and the same parameter, with the nodes that make it so.
// Two files are connected if one node gets the parameter from both, or through a chain of such files.
type connection struct {
	*View
	files map[*model.File]bool
	nodes map[*model.Node]bool
	// areas holds the clusters that have a connected file in use, and "" for the classes outside any cluster.
	areas map[string]bool
}

// connect returns the connection that holds the open file.
func (v *View) connect(usages []usage) connection {
	c := connection{v, map[*model.File]bool{}, map[*model.Node]bool{}, map[string]bool{}}
	reach := make([][]*model.Node, len(usages))
	for i, u := range usages {
		reach[i] = c.reachOf(u)
	}
	for count := -1; count < len(c.files); {
		count = len(c.files)
		for i, u := range usages {
			if !c.files[u.file] && c.touches(u.file, reach[i]) {
				c.add(u.file, reach[i])
			}
		}
	}
	return c
}

// reachOf returns the nodes that merge a file, and those that it hands the parameter on to.
func (c connection) reachOf(u usage) []*model.Node {
	including := c.Including(u.file.Path)
	if c.HasMachines(u.file) {
		alone := slices.DeleteFunc(slices.Clone(c.All[len(c.Machines):]), func(node *model.Node) bool { return !node.Merges(u.file) })
		including = slices.Concat(including, alone)
	}
	if !u.isHandedOn {
		return including
	}
	// A node file stands in for the node that its entry generates, so names and clusters count rather than masters.
	names, clusters := map[string]bool{}, map[string]bool{}
	for _, master := range including {
		names[master.ID], clusters[master.Cluster] = true, master.Cluster != ""
		if master.Offspring != nil {
			for _, spec := range master.Offspring.Specs {
				names[spec.Name] = true
			}
		}
	}
	var reach []*model.Node
	for _, node := range c.All {
		if names[node.ID] || node.IsMachine() && clusters[node.Cluster] || node.Master != nil && names[node.Master.ID] {
			reach = append(reach, node)
		}
	}
	return reach
}

func (c connection) touches(file *model.File, reach []*model.Node) bool {
	// A class of the model that no machine includes is meant for the nodes of the classes around it.
	isSpare := !c.HasMachines(file) && source.Within(c.Config.Root, file.Path)
	if file == c.Open || isSpare && c.areas[salt.ClusterOfFile(file)] {
		return true
	}
	isConnectedName := func(path string) bool { return c.files[c.File(path)] }
	isConnectedNode := func(node *model.Node) bool { return c.nodes[node] }
	return slices.ContainsFunc(c.Namesakes(file.Path), isConnectedName) || slices.ContainsFunc(reach, isConnectedNode)
}

func (c connection) add(file *model.File, reach []*model.Node) {
	c.files[file] = true
	for _, node := range reach {
		c.nodes[node] = true
	}
	if file.Role == model.ClassFile && c.HasMachines(file) {
		c.areas[salt.ClusterOfFile(file)] = true
	}
}
