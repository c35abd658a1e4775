package move

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// A Change is a value that follows the cluster's name, spelled for a log.
type Change struct {
	// Path is "" where it is the node's own name that changes.
	Path, Before, After string
	Nodes               []string
}

// A proof compares the nodes before and after a move.
type proof struct {
	*mover
	mutex sync.Mutex
	// changes holds the nodes of each path, old value and new value.
	changes map[[3]string][]string
}

func (m *mover) prove(ctx context.Context) error {
	trial, err := m.Try(ctx, m.plan.Rewrites)
	if err != nil {
		return err
	}
	if err := m.requireStillEncrypted(trial.After); err != nil {
		return err
	}
	trial.Nodes = m.pairAnew(trial.Nodes)
	if err := m.requireMasters(trial.Nodes); err != nil {
		return err
	}
	p := &proof{mover: m, changes: map[[3]string][]string{}}
	if _, err := trial.Prove(ctx, p.allowance); err != nil {
		return err
	}
	for _, pair := range trial.Nodes {
		m.plan.Verified = pair.Either().AppendIDs(m.plan.Verified)
	}
	for _, key := range slices.SortedFunc(maps.Keys(p.changes), func(a, b [3]string) int { return slices.Compare(a[:], b[:]) }) {
		slices.Sort(p.changes[key])
		m.plan.Changes = append(m.plan.Changes, Change{key[0], key[1], key[2], p.changes[key]})
	}
	return nil
}

// requireMasters says why a Salt master without a file would be gone, which is otherwise hard to see.
func (m *mover) requireMasters(pairs []model.NodePair) error {
	for _, pair := range pairs {
		if pair.After != nil || pair.Before.Origin != salt.Master {
			continue
		}
		master := pair.Before
		if name := master.Pillar.Get(salt.ClusterNamePath...).Origin(); name.Text() == m.plan.cluster.old && name.Exists() && master.Cluster != name.Text() {
			return fmt.Errorf("cluster %s goes by the same name, at %s; give it its own first", master.Cluster, m.Config.Place(name.Written().Span()))
		}
		return fmt.Errorf("the Salt master %s has no node file, and is known only by the name of %s; give it a file first", master.ID, m.Config.Relative(master.Place.File.Path))
	}
	return nil
}

// requireStillEncrypted keeps a move from taking a file out of the reach of git-crypt or the like.
func (m *mover) requireStillEncrypted(after *model.Resolution) error {
	wasEncrypted, isEncrypted := m.EncryptedIn(m.ClassFolder()), after.EncryptedIn(m.ClassFolder())
	for _, rewrite := range m.plan.Rewrites {
		file := m.File(rewrite.File.Path)
		if (file != nil && file.IsEncrypted() || wasEncrypted(rewrite.File.Path)) && !isEncrypted(rewrite.Target()) {
			return fmt.Errorf("git keeps %s encrypted, and would commit %s in the clear; add the new path to .gitattributes first",
				m.Config.Relative(rewrite.File.Path), m.Config.Relative(rewrite.Target()))
		}
	}
	return nil
}

// pairAnew matches the nodes by what stays of their names, since a class alone is named after itself, and a machine
// may be after its cluster.
func (m *mover) pairAnew(pairs []model.NodePair) []model.NodePair {
	var paired []model.NodePair
	waiting := map[identity][]int{}
	for _, pair := range pairs {
		if pair.Before == nil {
			continue
		}
		key := m.identify(pair.Before)
		if !key.isMachine {
			key.name = m.renamed(pair.Before.ID)
		}
		waiting[key] = append(waiting[key], len(paired))
		paired = append(paired, model.NodePair{Before: pair.Before})
	}
	for _, pair := range pairs {
		if pair.After == nil {
			continue
		}
		if key := m.identify(pair.After); len(waiting[key]) > 0 {
			paired[waiting[key][0]].After, waiting[key] = pair.After, waiting[key][1:]
		} else {
			paired = append(paired, model.NodePair{After: pair.After})
		}
	}
	return paired
}

type identity struct {
	// cluster tells apart the nodes of one name that two clusters generate.
	name, cluster string
	isMachine     bool
}

func (m *mover) identify(node *model.Node) identity {
	if !node.IsMachine() {
		return identity{name: node.ID}
	}
	key := identity{name: m.plan.cluster.blurred(node.Pillar.Input.Name), isMachine: true}
	if node.Origin != model.FromFile {
		key.cluster = m.plan.cluster.blurred(node.Cluster)
	}
	return key
}

func (p *proof) allowance(pair model.NodePair) model.Allowance {
	if pair.Before == nil || pair.After == nil {
		return model.Allowance{MayComeOrGo: !pair.Either().IsMachine()}
	}
	if pair.Before.Pillar.Input.Name != pair.After.Pillar.Input.Name {
		p.noteChange(pair, "", pair.Before.ID, pair.After.ID)
	}
	return model.Allowance{
		Objection: func() string { return p.objection(pair) },
		MayChange: func(change reclass.Change) bool { return p.mayChange(pair, change) },
	}
}

// objection requires the same classes in the same order, also of the nodes that this one generates.
func (p *proof) objection(pair model.NodePair) string {
	before, after := pair.Before.Pillar, pair.After.Pillar
	if difference := p.mergesOtherwise(before, after); difference != "" && pair.Before.IsMachine() {
		return difference
	}
	namesSameClass := func(a, b reclass.Value) bool {
		old, name := salt.ClassOf(a, pair.Before.Cluster), salt.ClassOf(b, pair.After.Cluster)
		return old == "" || name == "" || p.renamed(old) == name
	}
	if !slices.EqualFunc(salt.StorageClassValues(before), salt.StorageClassValues(after), namesSameClass) {
		return "reclass:storage would give other classes to the nodes that it generates"
	}
	return ""
}

func (p *proof) mergesOtherwise(before, after *reclass.Pillar) string {
	var wanted, merged []string
	for _, include := range before.Merged() {
		wanted = append(wanted, p.renamed(include.Name))
	}
	for _, include := range after.Merged() {
		merged = append(merged, include.Name)
	}
	if slices.Equal(wanted, merged) {
		return ""
	}
	if at := slices.IndexFunc(wanted, func(name string) bool { return !slices.Contains(merged, name) }); at >= 0 {
		return before.Merged()[at].Name + " would no longer be included"
	}
	if at := slices.IndexFunc(merged, func(name string) bool { return !slices.Contains(wanted, name) }); at >= 0 {
		return merged[at] + " would be included, which it is not today"
	}
	return "the classes would be merged in another order"
}

func (p *proof) mayChange(pair model.NodePair, change reclass.Change) bool {
	switch {
	case salt.IsStorageClasses(change.Path) || slices.Equal(change.Path, salt.MasterMappingsPath):
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.plan.changesClassLists = p.plan.changesClassLists || pair.Before.IsMachine()
		return true
	case !pair.Before.IsMachine() && change.Before.Kind() == reclass.Unknown && change.After.Kind() == reclass.Unknown:
		// A class alone has its own name in place of a node's.
		return true
	case !p.plan.cluster.explains(change):
		return false
	}
	const widest = 100
	public := display.Public(nil).WithKeysOf(p.Model)
	p.noteChange(pair, display.Path(p.Model, change.Path), public.Inline(change.Before, widest), public.Inline(change.After, widest))
	return true
}

func (p *proof) noteChange(pair model.NodePair, path, before, after string) {
	if !pair.Before.IsMachine() {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	key := [3]string{path, before, after}
	p.changes[key] = append(p.changes[key], pair.Before.ID)
}
