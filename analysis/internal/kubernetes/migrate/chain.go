package migrate

import (
	"cmp"
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// A chain is a set of classes that override each other, with their nodes. It migrates whole or not at all,
// because a node with half of it migrated would be read rightly by no formula.
type chain struct {
	model  *model.Resolution
	target kubernetes.Layout
	nodes  []*model.Node
	sites  []*site
	// pointers are the references into the network sections. strays are those in classes that no node includes.
	pointers, strays []pointer

	// expandsAliases is set for the second attempt, which writes out what the first edited in place.
	expandsAliases bool
	blocked        bool
	rewrites       []source.Rewrite
	obstacles      []Remark
	notes          []Remark
	outOfReach     []string
	// leftOut holds the files that no machine includes and that could not be migrated.
	leftOut map[*source.File]bool
}

// A pointer is a reference into a network section.
type pointer struct {
	*reclass.Reference
	role  string
	below []string
	nodes []*model.Node
}

// A partition joins nodes, files and clusters into chains.
type partition map[any]any

func (p partition) find(member any) any {
	root := member
	for p[root] != nil {
		root = p[root]
	}
	for member != root {
		member, p[member] = p[member], root
	}
	return root
}

func (p partition) join(a, b any) {
	a, b = p.find(a), p.find(b)
	if a != b {
		p[a] = b
	}
}

type siteKey struct {
	entity *reclass.Entity
	role   string
}

func findChains(r *model.Resolution, layouts *kubernetes.Layouts, request Request) ([]*chain, error) {
	// No formula reads what a Kapitan inventory has under these keys.
	if r.Config.Kind == config.Kapitan {
		return nil, nil
	}
	groups, byKey := partition{}, map[siteKey]*site{}
	var sites []*site
	var outdated []*model.Node
	var wanted []any
	isSpare := spareTest(r)
	for _, node := range r.All {
		isOutdated := false
		for _, seen := range survey(node, isSpare(node)) {
			written := seen.entity.File
			if original := r.Original(written); original != written && seen.entity == r.File(written.Path).Content().Entity {
				seen.entity = r.File(original.Path).Content().Entity
			}
			key := siteKey{seen.entity, seen.role}
			if byKey[key] == nil {
				byKey[key], sites = seen, append(sites, seen)
			} else {
				byKey[key].visits = append(byKey[key].visits, seen.visits...)
			}
			if seen.visits[0].isOutdated(seen.role, cmp.Or(request.To, layouts.Of(node).Layout)) {
				isOutdated = true
				if request.Wants(written.Path) {
					wanted = append(wanted, node)
				}
				groups.join(node, seen.entity.File)
			}
		}
		if isOutdated {
			outdated = append(outdated, node)
			if request.Wants(node.Place.File.Path) || node.Cluster != "" && request.Wants(salt.ClusterFolder(r.Model, node.Cluster)) {
				wanted = append(wanted, node)
			}
			// One Salt master, and so one formula, serves a whole cluster.
			if node.IsMachine() && node.Cluster != "" {
				groups.join(node, node.Cluster)
			}
			// Any two pillars of a tree may meet on a machine.
			if r.Config.Kind == config.Pillars && node.Origin != model.PlainPillar {
				groups.join(node, r.Config)
			}
		}
	}
	pointers := findPointers(r)
	for _, p := range pointers {
		for _, node := range p.nodes {
			if groups[node] != nil {
				groups.join(node, p.Element.File)
			}
		}
	}

	var chains []*chain
	byRoot := map[any]*chain{}
	for _, member := range wanted {
		if root := groups.find(member); byRoot[root] == nil {
			byRoot[root] = &chain{model: r}
			chains = append(chains, byRoot[root])
		}
	}
	for _, node := range outdated {
		if c := byRoot[groups.find(node)]; c != nil {
			c.nodes = append(c.nodes, node)
		}
	}
	gaps := append(r.Gaps(), shadowedEntries(r)...)
	for _, c := range chains {
		if err := c.chooseTarget(layouts, request.To); err != nil {
			return nil, err
		}
		c.blockOnUnreadFiles(gaps)
	}
	for _, s := range sites {
		// A site that is outdated only for the chain's target, not for its nodes' own layout, has joined nothing.
		for _, v := range s.visits {
			if c := byRoot[groups.find(v.node)]; c != nil && v.isOutdated(s.role, c.target) {
				c.sites = append(c.sites, s)
				break
			}
		}
	}
	for _, p := range pointers {
		if c := byRoot[groups.find(p.Element.File)]; c != nil {
			c.pointers = append(c.pointers, p)
		} else if len(chains) > 0 && !slices.ContainsFunc(p.nodes, (*model.Node).IsMachine) {
			chains[0].strays = append(chains[0].strays, p)
		}
	}
	return chains, nil
}

func findPointers(r *model.Resolution) []pointer {
	var pointers []pointer
	for _, file := range r.Files() {
		if file.Content().Entity == nil || r.Original(file.Source()) != file.Source() {
			continue
		}
		for _, reference := range file.Content().Entity.References {
			if role, below, ok := kubernetes.Split(reference.Path); ok && len(below) > 0 {
				pointers = append(pointers, pointer{reference, role, below, includingByAnyName(r, file.Path)})
			}
		}
	}
	return pointers
}

func includingByAnyName(r *model.Resolution, path string) (nodes []*model.Node) {
	for _, namesake := range r.Namesakes(path) {
		nodes = append(nodes, r.Including(namesake)...)
	}
	return nodes
}

// An UndecidedError says that only the user knows which formula is going to read a migration.
type UndecidedError struct{ reason string }

func (e *UndecidedError) Error() string {
	return fmt.Sprintf("%s, and the wrong layout deploys no network. %s is read by %s, and %s by %s",
		e.reason, kubernetes.Enabled, kubernetes.Enabled.Period(), kubernetes.CNIs, kubernetes.CNIs.Period())
}

func (c *chain) chooseTarget(layouts *kubernetes.Layouts, requested kubernetes.Layout) error {
	if requested != "" {
		c.target = requested
		return nil
	}
	if layouts.OldFormula != "" {
		return &UndecidedError{"the installed formula still reads engine, so it does not say which layout its successor will read"}
	}
	witnesses := map[kubernetes.Layout]*model.Node{}
	for _, node := range c.nodes {
		if reading := layouts.Of(node); reading.IsKnown() && witnesses[reading.Layout] == nil {
			witnesses[reading.Layout] = node
			c.target = reading.Layout
		}
	}
	switch enabled, listing := witnesses[kubernetes.Enabled], witnesses[kubernetes.CNIs]; {
	case enabled == nil && listing == nil:
		return &UndecidedError{"nothing says which version of salt-formula-kubernetes will read the result"}
	case enabled != nil && listing != nil:
		c.block(enabled.Place, fmt.Sprintf("%s is in the enabled layout and %s in cnis, but they share classes; choose one layout for both", enabled.ID, listing.ID))
	}
	return nil
}

func (c *chain) block(at source.Span, text string) {
	c.blocked, c.obstacles = true, append(c.obstacles, Remark{at, text})
}
