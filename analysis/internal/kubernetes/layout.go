package kubernetes

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/model"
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
	Layout   Layout
	Evidence Evidence
}

// IsKnown reports whether the layout is more than an assumption.
func (r Reading) IsKnown() bool { return r.Evidence >= ByModel }

// Layouts knows which layout each node of a model is to be written in.
type Layouts struct {
	// Fixed is the layout of every node, when the config or the installed formula says so.
	Fixed Layout
	// OldFormula is the path of the installed formula's state if that still reads engine.
	OldFormula string

	// ByCluster holds what LayoutOfCluster has found.
	ByCluster map[string]Layout
}

// DeclaredLayouts looks at the config, and then at the installed formula.
func DeclaredLayouts(m *model.Model) *Layouts {
	l := &Layouts{Fixed: Layout(m.Config.Layout), ByCluster: map[string]Layout{}}
	if l.Fixed == "" {
		l.Fixed, l.OldFormula = installedLayout(m)
	}
	return l
}

// LayoutOfCluster returns the layout that the switches of a cluster's nodes are in, or "". The machines come first.
func LayoutOfCluster(nodes []*model.Node) (layout Layout) {
	for _, node := range nodes {
		// A class that no node includes speaks only for a cluster whose machines do not.
		if own := ownLayout(node); layout == "" || node.IsMachine() && own == Enabled {
			layout = own
		}
	}
	return layout
}

// Of returns the layout of a node.
func (l *Layouts) Of(node *model.Node) Reading {
	return l.reading(cmp.Or(ownLayout(node), l.ByCluster[node.Cluster]))
}

// ForCluster returns the layout of a node that has no switch of its own.
func (l *Layouts) ForCluster(cluster string) Reading { return l.reading(l.ByCluster[cluster]) }

func (l *Layouts) reading(byModel Layout) Reading {
	switch {
	case l.Fixed != "":
		return Reading{l.Fixed, ByFormula}
	case l.OldFormula != "":
		return Reading{cmp.Or(byModel, CNIs), OldFormula}
	case byModel != "":
		return Reading{byModel, ByModel}
	}
	return Reading{CNIs, NoEvidence}
}

// OfMost returns the layout that most of the nodes are known to have.
func (l *Layouts) OfMost(nodes []*model.Node) Reading {
	counts := map[Reading]int{}
	most := l.reading("")
	for _, node := range nodes {
		reading := l.Of(node)
		counts[reading]++
		if reading.Evidence > most.Evidence || reading.Evidence == most.Evidence && counts[reading] > counts[most] {
			most = reading
		}
	}
	return most
}

func ownLayout(node *model.Node) (layout Layout) {
	for _, role := range Roles {
		section := node.Pillar.Get(Formula, role, Key)
		if !section.Exists() {
			continue
		}
		switch switches := ReadSwitches(section); {
		case switches.List.Exists():
			return CNIs
		case len(switches.Flags) > 0:
			layout = Enabled
		}
	}
	return layout
}

var comment = regexp.MustCompile(`(?s:\{#.*?#\})|(?m:^[ \t]*#[^{\n]*$)`)

// installedLayout reads the pool state of the formula that the kubernetes service classes belong to.
func installedLayout(m *model.Model) (layout Layout, oldFormula string) {
	folder := salt.Formulas(m)[Formula]
	classes, err := m.FS.RealPath(folder)
	if err != nil || folder == "" {
		return "", ""
	}
	// A checkout has metadata/service beside kubernetes; a package has reclass/service/kubernetes beside env.
	for _, states := range []string{"../..", "../../../env"} {
		path := filepath.Join(classes, filepath.FromSlash(states), Formula, Pool, "init.sls")
		text, _ := m.ReadInput(path)
		switch state := comment.ReplaceAllString(text, ""); {
		case strings.Contains(state, "network.cnis"):
			return CNIs, ""
		case strings.Contains(state, "network.engine"):
			return "", path
		case strings.Contains(state, "network") && strings.Contains(state, EnabledKey):
			return Enabled, ""
		}
	}
	return "", ""
}
