// Package ide answers an editor's questions as plain data. It counts in bytes and knows no protocol.
package ide

import (
	"slices"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/analysis/inventory"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/yamldoc"
)

// A View is one file of a checked model.
type View struct {
	*analysis.Report
	// Open is the file that the questions are about. Its Content has an Entity.
	Open *model.File
	// Pinned is the ID of the node to speak for, if any.
	Pinned string
	// Drift is set when the report is older than Open. A view with drift answers only what that cannot have changed.
	Drift *analysis.Drift
}

func (v *View) content() *model.Content   { return v.Open.Content() }
func (v *View) options() *reclass.Options { return v.content().Options }

// nodes returns the nodes that include the file, or just the pinned one if it is among them.
func (v *View) nodes() []*model.Node { return v.narrow(v.Including(v.Open.Path)) }

func (v *View) narrow(nodes []*model.Node) []*model.Node {
	if pinned := v.Machine(v.Pinned); pinned != nil && slices.Contains(nodes, pinned) {
		return []*model.Node{pinned}
	}
	return nodes
}

// parameterPath returns the path that steps from the root lead to, with "" for a list's item.
func parameterPath(content *model.Content, steps []yamldoc.Step) (path []string, inParameters bool) {
	if !content.IsPillar {
		if len(steps) < 2 || steps[1].Key == nil || steps[1].Key.Text != "parameters" {
			return nil, false
		}
		steps = steps[1:]
	}
	for _, step := range steps[min(1, len(steps)):] {
		switch {
		case step.Key == nil:
			path = append(path, "")
		case step.Key.Kind != yamldoc.Merge:
			path = append(path, content.Options.KeyName(step.Key))
		}
	}
	return path, true
}

// storagePart returns what a path names inside an entry of reclass:storage, with the kind of entry.
func storagePart(path []string) (kind string, part []string) {
	if len(path) < 5 || path[0] != "reclass" || path[1] != "storage" {
		return "", nil
	}
	return path[2], path[4:]
}

// isStorageParams reports whether the keys of the mapping at path become parameters of generated nodes.
func isStorageParams(path []string) bool {
	switch kind, part := storagePart(path); kind {
	case "node":
		return slices.Equal(part, []string{"params"}) || slices.Equal(part, []string{"repeat", "params"}) || slices.Equal(part, []string{"parameters", inventory.Param})
	case "class_mapping":
		return len(part) == 1 && (part[0] == "node_param" || part[0] == "cluster_param")
	}
	return false
}

// isStorageClasses reports whether the list at path holds the classes of generated nodes.
func isStorageClasses(path []string) bool {
	kind, part := storagePart(path)
	return kind == "node" && slices.Equal(part, []string{"classes"}) || kind == "class_mapping" && len(part) == 2 && part[0] == "node_class"
}

// walkStorage calls visit for everything that a file writes under reclass:storage, with its path.
func walkStorage(content *model.Content, visit func(path []string, step yamldoc.Step)) {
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
