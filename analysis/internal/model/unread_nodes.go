package model

import (
	"fmt"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// unreadNodes returns a finding if the model has no machine, and yet has files that look like those of nodes.
func (c *Census) unreadNodes() []*finding.Finding {
	wanted := c.Config.NodesFolder()
	if len(c.Machines) > 0 || wanted == "" || len(c.tree.classes) == 0 {
		return nil
	}
	folder := c.Config.FolderOfStrayNodes(c.FS)
	if folder == "" {
		return nil
	}
	message := fmt.Sprintf("the files here look like nodes, but none is checked: nodes were looked for as .yml and .yaml files in %s/", c.Config.Relative(wanted))
	remedy := "name their folder with nodes_uri in " + config.ReclassFileName
	if folder == wanted {
		remedy = "give them one of those endings"
	}
	f := finding.New(string(reclass.UnreadableFile), source.NewFile(folder, "").Span(0, 0), message, remedy)
	f.Severity, f.IsEverywhere = finding.Error, true
	return []*finding.Finding{f}
}
