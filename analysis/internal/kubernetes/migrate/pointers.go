package migrate

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// redirect makes the references that point at a moving key follow it.
func (f *fileEdit) redirect(pointers []pointer) {
	var edits []source.Edit
	for _, p := range pointers {
		moved, vanishes, _ := newPath(p.below, f.target, f.ownerFor(p))
		_, isFlat := kubernetes.Homes(p.below[0])
		switch {
		case p.role == kubernetes.Common && p.below[0] != kubernetes.EngineKey, vanishes && isFlat:
			// These stay where they are.
		case !vanishes:
			edits = append(edits, source.Edit{Span: p.Span(), NewText: f.content.Options.SpellReference(kubernetes.Path(p.role, moved...))})
		case f.isWholeSwitch(p) && f.target == kubernetes.Enabled:
			// The switch goes, and the reference with it.
		case f.isWholeSwitch(p) && p.below[0] == kubernetes.EngineKey && p.role != kubernetes.Common:
			edits = append(edits, source.Edit{Span: p.Span(), NewText: f.content.Options.SpellReference(kubernetes.Path(p.role, kubernetes.CNIsKey))})
		default:
			edits = append(edits, f.inline(p)...)
		}
	}
	f.Apply(edits...)
}

// isWholeSwitch reports whether a reference is the whole value of an engine or cnis.
func (f *fileEdit) isWholeSwitch(p pointer) bool {
	start, end := p.Offsets()
	return end-start == len(p.Element.Text) && slices.ContainsFunc(kubernetes.AllRoles, func(role string) bool {
		return f.find(kubernetes.Path(role, kubernetes.EngineKey)...).Value == p.Element || f.find(kubernetes.Path(role, kubernetes.CNIsKey)...).Value == p.Element
	})
}

// inline replaces a reference to a switch that goes by the switch's value, if that is one and the same word.
func (f *fileEdit) inline(p pointer) []source.Edit {
	var words []string
	for _, node := range p.nodes {
		if _, value := node.Pillar.Follow(p.Reference); value.Exists() {
			words = append(words, value.String())
		}
	}
	written := f.content.Options.SpellReference(p.Path)
	words = kubernetes.AsSet(words)
	if len(words) != 1 || !yamldoc.IsWord(words[0]) {
		f.refuse(p.Span(), "%s points at a key that the %s layout does not have, and is not one word on all its nodes; give it a parameter of its own", written, f.target)
		return nil
	}
	f.remarks = append(f.remarks, Remark{p.Span(), written + " pointed at a key that is gone, and is replaced by its value"})
	span := p.Span()
	if start, end := p.Offsets(); end-start == len(p.Element.Text) && !yamldoc.IsPlainString(words[0]) {
		span, words[0] = p.Element.Span(), strings.ToLower(words[0])
	}
	return []source.Edit{{Span: span, NewText: words[0]}}
}

// ownerFor returns the CNI in whose section a reference will look for a flat key.
func (c *chain) ownerFor(p pointer) string {
	homes, _ := kubernetes.Homes(p.below[0])
	for _, home := range homes {
		for _, node := range p.nodes {
			if slices.Contains(kubernetes.ReadSwitches(node.Pillar.Get(kubernetes.Path(p.role)...)).Active(c.target), home.CNI) {
				return home.CNI
			}
		}
	}
	if len(homes) == 0 {
		return ""
	}
	return homes[0].CNI
}

// pointersAt returns the references to a key of a role's network section, or into it.
func (c *chain) pointersAt(role, name string) []pointer {
	return slices.DeleteFunc(slices.Clone(c.pointers), func(p pointer) bool { return p.role != role || p.below[0] != name })
}
