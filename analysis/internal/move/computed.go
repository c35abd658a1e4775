package move

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/internal/words"
)

// A pattern is a computed class name, cut at dots: cluster., ${_param:cluster_name} and .infra.config.
type pattern struct {
	start, middle, end string
	// isByCluster is set if the middle is just the name of the cluster.
	isByCluster bool
}

func patternOf(name string, options *reclass.Options) (p pattern, isComputed bool) {
	if !strings.Contains(name, options.ReferenceOpen) && !strings.Contains(name, "<<") {
		return p, false
	}
	computed := regexp.MustCompile(`[^.]*(?:` + regexp.QuoteMeta(options.ReferenceOpen) + `|<<).*(?:` + regexp.QuoteMeta(options.ReferenceClose) + `|>>)[^.]*`)
	at := computed.FindStringIndex(name)
	if at == nil {
		return p, false
	}
	p = pattern{start: name[:at[0]], middle: name[at[0]:at[1]], end: name[at[1]:]}
	p.isByCluster = p.middle == salt.ClusterFact || p.middle == options.SpellReference(salt.ClusterNamePath)
	return p, true
}

func (p pattern) String() string { return p.with(p.middle) }

func (p pattern) with(middle string) string { return p.start + middle + p.end }

// middleOf returns what the middle must come to for the pattern to name a class.
func (p pattern) middleOf(class string) (middle string, fits bool) {
	rest, starts := strings.CutPrefix(class, p.start)
	middle, ends := strings.CutSuffix(rest, p.end)
	return middle, starts && ends && (!p.isByCluster || !strings.Contains(middle, "."))
}

// A need is a class that a pattern must name after the move, where its middle comes to the given text.
type need struct{ middle, class string }

// followPattern returns the name that is true for every node that uses a computed include.
func (m *mover) followPattern(in include, p pattern) (string, error) {
	uses, err := m.knownUses(in, p)
	if err != nil {
		return "", err
	}
	var needs []need
	for _, u := range uses {
		middle, _ := p.middleOf(u.class)
		if p.isByCluster && middle == m.plan.cluster.old {
			middle = m.plan.cluster.name
		}
		if n := (need{middle, m.renamed(u.class)}); !slices.Contains(needs, n) {
			needs = append(needs, n)
		}
	}
	for _, candidate := range candidatesFor(p, needs) {
		if !slices.ContainsFunc(needs, func(n need) bool { return candidate.with(n.middle) != n.class }) {
			return candidate.String(), nil
		}
	}
	// In a cluster's own file, the cluster's name only ever comes to one thing.
	if len(needs) == 1 && p.isByCluster && salt.ClusterOfFile(in.file) != "" {
		return needs[0].class, nil
	}
	return "", m.cannotFollow(in, p, uses)
}

// candidatesFor returns the pattern itself, and then each with the same middle that meets the first need.
func candidatesFor(p pattern, needs []need) []pattern {
	candidates := []pattern{p}
	if len(needs) == 0 {
		return candidates
	}
	class, middle := needs[0].class, needs[0].middle
	for at := range len(class) {
		if strings.HasPrefix(("." + class + ".")[at:], "."+middle+".") {
			p.start, p.end = class[:at], class[at+len(middle):]
			candidates = append(candidates, p)
		}
	}
	return candidates
}

// knownUses fails if a machine may name a moved class through the include, and nothing says whether it does.
func (m *mover) knownUses(in include, p pattern) ([]use, error) {
	var known []use
	mayName := slices.IndexFunc(m.plan.Classes, func(class Class) bool {
		_, fits := p.middleOf(class.Old)
		return fits && class.Old != class.New
	})
	for _, u := range in.uses {
		if u.class == "" && p.isByCluster && u.node.Cluster != "" {
			u.class = p.with(u.node.Cluster)
		}
		if u.class != "" {
			known = append(known, u)
		} else if u.node.IsMachine() && mayName >= 0 {
			return nil, fmt.Errorf("the name that %s computes is not known on %s, and could be %s", m.Config.Place(in.Span()), u.node.ID, m.plan.Classes[mayName].Old)
		}
	}
	switch cluster := salt.ClusterOfFile(in.file); {
	case len(known) > 0:
	case p.isByCluster && cluster != "":
		known = []use{{p.with(cluster), &model.Node{ID: in.file.Name, Cluster: cluster}}}
	case mayName >= 0 && (!p.isByCluster || m.plan.cluster.old == ""):
		m.note(in.Span(), "this computed name could be %s, but no node works it out, so it is left as it is", m.plan.Classes[mayName].Old)
	}
	return known, nil
}

func (m *mover) cannotFollow(in include, p pattern, uses []use) error {
	moved := uses[max(slices.IndexFunc(uses, m.movesClassOf), 0)]
	var others []string
	for _, u := range uses {
		if !m.movesClassOf(u) && u.class != moved.class && m.Class(u.class) != nil {
			others = append(others, u.class)
		}
	}
	slices.Sort(others)
	others = slices.Compact(others)
	place := m.Config.Place(in.Span())
	if len(others) == 0 {
		return fmt.Errorf("%s computes the name %s as %s, and cannot be made to name %s; write the name out there first",
			place, moved.class, p, cmp.Or(m.renamed(moved.class), "a file that is no class"))
	}
	remedy := "write the names out first"
	middle, _ := p.middleOf(moved.class)
	if candidates := candidatesFor(p, []need{{middle, m.renamed(moved.class)}}); len(candidates) > 1 && m.movesClassOf(moved) {
		remedy = fmt.Sprintf("move them all at once, with k8s-pillar-ls move '%s' '%s'", p.with(anyPart), candidates[1].with(anyPart))
	}
	return fmt.Errorf("%s names it as %s, and that line must also go on naming %s; %s", place, p, words.List(others, 2), remedy)
}
