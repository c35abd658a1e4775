package reclass

import "slices"

// Consults reports whether resolving a reference looks up a path for which matches holds. It errs towards yes.
func (p *Pillar) Consults(reference *Reference, matches func(path []string) bool) bool {
	budget := 200
	return p.leadsTo(reference, matches, &budget)
}

func (p *Pillar) consults(t *term, matches func(path []string) bool, budget *int) bool {
	*budget--
	if *budget < 0 || t.kind == kindTemplate && t.more.query != nil {
		return true
	}
	if origin := p.originOf(t); origin.term != nil && origin.pillar.consults(origin.term, matches, budget) {
		return true
	}
	if t.kind == kindTemplate {
		return slices.ContainsFunc(t.more.parts, func(part part) bool { return part.reference != nil && p.leadsTo(part.reference, matches, budget) })
	}
	return slices.ContainsFunc(t.items, func(item *term) bool { return p.consults(item, matches, budget) })
}

func (p *Pillar) leadsTo(reference *Reference, matches func(path []string) bool, budget *int) bool {
	if reference.Path == nil || matches(reference.Path) {
		return true
	}
	t := p.root
	for _, name := range reference.Path {
		if t.kind != Map {
			return true
		} else if t = t.member(hashName(name)); t == nil {
			return false
		}
	}
	return p.consults(t, matches, budget)
}
