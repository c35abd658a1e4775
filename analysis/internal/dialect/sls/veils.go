package sls

import (
	"cmp"
	"slices"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// noteUnknowns finds the values that the machine decides on, and those that are printed from a secret.
func (r *rendering) noteUnknowns(flat *output, secrets printedSecrets) {
	root := r.doc.Root
	if root == nil {
		return
	}
	secrets.addFrom(flat, root)
	root.Walk(func(steps []yamldoc.Step) {
		last := steps[len(steps)-1]
		value, start := last.Value, cmp.Or(last.Key, last.Value).Span().Start
		end := value.Span().End
		// A mapping or list is there if its key is, whatever it holds.
		if !value.IsScalar() {
			end = start + 1
		}
		if len(steps) > 1 && (r.doubtful[steps[len(steps)-2].Value] || flat.hasDoubtBetween(start, end)) {
			r.doubtful[value], r.doubtful[last.Key] = true, last.Key != nil
		}
		if value.IsScalar() && secrets.areIn(flat, value) {
			r.veils[value] = reclass.Veil{IsSecret: true}
		}
	})
	r.doc.Repeats = slices.DeleteFunc(r.doc.Repeats, func(repeat yamldoc.Repeat) bool {
		mayBeOne := r.isUnsure(repeat.Lost.Key) || r.isUnsure(repeat.Kept.Key)
		if mayBeOne {
			r.veil(repeat.Kept.Value, reclass.ByMachine)
		}
		// Which of two lists of includes or targets counts is not known either.
		r.isPartial = r.isPartial || mayBeOne && (repeat.Kept.Key.Text == IncludeKey || r.isTop)
		return mayBeOne
	})
	if root.Kind != yamldoc.Map && r.isUnsure(root) {
		r.doc.Root, r.isPartial = nil, true
		return
	}
	for key, value := range root.Pairs() {
		r.isPartial = r.isPartial || jinja.HasPlaceholder(key.Text) && !r.isTop
		r.veilBelow(value)
	}
}

// veilBelow keeps the shape of a mapping whose keys are known, so that it still merges with others.
func (r *rendering) veilBelow(written *yamldoc.Element) {
	n := written.Target()
	switch {
	case n.IsScalar() && r.doubtful[written]:
		r.veil(written, reclass.ByMachine)
	case n.IsScalar() && jinja.HasPlaceholder(n.Text):
		r.veil(written, n.Text)
	case written.Kind == yamldoc.Alias:
		if r.doubtful[written] {
			r.veil(written, reclass.ByMachine)
		}
		return
	case n.Kind == yamldoc.List && (r.doubtful[n] || slices.ContainsFunc(slices.Collect(n.Items()), func(item *yamldoc.Element) bool { return r.doubtful[item] })):
		r.veil(n, reclass.ByMachine)
	}
	for item := range n.Items() {
		r.veilBelow(item)
	}
	for key, value := range written.Written() {
		if jinja.HasPlaceholder(key.Text) || key.Kind == yamldoc.Merge && r.doubtful[key] {
			r.veil(n, reclass.ByMachine)
		}
		r.veilBelow(value)
	}
}

func (r *rendering) veil(n *yamldoc.Element, placeholder string) {
	if !r.veils[n].IsUnknown {
		r.veils[n] = reclass.Veil{IsUnknown: true, IsSecret: r.veils[n].IsSecret, Placeholder: placeholder}
	}
}
