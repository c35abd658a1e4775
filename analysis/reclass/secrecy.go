package reclass

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/secret"
	"k8s-pillar-ls/analysis/yamldoc"
)

// IsSecret reports whether the value must be hidden: by its key, by its content, or because it is built from a secret.
// A container is secret when all of it is; its members may still be secret when it is not.
func (v Value) IsSecret() bool {
	if v.term == nil {
		return false
	}
	search := secretSearch{pillar: v.pillar}
	return v.underSecret || secret.IsContent(v.Text()) || search.finds(v.term, false)
}

// Feeding returns the value as a source of another, which makes it secret if that one's key says so.
func (v Value) Feeding(whole Value) Value {
	v.underSecret = v.underSecret || whole.IsSecretByKey()
	return v
}

// IsSecretByKey reports whether the value stands under a secret's key, or is on its way there.
func (v Value) IsSecretByKey() bool {
	return v.term != nil && (v.underSecret || lastWord(v.term).flags&sensitive != 0)
}

// IsSecret reports whether what the reference leads to is hidden on every node.
func (r *Reference) IsSecret() bool { return r.isSecret }

// MayBeText reports whether the reference's name may be a piece of a secret, and so must not be shown.
func (r *Reference) MayBeText() bool { return r.mayBeText }

func (t *term) markSecretReferences() {
	isUnderSecret := t.flags&sensitive != 0
	// The words of a script are shell variables.
	isOneLineOfText := len(t.more.parts) > 1 && !strings.Contains(t.text, "\n")
	for _, part := range t.more.parts {
		if reference := part.reference; reference != nil {
			reference.isSecret = reference.isSecret || isUnderSecret
			// Neither ${_param:… nor a long path comes about by chance.
			isMeant := reference.Path == nil || len(reference.Path) > 2 || len(reference.Path) == 2 && strings.HasPrefix(reference.Path[0], "_")
			reference.mayBeText = isOneLineOfText && !isMeant && (isUnderSecret || secret.IsContent(t.text))
		}
	}
}

// IsSecretEntry reports whether a key of a mapping holds a secret, by its own name or, as in a container's
// environment, by the name beside it.
func IsSecretEntry(mapping, key *yamldoc.Node) bool {
	if secret.IsKey(key.Text) {
		return true
	}
	return key.Text == "value" && mapping.Get("name") != nil && secret.IsKey(mapping.Get("name").Text)
}

type secretSearch struct {
	pillar *Pillar
	// seen is only filled once the search is long enough for a cycle or a repeat to matter.
	seen  map[secretQuestion]bool
	steps int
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
	if s.steps++; t.kind.isPending() && s.steps > 16 {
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
		if target.underSecret || target.term != nil && s.finds(target.term, printed) || s.inReferences(part.reference.parts, false) {
			return true
		}
	}
	return false
}
