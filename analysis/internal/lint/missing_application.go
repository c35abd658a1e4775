package lint

import (
	"fmt"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
)

var missingApplication = &Rule{
	Name:     "missing-application",
	Severity: finding.Warning,
	Summary:  "a formula's pillar is enabled on a node that lacks the application",
	Kinds:    withClusters,
	Cluster:  checkApplications,
}

func checkApplications(p *ClusterPass) {
	p.require(keepsApplications)
	known := p.run.applications()
	isListed, isRead := make([]bool, len(known.names)), make([]bool, len(known.names))
	for node := range p.Machines() {
		// An absent service class may list any application, and a node without any list has a top file.
		if node.IsPartial() || len(node.node.Pillar.Absent()) > 0 || !known.mark(node, isListed) {
			continue
		}
		for i, formula := range known.names {
			if !isListed[i] && !isRead[i] {
				isRead[i] = true
				p.readPath([]string{formula})
			}
		}
		for pillar := range node.node.Pillar.Parameters().Items() {
			if i, isFormula := known.positions[pillar.Name()]; isFormula && !isListed[i] {
				checkPillarIsOff(node, pillar)
			}
		}
	}
}

func checkPillarIsOff(node *NodePass, pillar reclass.Value) {
	if pillar.Kind() != reclass.Map {
		return
	}
	for role := range pillar.Items() {
		enabled := role.Get("enabled")
		if !enabled.Kind().IsScalar() || !enabled.IsTrue() {
			continue
		}
		f := node.Report(enabled.Written().KeySpan(),
			fmt.Sprintf("%s:%s is enabled on a node that lacks the application %s, so a highstate deploys none of it", pillar.Name(), role.Name(), pillar.Name()),
			"include the formula's service class, or list it under applications")
		f.Subject = pillar.Name()
		f.Affects(finding.NodeIDs{node.ID()})
		return
	}
}
