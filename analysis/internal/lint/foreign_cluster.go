package lint

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

var foreignCluster = &Rule{
	Name:     "foreign-cluster",
	Severity: finding.Warning,
	Summary:  "a node gets another cluster's classes, name or domain",
	Kinds:    withClusters,
	File:     checkIncludesStayHome,
	Cluster:  checkNameAndDomain,
}

// checkNameAndDomain only minds what a cluster's own classes state. To inherit either is to build on the other cluster.
func checkNameAndDomain(p *ClusterPass) {
	for node := range p.Machines() {
		name, domain := node.Get(salt.Param, "cluster_name"), node.Get(salt.Param, "cluster_domain")
		label, _, _ := strings.Cut(domain.Text(), ".")
		if own := borrower(node, name, name.Text()); own != "" {
			f := reportBorrowed(node, name, fmt.Sprintf("cluster %s has the name of cluster %s, so its nodes get that one's classes", own, name.Text()), "write "+own)
			if f.Span.Text() == name.Text() {
				f.Fixes = finding.Replace("Change to "+own, f.Span, own, finding.ChangesValue)
			}
		} else if own := borrower(node, domain, label); own != "" && !salt.IsVariantOf(own, label) {
			reportBorrowed(node, domain, fmt.Sprintf("cluster %s has a domain that is named after cluster %s", own, label), "give it its own")
		}
	}
}

// borrower returns the cluster that writes a value, if the name in that is of another cluster. Otherwise it returns "".
func borrower(node *NodePass, value reclass.Value, name string) string {

	if name == "" || name == node.node.Cluster || value.IsSecret() {
		return ""
	}
	written := value.Origin().Written().Span()
	if written.File == nil {
		return ""
	}
	own := salt.ClusterOfFile(node.run.File(written.File.Path))
	if own == "" || own == name {
		return ""
	}
	exists := node.run.isCluster(name)
	node.require(func(now *run) bool { return now.isCluster(name) == exists })
	if !exists {
		return ""
	}
	return own
}

func reportBorrowed(node *NodePass, value reclass.Value, message, remedy string) *finding.Finding {
	f := node.Report(value.Origin().Written().Span(), message, remedy)
	f.Affects(finding.NodeIDs{node.ID()})
	return f
}

// isCluster is false for a folder of classes that several clusters share.
func (r *run) isCluster(name string) bool {
	return r.HasClassesUnder(salt.ClusterClass(name, "")) && slices.ContainsFunc(r.Machines, func(node *model.Node) bool { return node.Cluster == name })
}

// checkIncludesStayHome reports another cluster's class that is listed in place of this cluster's class of that name.
func checkIncludesStayHome(p *FilePass) {
	own := salt.ClusterOfFile(p.file)
	if own == "" {
		return
	}
	for _, entry := range p.Entity.Classes {
		twin := twinOf(p, own, entry.Name)
		if twin != nil && entry.Element != nil && slices.ContainsFunc(p.Including(), func(node *model.Node) bool { return !node.Merges(twin) }) {
			reportForeignClass(p, entry.Element.Span(), entry.Name, twin)
		}
	}
	for _, item := range salt.StorageClasses(p.Content) {
		if twin := twinOf(p, own, item.Text); twin != nil && !p.run.HasMachines(twin) {
			reportForeignClass(p, item.Span(), item.Text, twin)
		}
	}
}

// twinOf returns a cluster's own counterpart of another cluster's class, or nil.
func twinOf(p *FilePass, own, class string) *model.File {
	other, rest := salt.SplitClusterClass(class)
	if other == "" || other == own || other == "overrides" || strings.ContainsAny(other, "$<") {
		return nil
	}
	p.isVolatile = true
	if p.run.Class(class) == nil || !p.run.isCluster(other) {
		return nil
	}
	return p.run.Class(salt.ClusterClass(own, rest))
}

func reportForeignClass(p *FilePass, at source.Span, class string, twin *model.File) {
	own, _ := salt.SplitClusterClass(twin.Name)
	other, _ := salt.SplitClusterClass(class)
	f := p.Report(at, fmt.Sprintf("this gives nodes of %s a class of cluster %s, and leaves out their own", own, other), "")
	f.Subject = class
	suggestClass(f, class, twin.Name)
	if salt.IsVariantOf(own, other) {
		f.Severity = finding.Hint
	}
}
