package jinja

import "k8s-pillar-ls/analysis/internal/source"

// This file keeps the values of variables, for a host that wants to know where a text has come from.

// A Variable is a value that a name has had, with the tag that gave it.
type Variable struct {
	Name  string
	Value Value
	Tag   *source.Span
}

func (r *Render) trace(name string, value Value) {
	if r.tracesAll {
		r.variables = append(r.variables, Variable{name, value, r.at})
	}
}

// settleVariables reads what is still unread of the traced variables, since that work may pass a limit.
func (r *Render) settleVariables() {
	seen := map[any]bool{}
	for _, variable := range r.variables {
		r.settle(variable.Value, seen)
	}
}

func (r *Render) settle(v Value, seen map[any]bool) {
	if v.kind != Map && !v.IsSequence() || seen[v.ref] {
		return
	}
	seen[v.ref] = true
	r.enter()
	r.Spend(1)
	for _, item := range v.Items() {
		r.settle(item, seen)
	}
	if v.kind == Map {
		for _, entry := range v.Dict().Entries() {
			r.settle(entry.Value, seen)
		}
	}
	r.leave()
}
