package reclass

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A printer spells a container as Python does or, for reclass-rs, as JSON.
type printer struct {
	*evaluator
	// reference is the one that puts the container into a string, if any.
	reference *Reference
	text      []byte
	// kind is String unless something printed is unsure.
	kind Kind
}

func (p *printer) print(t *term, depth int) {
	if p.reference != nil && t.kind.isPending() {
		p.noteOrder()
	}
	if p.reference != nil && p.ordered && p.isPending(t) && !p.mayForce(p.reference) {
		p.kind = max(p.kind, Unknown)
		return
	}
	value := p.force(t)
	switch {
	case p.kind == Failed:
		return
	case depth > maxRevealDepth:
		p.reportEndless(t)
		p.kind = Failed
		return
	case len(p.text) > MaxExpansion*bytesPerUnit:
		p.exceed(t, expansionMessage)
		p.kind = Failed
		return
	case value.kind.IsUnsure():
		p.kind, p.text = max(p.kind, value.kind), append(p.text, value.text...)
		return
	case value.kind.IsScalar():
		p.scalar(value.kind, value.text)
		return
	}

	brackets := "[]"
	if value.kind == Map {
		brackets = "{}"
	}
	items, comma, colon := value.items, ", ", ": "
	if p.Options.Engine == Rust {
		comma, colon = ",", ":"
		items = slices.SortedStableFunc(slices.Values(items), func(a, b *term) int { return strings.Compare(a.name, b.name) })
	}
	p.text = append(p.text, brackets[0])
	for i, item := range items {
		if i > 0 {
			p.text = append(p.text, comma...)
		}
		if value.kind == Map {
			p.scalar(item.keyKind(), item.name)
			p.text = append(p.text, colon...)
		}
		p.print(item, depth+1)
	}
	p.text = append(p.text, brackets[1])
}

func (p *printer) scalar(kind Kind, text string) {
	if p.Options.Engine == Rust {
		p.text = append(p.text, spellAsJSON(kind, text)...)
	} else {
		p.text = append(p.text, yamldoc.Repr(yamldoc.Kind(kind), text)...)
	}
}

// keyKind returns the type of a member's key, which is String once its mapping has been merged.
func (t *term) keyKind() Kind {
	if t.flags&typedKey == 0 || t.key == nil || t.key.Text != t.name {
		return String
	}
	return Kind(t.key.Kind)
}
