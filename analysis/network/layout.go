package network

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/parallel"
	"k8s-pillar-ls/schema"
)

// Layouts knows which layout each node of a model is to be written in.
type Layouts struct {
	// Fixed is the layout of every node, when the config or the installed formula says so.
	Fixed schema.Layout
	// OldFormula is the path of the installed formula's state if that still reads engine, and so neither layout.
	OldFormula string

	enabledClusters map[string]bool
	own             map[*model.Node]schema.Layout
}

// FindLayouts looks at the config, the installed formula and the nodes, in that order.
// It does not look again at the nodes that earlier, which may be nil, knows. The result is of no use once ctx has ended.
func FindLayouts(ctx context.Context, r *model.Resolution, earlier *Layouts) *Layouts {
	earlier = cmp.Or(earlier, new(Layouts))
	l := &Layouts{Fixed: r.Config.Layout, enabledClusters: map[string]bool{}, own: make(map[*model.Node]schema.Layout, len(r.All))}
	if l.Fixed == "" {
		l.Fixed, l.OldFormula = installedLayout(r.Model)
	}
	owns := parallel.Map(ctx, r.All, func(node *model.Node) schema.Layout {
		if own, known := earlier.own[node]; known {
			return own
		}
		return ownLayout(node)
	})
	for i, node := range r.All {
		own := owns[i]
		if l.own[node] = own; own == "" || node.Cluster == "" {
			continue
		}
		// A class that no node includes speaks only for a cluster whose machines do not.
		if _, decided := l.enabledClusters[node.Cluster]; node.IsMachine() || !decided {
			l.enabledClusters[node.Cluster] = l.enabledClusters[node.Cluster] || own == schema.Enabled
		}
	}
	return l
}

// Of returns the layout of a node.
func (l *Layouts) Of(node *model.Node) schema.Layout {
	if l.Fixed != "" {
		return l.Fixed
	}
	byCluster := schema.CNIs
	if l.enabledClusters[node.Cluster] {
		byCluster = schema.Enabled
	}
	return cmp.Or(l.own[node], byCluster)
}

// OfMost returns the layout that most of the nodes have.
func (l *Layouts) OfMost(nodes []*model.Node) schema.Layout {
	balance := 0
	for _, node := range nodes {
		if l.Of(node) == schema.Enabled {
			balance += 2
		}
	}
	if balance > len(nodes) {
		return schema.Enabled
	}
	return cmp.Or(l.Fixed, schema.CNIs)
}

// Own returns the layout that a node's own switches are in, or "" if it has neither kind.
func (l *Layouts) Own(node *model.Node) schema.Layout { return l.own[node] }

func ownLayout(node *model.Node) (layout schema.Layout) {
	for _, role := range Roles {
		section := node.Pillar.Get(Formula, role, Key)
		if !section.Exists() {
			continue
		}
		switch switches := ReadSwitches(section); {
		case switches.List.Exists():
			return schema.CNIs
		case len(switches.Flags) > 0:
			layout = schema.Enabled
		}
	}
	return layout
}

// installedLayout reads the pool state of the formula that the kubernetes service classes belong to.
func installedLayout(m *model.Model) (layout schema.Layout, oldFormula string) {
	classes, err := m.FS.RealPath(m.FormulaFolder(Formula))
	if err != nil || m.FormulaFolder(Formula) == "" {
		return "", ""
	}
	// A checkout has metadata/service beside kubernetes; a package has reclass/service/kubernetes beside env.
	for _, states := range []string{"../..", "../../../env"} {
		path := filepath.Join(classes, filepath.FromSlash(states), Formula, Pool, "init.sls")
		switch state, _ := m.FS.ReadFile(path); {
		case strings.Contains(state, "network.cnis"):
			return schema.CNIs, ""
		case strings.Contains(state, "network.engine"):
			return "", path
		case strings.Contains(state, "network") && strings.Contains(state, schema.EnabledKey):
			return schema.Enabled, ""
		}
	}
	return "", ""
}
