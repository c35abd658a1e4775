package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

var missingApplication = &Rule{
	Name:     "missing-application",
	Severity: finding.Warning,
	Summary:  "a formula's pillar is enabled on a node that lacks the application",
	Cluster:  checkApplications,
}

func checkApplications(p *ClusterPass) {
	p.require(keepsApplications)
	known := p.run.knownApplications()
	isRead := make([]bool, len(known))
	for node := range p.Machines() {
		// An absent service class may list any application.
		if node.IsPartial() || len(node.node.Pillar.Absent()) > 0 {
			continue
		}
		listed := node.node.Pillar.Applications()
		if len(listed) == 0 && !listsApplications(node) {
			continue
		}
		for i, formula := range known {
			if slices.Contains(listed, formula) {
				continue
			}
			if !isRead[i] {
				isRead[i] = true
				p.readPath([]string{formula})
			}
			checkPillarIsOff(node, node.node.Pillar.Get(formula), listed)
		}
	}
}

func checkPillarIsOff(node *NodePass, pillar reclass.Value, listed []string) {
	// An application may also be one state of a formula.
	if pillar.Kind() != reclass.Map || slices.ContainsFunc(listed, func(name string) bool { return strings.HasPrefix(name, pillar.Name()+".") }) {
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

// listsApplications is false for a node whose states a top file chooses.
func listsApplications(node *NodePass) bool {
	for entity := range node.node.Pillar.Entities() {
		if applicationsOf(node.run.File(entity.File.Path)) != nil {
			return true
		}
	}
	return false
}

// applicationsOf returns the list that a file has, or nil. file may be nil.
func applicationsOf(file *model.File) *yamldoc.Element {
	if file == nil || file.Content().IsPillar {
		return nil
	}
	if list := file.Content().Doc.Root.Get("applications"); list != nil && list.Kind == yamldoc.List && len(list.Children()) > 0 {
		return list
	}
	return nil
}

func applicationNames(file *model.File) (names []string) {
	if list := applicationsOf(file); list != nil {
		for item := range list.Items() {
			names = append(names, item.Text)
		}
	}
	return names
}

// knownApplications returns the names under which a pillar is surely a formula's, sorted.
func (r *run) knownApplications() []string {
	return r.recall(nil, "applications", revised, func(own *pass) any {
		own.require(keepsApplications)
		names := map[string]bool{kubernetes.Formula: true}
		for _, file := range r.Files() {
			for _, name := range applicationNames(file) {
				names[strings.TrimPrefix(name, "~")] = true
			}
		}
		return slices.Sorted(maps.Keys(names))
	}).value.([]string)
}

func keepsApplications(now *run) bool {
	return !slices.ContainsFunc(now.Delta.Files, func(change model.FileChange) bool {
		return !slices.Equal(applicationNames(change.Before), applicationNames(change.After))
	})
}
