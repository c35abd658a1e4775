package salt

import (
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// planOffspring plans the nodes that the masters generate, unless a node of that name has a file.
func planOffspring(c *model.Census) []model.Plan {
	taken := make(map[string]bool, len(c.Machines))
	var originals, copies []*model.Node
	specs := 0
	for i, node := range c.Machines {
		if taken[node.ID] && node.Origin == Master {
			node = c.Rename(i, node.ID+"@"+node.Cluster) // the name is only a guess, so another one will do
		}
		taken[node.ID] = true
		c.ReportOn(node, node.SettingsFault)
		if node.Offspring == nil {
			continue
		}
		c.ReportOn(node, node.Offspring.Findings...)
		specs += len(node.Offspring.Specs)
		if node.Offspring.Yields {
			copies = append(copies, node)
		} else {
			originals = append(originals, node)
		}
	}

	plans := make([]model.Plan, 0, min(specs, model.MaxNodes))
	claimed := make(map[string]*model.Node, min(specs, model.MaxNodes))
	for _, master := range slices.Concat(originals, copies) {
		var clashes []*model.Spec
		for i := range master.Offspring.Specs {
			spec := &master.Offspring.Specs[i]
			id := spec.Name
			switch first := claimed[id]; {
			case first == nil:
				claimed[id] = master
			case first.Cluster == master.Cluster:
				continue
			default:
				id += "@" + master.Cluster
				clashes = append(clashes, spec)
			}
			if !taken[spec.Name] {
				plans = append(plans, model.Plan{Key: model.Key{Origin: spec.Origin, Offspring: master.Offspring, ID: id}, Master: master, Spec: spec})
			}
		}
		if len(clashes) > 0 {
			c.Findings = append(c.Findings, clash(master, claimed[clashes[0].Name], clashes))
		}
	}
	return plans
}

func clash(master, first *model.Node, specs []*model.Spec) *finding.Finding {
	place := specs[0].Domain.On(master.Pillar).Origin().Written().Span()
	if place.File == nil {
		place = specs[0].Place
	}
	message := fmt.Sprintf("clusters %s and %s both generate %s", master.Cluster, first.Cluster, specs[0].Name)
	if len(specs) > 1 {
		message += fmt.Sprintf(" and %d more", len(specs)-1)
	}
	f := finding.New(string(reclass.DuplicateNode), place, message+", so one would overwrite the other's node files", "give each cluster its own domain")
	f.Severity = finding.Warning
	f.Related = []finding.Related{{Span: first.Place, Message: "the Salt master of " + first.Cluster}}
	for _, spec := range specs {
		f.Affects(finding.NodeIDs{spec.Name})
	}
	return f
}
