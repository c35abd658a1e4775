package reclass

import (
	"slices"

	"k8s-pillar-ls/analysis/secret"
	"k8s-pillar-ls/analysis/source"
	"k8s-pillar-ls/analysis/yamldoc"
)

// A Place is where a value is written. Key is nil for a list item; both are nil for an automatic parameter.
type Place struct{ Key, Value *yamldoc.Node }

// KeySpan covers the key, or the value where there is no key.
func (p Place) KeySpan() source.Span { return placeOf(&term{key: p.Key, node: p.Value}) }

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
	return Place{t.key, t.node}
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
	return v.pillar.Node.Entity.origins[t]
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
func (p *Pillar) Follow(reference *Reference) ([]string, Value) {
	e, path := p.reader(), reference.Path
	if path == nil {
		var missing []Problem
		kind, text := e.interpolate(reference.parts, true, &missing)
		if kind != String {
			return nil, p.valueOf(newScalar(kind, text))
		}
		path = p.Options.SplitPath(text)
	}
	target := e.find(p.root, path, reference).term
	if target == nil && p.late != nil {
		target = e.find(p.late.parameters, path, nil).term
	}
	if target == nil {
		return path, Value{}
	}
	return path, Value{pillar: p, term: target, underSecret: slices.ContainsFunc(path, secret.IsKey)}
}

// ShownPath returns the path of a reference for display: a computed one may have a secret in it.
func (p *Pillar) ShownPath(reference *Reference, path []string) []string {
	for _, inner := range reference.Inner() {
		if _, value := p.Follow(inner); value.IsSecret() {
			return []string{p.Options.SpellWritten(reference)}
		}
	}
	return path
}

// IsSecret reports whether the value must be hidden: by its key, by its content, or because it is built from a secret.
// A container is secret when all of it is; its members may still be secret when it is not.
func (v Value) IsSecret() bool {
	if v.term == nil {
		return false
	}
	search := secretSearch{pillar: v.pillar}
	return v.underSecret || secret.IsContent(v.Text()) || search.finds(v.term, false)
}

type secretSearch struct {
	pillar *Pillar
	seen   map[secretQuestion]bool
}

type secretQuestion struct {
	term *term
	// inside asks about members too, because the term is printed into a string.
	inside bool
}

func (s *secretSearch) finds(t *term, inside bool) bool {
	if t.flags&sensitive != 0 || t.kind == String && secret.IsContent(t.text) {
		return true
	}
	if t.kind.isPending() {
		if s.seen[secretQuestion{t, inside}] {
			return false
		} else if s.seen == nil {
			s.seen = map[secretQuestion]bool{}
		}
		s.seen[secretQuestion{t, inside}] = true
	}
	switch {
	case t.kind == kindTemplate && s.inReferences(t.more.parts, len(t.more.parts) > 1):
		return true
	case t.kind == kindStack || t.kind == kindLink:
		layers := []*term{lastWord(t)}
		if s.pillar.force(t).kind.isContainer() {
			layers = t.items
		}
		if slices.ContainsFunc(layers, func(layer *term) bool { return s.finds(layer, false) }) {
			return true
		}
	}
	return inside && slices.ContainsFunc(s.pillar.force(t).items, func(item *term) bool { return s.finds(item, true) })
}

func (s *secretSearch) inReferences(parts []part, printed bool) bool {
	for _, part := range parts {
		if part.reference == nil {
			continue
		}
		_, target := s.pillar.Follow(part.reference)
		if target.underSecret || target.term != nil && s.finds(target.term, printed) {
			return true
		}
	}
	return false
}
