package move

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A clusterMove is the new name that a whole cluster gets. It is zero for any other move.
type clusterMove struct {
	old, name string
	// blur gives the old and the new name one spelling.
	blur *strings.Replacer
	// settings holds the places at which cluster_name follows.
	settings []source.Span
}

// carryClusterName makes cluster_name follow its folder, since computed includes find the folder by it.
func (m *mover) carryClusterName() {
	old, _ := salt.SplitClusterClass(m.plan.Classes[0].Old)
	name, _ := salt.SplitClusterClass(m.plan.Classes[0].New)
	if old == "" || name == "" || !m.movesOnlyCluster(old, name) {
		return
	}
	// One name may be a part of the other.
	longer, shorter := old, name
	if len(longer) < len(shorter) {
		longer, shorter = shorter, longer
	}
	cluster := clusterMove{old: old, name: name, blur: strings.NewReplacer(longer, "\x00", shorter, "\x00")}
	for _, setting := range m.clusterNameSettings() {
		if setting != nil && setting.IsScalar() && setting.Text == old && !slices.Contains(cluster.settings, setting.Span()) {
			cluster.settings = append(cluster.settings, setting.Span())
			m.edits = append(m.edits, source.Edit{Span: setting.TextSpan(0, len(old)), NewText: name})
		}
	}
	for _, file := range m.Files() {
		for _, condition := range salt.ClusterConditions(file.Content(), old) {
			m.edits = append(m.edits, source.Edit{Span: condition, NewText: name})
		}
	}
	slices.SortFunc(cluster.settings, source.Span.Compare)
	m.plan.cluster = cluster
}

// movesOnlyCluster reports whether the move gives all of one cluster a name that is free, and does nothing else.
func (m *mover) movesOnlyCluster(old, name string) bool {
	for class := range m.ClassNames() {
		wanted := class
		switch cluster, rest := salt.SplitClusterClass(class); cluster {
		case name:
			return false
		case old:
			wanted = salt.ClusterClass(name, rest)
		}
		if m.renamed(class) != wanted {
			return false
		}
	}
	return true
}

// clusterNameSettings returns what each file writes for cluster_name, and the literal behind that of each node.
func (m *mover) clusterNameSettings() (settings []*yamldoc.Element) {
	for _, file := range m.Files() {
		if entity := file.Content().Entity; entity != nil {
			settings = append(settings, entity.Sets(salt.ClusterNamePath...).Value)
		}
	}
	for _, node := range m.Machines {
		settings = append(settings, node.Pillar.Get(salt.ClusterNamePath...).Origin().Written().Value)
	}
	return settings
}

// blurred returns a text in which it does not show whether the cluster has its old name or its new one.
func (c clusterMove) blurred(text string) string {
	if c.blur == nil {
		return text
	}
	return c.blur.Replace(text)
}

// explains reports whether two values differ only by the cluster's name.
func (c clusterMove) explains(change reclass.Change) bool {
	return c.blur != nil && change.Before.Kind() == change.After.Kind() && c.blurred(change.Before.String()) == c.blurred(change.After.String())
}
