package jinja

import (
	"maps"
	"slices"
)

// Most included templates use no variable of the one that includes them. The host may render such a template alone,
// and keep the result for other renders.

// includeAlone reports whether it could take an included template's output from the host.
func (r *Render) includeAlone(template *Template, s *scope) bool {
	if r.renderAlone == nil || r.out.isDiscarded {
		return false
	}
	alone := r.renderAlone(template)
	if alone == nil || slices.ContainsFunc(alone.freeNames, func(name string) bool { return !r.isFree(name, s) }) {
		return false
	}
	r.Spend(alone.steps)
	r.isSecret = r.isSecret || alone.IsSecret
	for _, fault := range alone.Faults {
		r.Blame(fault)
	}
	if alone.Err != nil {
		panic(alone.Err)
	}
	if r.origins == nil && alone.Origins != nil {
		r.origins = map[Shape]*Path{}
	}
	maps.Copy(r.origins, alone.Origins)
	r.writeMarked(alone.Text, alone.Marks)
	return true
}

// isFree reports whether a name is not set, or only among the globals. The render then depends on that.
func (r *Render) isFree(name string, s *scope) bool {
	if _, isSet := s.lookUp(name); isSet {
		return false
	}
	r.noteFree(name)
	return true
}

func (r *Render) noteFree(name string) {
	if !slices.Contains(r.freeNames, name) {
		r.freeNames = append(r.freeNames, name)
	}
}
