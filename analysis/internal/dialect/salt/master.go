package salt

import (
	"regexp"
	"strings"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
)

var masterClass = regexp.MustCompile(`^cluster/([^/]+)/infra/config(?:/init)?\.ya?ml$`)

// planMasters plans a Salt master for each cluster's infra.config class that no node includes.
func planMasters(c *model.Census) []model.Plan {
	var plans []model.Plan
	isMerged := c.MergedSoFar()
	for _, file := range c.Files() {
		if isMerged(file) || file.Role != model.ClassFile || !strings.HasSuffix(file.Name, ".infra.config") || !masterClass.MatchString(file.Relative) {
			continue
		}
		plans = append(plans, model.Plan{
			Key: model.Key{Origin: Master, File: file.ID},
			Open: func() *model.Node {
				return openMaster(c, masterClass.FindStringSubmatch(file.Relative)[1], file.Content().Entity)
			},
			Holds: func(earlier *model.Node) bool { return derivesAlike(earlier, c.Delta) },
		})
	}
	return plans
}

// openMaster returns the node that a cluster's bootstrap scripts would write.
func openMaster(c *model.Census, cluster string, config *reclass.Entity) *model.Node {
	options := c.Resolver.Options
	const host = "cfg01"
	domain := cluster + ".local"
	build := func() *reclass.Entity {
		b := options.NewBuilder(host+"."+domain, config.File)
		b.AddClass(config.Name, nil)
		for _, setting := range [][]string{
			{Param, "linux_system_codename", "xenial"},
			{Param, "reclass_data_revision", "master"},
			{"linux", "system", "name", host},
			{"linux", "system", "domain", domain},
		} {
			b.SetText(setting[:len(setting)-1], reclass.String, setting[len(setting)-1], reclass.Value{})
		}
		return b.Entity()
	}

	// The name depends on parameters, so a first draft goes by a guess.
	draft := c.Resolver.Draft(c.Context, &reclass.Input{Name: host + "." + domain, Entity: build()})
	if own := draft.Get(domainPath...); own.Kind() == reclass.String && !borrows(draft, cluster) {
		domain = own.Text()
	}
	name := host + "." + domain
	input := &reclass.Input{Name: name, PathName: name, Entity: build(), Late: clusterParams(draft)}
	node := model.NewNode(name, config.File.Span(0, 0), func() *reclass.Input { return input })
	node.Cluster = cluster
	return node
}

// borrows reports whether a master goes by the name and domain of another cluster, as a copied one does.
func borrows(master *reclass.Pillar, cluster string) bool {
	name := master.Get(clusterPath...)
	return name.Kind() == reclass.String && name.Text() != cluster &&
		strings.HasPrefix(master.Get(domainPath...).Text(), name.Text()+".")
}
