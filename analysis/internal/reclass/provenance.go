package reclass

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A Place is where a value is written. Key is nil for a list item; both are nil for an automatic parameter.
type Place struct{ Key, Value *yamldoc.Element }

// KeySpan covers the key, or the value where there is no key.
func (p Place) KeySpan() source.Span { return placeOf(&term{key: p.Key, element: p.Value}) }

// Span covers a scalar's text, and the key of anything else.
func (p Place) Span() source.Span {
	if p.Value != nil && p.Value.IsScalar() && p.Value.Span().Start < p.Value.Span().End {
		return p.Value.Span()
	}
	return p.KeySpan()
}

// lastWord returns the layer that decides a term: the first constant one, or else the last.
func lastWord(t *term) *term {
	for t.kind == kindStack || t.kind == kindLink {
		locked := slices.IndexFunc(t.items, func(layer *term) bool { return layer.flags&markConstant != 0 })
		if locked < 0 {
			locked = len(t.items) - 1
		}
		t = t.items[locked]
	}
	return t
}

// Written returns the place that has the last word on the value. It may hold a reference.
func (v Value) Written() Place {
	if v.term == nil {
		return Place{}
	}
	t := lastWord(v.term)
	return Place{t.key, t.element}
}

// Source returns the value that this one is a plain copy of: the target of a value that is one reference, or the
// value on the Salt master from which a generated node got it. It is Absent when the value is its own source.
func (v Value) Source() Value {
	if v.term == nil {
		return Value{}
	}
	t := lastWord(v.term)
	if t.kind == kindTemplate && len(t.more.parts) == 1 && t.more.query == nil {
		_, target := v.pillar.Follow(t.more.parts[0].reference)
		return target
	}
	return v.pillar.originOf(t)
}

// Origin follows Source to its end: the value whose line states what this one is.
func (v Value) Origin() Value {
	for range MaxReferenceDepth {
		next := v.Source()
		if next.Written().Value == nil {
			break
		}
		v = next
	}
	return v
}

// References returns the outermost references in the text that has the last word on the value.
func (v Value) References() []*Reference {
	if v.term == nil || lastWord(v.term).kind != kindTemplate {
		return nil
	}
	return referencesOf(lastWord(v.term).more.parts)
}

// Follow returns the path that a reference has on this node, and the value there.
// The path is nil when an inner reference does not resolve.
func (p *Pillar) Follow(reference *Reference) (path []string, target Value) {
	p.read(func(e *evaluator) {
		fallback := reference.fallback
		path = reference.Path
		if path == nil {
			var missing []Problem
			kind, text := e.interpolate(reference.parts, true, &missing)
			if kind != String {
				target = p.valueOf(newScalar(kind, text))
				return
			}
			path, fallback = p.Options.splitDefault(text, reference)
		}
		found := e.find(p.root, path, reference)
		t := found.term
		if found.lacksKey {
			t = fallback
		}
		if t == nil && p.late != nil {
			t = e.find(p.late.parameters, path, nil).term
		}
		if t != nil {
			target = Value{pillar: p, term: t, underSecret: reference.namesSecret(path)}
		}
	})
	return path, target
}

func (r *Reference) namesSecret(path []string) bool {
	return r.isSecret || secret.IsPath(path)
}

// ShownPath returns the path of a reference for display: it may be computed from a secret, or be a piece of one.
func (p *Pillar) ShownPath(reference *Reference, path []string) []string {
	if reference.mayBeText && !p.Get(path...).Exists() {
		return []string{secret.Mask}
	}
	for _, inner := range reference.Inner() {
		if _, value := p.Follow(inner); value.IsSecret() {
			return []string{p.Options.SpellWritten(reference)}
		}
	}
	return path
}
