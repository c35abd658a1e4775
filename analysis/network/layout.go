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

// Evidence says how a node's layout is known.
type Evidence uint8

// The kinds of evidence.
const (
	// NoEvidence leaves the layout a mere assumption, on which nothing may be written.
	NoEvidence Evidence = iota
	// OldFormula is an installed formula that still reads engine, and so neither layout.
	OldFormula
	// ByModel goes by the switches of the node, or of the others that share its Salt master.
	ByModel
	// ByFormula goes by the installed formula, or by what the config says of it.
	ByFormula
)

// A Reading says which layout a node's formula reads.
type Reading struct {
	Layout   schema.Layout
	Evidence Evidence
}

// IsKnown reports whether the layout is more than an assumption.
func (r Reading) IsKnown() bool { return r.Evidence >= ByModel }

// Layouts knows which layout each node of a model is to be written in.
type Layouts struct {
	// Fixed is the layout of every node, when the config or the installed formula says so.
	Fixed schema.Layout
	// OldFormula is the path of the installed formula's state if that still reads engine.
	OldFormula string

	byCluster map[string]schema.Layout
	own       map[*model.Node]schema.Layout
}

// FindLayouts looks at the config, the installed formula and the nodes, in that order.
// It does not look again at the nodes that earlier, which may be nil, knows. The result is of no use once ctx has ended.
func FindLayouts(ctx context.Context, r *model.Resolution, earlier *Layouts) *Layouts {
	earlier = cmp.Or(earlier, new(Layouts))
	l := &Layouts{Fixed: r.Config.Layout, byCluster: map[string]schema.Layout{}, own: make(map[*model.Node]schema.Layout, len(r.All))}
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
		l.own[node] = owns[i]
		if owns[i] == "" || node.Cluster == "" {
			continue
		}
		// A class that no node includes speaks only for a cluster whose machines do not.
		if l.byCluster[node.Cluster] == "" || node.IsMachine() && owns[i] == schema.Enabled {
			l.byCluster[node.Cluster] = owns[i]
		}
	}
	return l
}

// Of returns the layout of a node.
func (l *Layouts) Of(node *model.Node) Reading {
	byModel := cmp.Or(l.own[node], l.byCluster[node.Cluster])
	switch {
	case l.Fixed != "":
		return Reading{l.Fixed, ByFormula}
	case l.OldFormula != "":
		return Reading{cmp.Or(byModel, schema.CNIs), OldFormula}
	case byModel != "":
		return Reading{byModel, ByModel}
	}
	return Reading{schema.CNIs, NoEvidence}
}

// OfMost returns the layout that most of the nodes are known to have.
func (l *Layouts) OfMost(nodes []*model.Node) Reading {
	counts := map[Reading]int{}
	most := l.Of(new(model.Node))
	for _, node := range nodes {
		reading := l.Of(node)
		counts[reading]++
		if reading.Evidence > most.Evidence || reading.Evidence == most.Evidence && counts[reading] > counts[most] {
			most = reading
		}
	}
	return most
}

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
		switch state := m.ReadInput(path); {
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
