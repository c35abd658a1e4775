package model

import (
	"cmp"
	"fmt"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// unreadNodes returns a finding if the model has no machine, and yet has files that look like those of nodes.
func (c *Census) unreadNodes() []*finding.Finding {
	if top := c.Top(); top != nil && top.Role == TopFile && len(c.Machines) == 0 {
		return unreadTargets(top)
	}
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

// unreadTargets returns a finding for a top file whose targets only the master can tell.
func unreadTargets(top *File) []*finding.Finding {
	content := top.Content()
	if !content.IsTemplate && content.Skipped == "" {
		return nil
	}
	reason := cmp.Or(content.Skipped, "each depends on the machine")
	message := "no target of this file can be read, since " + reason + "; so no node is checked"
	f := finding.New(string(reclass.UnreadableFile), top.Source().Span(0, 0), message, "add a target such as '*', or state grains in "+config.FileName)
	f.Severity, f.IsEverywhere = finding.Error, true
	return []*finding.Finding{f}
}
