package inventory

import (
	"context"
	"strings"

	"k8s-pillar-ls/analysis/reclass"
)

// A SaltMaster is the node that a cluster's bootstrap scripts would write.
type SaltMaster struct {
	Spec
	// Late is as in Offspring.
	Late *reclass.Entity
}

// DeriveMaster returns the master of a cluster, given the cluster's infra.config class.
func DeriveMaster(ctx context.Context, resolver *reclass.Resolver, cluster string, config *reclass.Entity) SaltMaster {
	options := resolver.Options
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
	draft := resolver.Draft(ctx, &reclass.Node{Name: host + "." + domain, Entity: build()})
	if own := draft.Get(Param, "cluster_domain"); own.Kind() == reclass.String && !Borrows(draft, cluster) {
		domain = own.Text()
	}
	spec := Spec{Name: host + "." + domain, Origin: Master, Place: config.File.Span(0, 0), Build: build}
	return SaltMaster{Spec: spec, Late: clusterParams(draft)}
}

// Borrows reports whether a master goes by the name and domain of another cluster, as a copied one does.
func Borrows(master *reclass.Pillar, cluster string) bool {
	name := master.Get(Param, "cluster_name")
	return name.Kind() == reclass.String && name.Text() != cluster &&
		strings.HasPrefix(master.Get(Param, "cluster_domain").Text(), name.Text()+".")
}
