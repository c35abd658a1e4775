package ide

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/internal/parallel"
)

// A valueGroup is the nodes on which a target has one value.
type valueGroup struct {
	// value is that of the first node.
	value reclass.Value
	// nodes holds the first few of count.
	nodes []*model.Node
	count int
	// winners holds one node for each place that has the last word.
	winners []*model.Node
	places  []reclass.Place
}

type scalar struct {
	kind reclass.Kind
	text string
}

// A sighting is a target on one node.
type sighting struct {
	scalar
	value reclass.Value
	place reclass.Place
}

var sightingRoom = sync.Pool{New: func() any { return new([]sighting) }}

// onEach looks at the target's nodes side by side, since nearly all of the time goes to waiting for memory.
func (t *target) onEach(seen []sighting) {
	const share = 1024
	parallel.For(context.Background(), (len(seen)+share-1)/share, func(number int) {
		for i := number * share; i < min((number+1)*share, len(seen)); i++ {
			_, value := t.on(t.nodes[i])
			kind, text := value.Scalar()
			seen[i] = sighting{scalar{kind, text}, value, value.Written()}
		}
	})
}

// maxContainerGroups bounds how many different lists or mappings each node is compared with.
const maxContainerGroups = 6

// groupValues returns the target's values, those of most nodes first. ungrouped counts the nodes with yet other
// lists or mappings. Secrets form one group, so that not even their equality shows.
func groupValues(t *target) (groups []*valueGroup, ungrouped int) {
	scalars := map[scalar]*valueGroup{}
	var containers []*valueGroup
	var secrets *valueGroup
	room := sightingRoom.Get().(*[]sighting)
	*room = slices.Grow((*room)[:0], len(t.nodes))[:len(t.nodes)]
	defer sightingRoom.Put(room)
	defer clear(*room)
	t.onEach(*room)
	for i, seen := range *room {
		node, value, key, kind := t.nodes[i], seen.value, seen.scalar, seen.kind
		isContainer := kind == reclass.List || kind == reclass.Map
		group := scalars[key]
		if isContainer {
			if at := slices.IndexFunc(containers, func(g *valueGroup) bool { return reclass.Equal(g.value, value) }); at >= 0 {
				group = containers[at]
			} else if len(containers) == maxContainerGroups {
				ungrouped++
				continue
			}
		}
		if group == nil {
			isSecret := kind != reclass.Null && kind < reclass.Unknown && value.IsSecret()
			group = secrets
			if !isSecret || secrets == nil {
				group = &valueGroup{value: value}
				groups = append(groups, group)
			}
			if isSecret {
				secrets = group
			}
			if !isContainer {
				scalars[key] = group
			} else if !isSecret {
				containers = append(containers, group)
			}
		}
		group.add(node, seen.place)
	}
	slices.SortStableFunc(groups, func(a, b *valueGroup) int {
		// What is known comes before what only a registering machine will tell.
		return cmp.Or(cmp.Compare(rankOf(a), rankOf(b)), b.count-a.count)
	})
	return groups, ungrouped
}

func rankOf(g *valueGroup) int {
	if g.value.Kind() == reclass.Unknown {
		return 1
	}
	return 0
}

// maxWinners bounds the places kept for one value. A value that each node sets for itself has thousands.
const maxWinners = 50

func (g *valueGroup) add(node *model.Node, place reclass.Place) {
	g.count++
	if g.count <= shownNodes+1 {
		g.nodes = append(g.nodes, node)
	}
	if len(g.places) < maxWinners && !slices.Contains(g.places, place) {
		g.places, g.winners = append(g.places, place), append(g.winners, node)
	}
}
