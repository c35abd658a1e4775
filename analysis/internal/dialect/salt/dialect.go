// Package salt holds the conventions of a reclass model that Salt deploys: clusters, formulas and their service
// classes, and the nodes that a Salt master generates.
package salt

import (
	"cmp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/schema"
)

// Param is the key under which the models keep their parameters.
const Param = "_param"

// Dialect implements model.Dialect.
type Dialect struct {
	// ReadPillar reads a loose file that is no class.
	ReadPillar func(model.Text) model.Reading
}

// Schemas implements model.Dialect.
func (Dialect) Schemas() *schema.Set { return schema.Builtin() }

// Read implements model.Dialect. A loose file is a class without its model, or a plain pillar.
func (d Dialect) Read(text model.Text) model.Reading {
	if text.Role != model.LooseFile {
		return text.AsClass()
	}
	if !config.IsPillarName(text.File.Path) {
		if class := text.AsClass(); class.Doc.Root.Get("parameters", "kubernetes") != nil {
			return class
		}
	}
	return d.ReadPillar(text)
}

// FindMachines implements model.Dialect: node files, then the Salt masters that have none, then what they generate.
func (Dialect) FindMachines(c *model.Census) {
	c.Admit(c.PlanNodeFiles())
	c.Admit(planMasters(c))
	c.ApplySettings()
	c.Admit(planOffspring(c))
}

// Describe implements model.Dialect.
func (Dialect) Describe(c *model.Census, node, earlier *model.Node) {
	if earlier == nil || c.Delta.Paths.Overlaps(clusterPath) {
		node.Cluster = clusterOf(c.Model, node)
	}
	if node.Origin != model.FromFile && node.Origin != Master {
		return
	}
	if earlier == nil || !derivesAlike(earlier, c.Delta) {
		node.Offspring = derive(node.Pillar, node.Cluster)
	}
	node.Settings, node.SettingsFault = settingsOf(c.Model, node.Pillar)
}

// StandsAlone implements model.Dialect. A master's options may mend a node, or give it further classes.
func (Dialect) StandsAlone(m *model.Model, node *model.Node) bool {
	return node.Pillar.Failure() == nil && !m.Mentions("class_mappings")
}

// settingsOf returns the options that a Salt master adds for reclass, if any.
func settingsOf(m *model.Model, pillar *reclass.Pillar) (*reclass.Options, *finding.Finding) {
	master := pillar.Get("salt", "master")
	settings := master.Get("pillar", "reclass")
	if enabled := master.Get("enabled"); settings.Kind() != reclass.Map || enabled.Kind().IsScalar() && !enabled.IsTrue() {
		return nil, nil
	}
	options, err := m.Config.Reclass.Loosened(settings)
	if err != nil {
		return nil, finding.New(string(reclass.InvalidClass), settings.Written().KeySpan(), "reclass cannot use the Salt master's options: "+err.Error(), "")
	}
	return options, nil
}

// ClusterFolder returns where the classes of a cluster are, if it has any.
func ClusterFolder(m *model.Model, cluster string) string { return m.ClassFolder("cluster", cluster) }

// clusterOf goes by the node's master, its last class in a cluster's folder, its cluster_name, or a cluster that is one class.
func clusterOf(m *model.Model, node *model.Node) string {
	switch {
	case node.Origin == Master:
		return node.Cluster
	case node.Master != nil && node.Master.Cluster != "":
		return node.Master.Cluster
	}
	ids := node.Pillar.Numbers()
	if node.Origin == model.Alone {
		ids = append(slices.Clip(ids), m.File(node.Place.File.Path).ID)
	}
	singleFile := ""
	for _, id := range slices.Backward(ids) {
		file := m.FileWithID(id)
		rest, inClusters := strings.CutPrefix(file.Relative, "cluster/")
		if folder, _, inFolder := strings.Cut(rest, "/"); inClusters && inFolder {
			return folder
		}
		if inClusters && file.Name != overridesClass {
			singleFile = cmp.Or(singleFile, strings.TrimPrefix(file.Name, "cluster."))
		}
	}
	if name := node.Pillar.Get(clusterPath...); name.Kind() == reclass.String {
		return cmp.Or(name.Text(), singleFile)
	}
	return singleFile
}
