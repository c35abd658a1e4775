package salt

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// This file knows the values that name a class or a cluster.

// ClusterFact stands, in a class mapping, for the cluster that a machine names when it registers.
const ClusterFact = "<<node_cluster>>"

var (
	// ClusterNamePath is the parameter that holds the name of the cluster's folder.
	ClusterNamePath = clusterPath
	// MasterMappingsPath is where a Salt master has reclass's class_mappings.
	MasterMappingsPath = []string{"salt", "master", "pillar", "reclass", "class_mappings"}
)

// StorageClassValues returns, in order, the items of each list on a node for which IsStorageClasses holds.
func StorageClassValues(pillar *reclass.Pillar) (items []reclass.Value) {
	storage := pillar.Get(storagePath...)
	for entry := range storage.Get("node").Items() {
		items = slices.AppendSeq(items, entry.Get("classes").Items())
	}
	for rule := range storage.Get("class_mapping").Items() {
		for list := range rule.Get("node_class").Items() {
			items = slices.AppendSeq(items, list.Items())
		}
	}
	return items
}

// ClassOf returns the class that one of those items names in a cluster, or "" if that is not known.
func ClassOf(item reclass.Value, cluster string) string {
	name := item.Text()
	if cluster != "" {
		name = strings.ReplaceAll(name, ClusterFact, cluster)
	}
	if item.Kind() != reclass.String || !isComplete(name) {
		return ""
	}
	return name
}

// ClusterConditions returns the name of a cluster in each condition by which a file's class mappings ask for it.
func ClusterConditions(content *model.Content, cluster string) (names []source.Span) {
	const start = ClusterFact + "__equals__"
	WalkStorage(content, func(path []string, step yamldoc.Step) {
		if kind, part := StoragePart(path); kind == "class_mapping" && part[0] == "expression" && step.Value.Text == start+cluster {
			names = append(names, step.Value.TextSpan(len(start), len(step.Value.Text)))
		}
	})
	return names
}

// WritesClass reports whether a Salt master among the machines writes the file of a class, which it finds by its path.
func WritesClass(machines []*model.Node, class string) bool {
	return class == overridesClass && slices.ContainsFunc(machines, func(node *model.Node) bool {
		return node.Offspring != nil && node.Offspring.Late != nil
	})
}
