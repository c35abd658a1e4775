package salt

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// This file tells the parts of reclass:storage apart by their paths, in which "" stands for a list's item.

// StoragePart returns what a path names inside an entry of reclass:storage, with the kind of entry.
func StoragePart(path []string) (kind string, part []string) {
	if len(path) < 5 || path[0] != "reclass" || path[1] != "storage" {
		return "", nil
	}
	return path[2], path[4:]
}

// IsStorageParams reports whether the keys of the mapping at path become parameters of generated nodes.
func IsStorageParams(path []string) bool {
	switch kind, part := StoragePart(path); kind {
	case "node":
		return slices.Equal(part, []string{"params"}) || slices.Equal(part, []string{"repeat", "params"}) || slices.Equal(part, []string{"parameters", Param})
	case "class_mapping":
		return len(part) == 1 && (part[0] == "node_param" || part[0] == "cluster_param")
	}
	return false
}

// IsStorageClasses reports whether the list at path holds the classes of generated nodes.
func IsStorageClasses(path []string) bool {
	kind, part := StoragePart(path)
	return kind == "node" && slices.Equal(part, []string{"classes"}) || kind == "class_mapping" && len(part) == 2 && part[0] == "node_class"
}

// StorageClasses returns the items of each list in a file for which IsStorageClasses holds.
func StorageClasses(content *model.Content) (items []*yamldoc.Element) {
	storage := content.Parameters().Get("reclass", "storage")
	for _, entry := range storage.Get("node").Pairs() {
		items = slices.AppendSeq(items, entry.Get("classes").Items())
	}
	for _, rule := range storage.Get("class_mapping").Pairs() {
		for _, list := range rule.Get("node_class").Pairs() {
			items = slices.AppendSeq(items, list.Items())
		}
	}
	return items
}

// WalkStorage calls visit for everything that a file writes under reclass:storage, with its path.
func WalkStorage(content *model.Content, visit func(path []string, step yamldoc.Step)) {
	content.Parameters().Get("reclass", "storage").Walk(func(steps []yamldoc.Step) {
		path := []string{"reclass", "storage"}
		for _, step := range steps[1:] {
			path = append(path, "")
			if step.Key != nil {
				path[len(path)-1] = content.Options.KeyName(step.Key)
			}
		}
		visit(path, steps[len(steps)-1])
	})
}

// ParamsSection returns the key of its entry under which a generated node gets parameters.
func ParamsSection(node *model.Node) string {
	if node.Origin == Mapping {
		return "node_param"
	}
	return "params"
}
