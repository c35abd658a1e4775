package reclass

import (
	"fmt"
	"math"
	"slices"

	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A Builder makes the entity of a node that has no file, from values of another node.
// Each value keeps the place of the one that it was made from.
type Builder struct {
	compiler
	root draftMap
}

// A draftMap is a mapping under construction. Setting a key again replaces it, as in a YAML file.
type draftMap struct {
	name    string
	members []draftMap
	leaf    *term
	// positions finds the members of a wide mapping.
	positions map[string]int
}

// member returns the member of the given name, which it adds if there is none.
func (d *draftMap) member(name string) *draftMap {
	const widestToSearch = 64
	leading := d.members[:min(len(d.members), widestToSearch)]
	if at := slices.IndexFunc(leading, func(member draftMap) bool { return member.name == name }); at >= 0 {
		return &d.members[at]
	}
	if at, found := d.positions[name]; found {
		return &d.members[at]
	}
	if len(d.members) == widestToSearch {
		d.positions = map[string]int{}
	}
	if d.positions != nil {
		d.positions[name] = len(d.members)
	}
	d.members = append(d.members, draftMap{name: name})
	return &d.members[len(d.members)-1]
}

// NewBuilder starts the entity of the named node, which file gives rise to.
func (o *Options) NewBuilder(name string, file *source.File) *Builder {
	return &Builder{Options: o, entity: newEntity(name, file)}
}

// AddClass appends a class entry, which at stands for if it is not nil.
func (b *Builder) AddClass(name string, at *yamldoc.Element) {
	b.anchor = &yamldoc.Pair{Value: at}
	b.addClass(name, at)
}

// MarkPartial says that the node has classes or parameters which could not be worked out.
func (b *Builder) MarkPartial() { b.entity.partial = true }

// Need makes the node fail, without a finding of its own, if a value that it is made from does not resolve.
func (b *Builder) Need(from Value) {
	if from.Kind() < List {
		return
	}
	if frozen := from.frozen(); withoutFailures(frozen) != frozen {
		b.entity.Problems = append(b.entity.Problems, Problem{
			Kind: UnresolvedReference, Span: from.Written().Span(), HeldBack: true,
			Message: "Salt makes this node from a value that does not resolve on " + from.pillar.Input.Name,
		})
	}
}

// SetText sets a parameter to a string, or to an Unknown with text as its placeholder.
func (b *Builder) SetText(path []string, kind Kind, text string, from Value) {
	place := from.Written()
	b.set(path, &term{kind: kind, text: text, key: place.Key, element: place.Value}, from)
}

// SetValue sets a parameter to a copy of another node's value, under the key of entry.
func (b *Builder) SetValue(path []string, from, entry Value) {
	copied := *from.frozen()
	copied.key, copied.element = entry.Written().Key, from.Written().Value
	copied.flags &^= marks
	b.set(path, &copied, from)
}

// SetYAML sets a parameter to what text means when it is written, unquoted, after a key.
func (b *Builder) SetYAML(path []string, text string, from Value) {
	place := from.Written()
	value, err := yamldoc.ParseValue(text)
	if err != nil {
		b.entity.Problems = append(b.entity.Problems, Problem{
			Kind: YAMLSyntax, Span: place.Span(),
			Message: fmt.Sprintf("Salt writes this value into the node's file without quotes, where it is not valid YAML (%v)", err),
		})
		b.SetText(path, Failed, "", from)
		return
	}
	t := new(term)
	b.anchor = &yamldoc.Pair{Key: place.Key, Value: place.Value}
	b.compile(t, value, secret.IsEntry(path[len(path)-1], text), false)
	markSecretMembers(t, from)
	if from.Kind() == String && from.Text() == text && t.kind.IsScalar() && t.text != text {
		b.entity.retypings = append(b.entity.retypings, Retyping{from, t.kind, t.text})
	}
	b.set(path, t, from)
}

// markSecretMembers keeps secret what was so before a container was printed and read again.
func markSecretMembers(t *term, from Value) {
	if !t.kind.isContainer() {
		return
	}
	sources := slices.Collect(from.Items())
	for i, item := range t.items {
		source := from.Get(item.name)
		if t.kind == List && i < len(sources) {
			source = sources[i]
		}
		if source.IsSecret() {
			item.flags |= sensitive
		}
		markSecretMembers(item, source)
	}
}

func (b *Builder) set(path []string, t *term, from Value) {
	t.name, t.hash = path[len(path)-1], hashName(path[len(path)-1])
	if t.flags&sensitive == 0 && from.IsSecret() {
		t.flags |= sensitive
	}
	t.flags &^= typedKey
	if from.Exists() && from.Text() == t.text && len(b.entity.origins) < math.MaxUint16 {
		b.entity.origins = append(b.entity.origins, origin{t, from})
		t.origin = uint16(len(b.entity.origins))
	}
	at := &b.root
	for _, name := range path {
		at = at.member(name)
	}
	*at = draftMap{name: at.name, leaf: t}
}

// Entity finishes the entity.
func (b *Builder) Entity() *Entity {
	b.entity.parameters = b.normalize(b.build(b.root))
	return b.entity
}

// DetachedEntity finishes the entity without a way back to the node that it was made from.
func (b *Builder) DetachedEntity() *Entity {
	b.entity.origins = nil
	return b.Entity()
}

func (b *Builder) build(draft draftMap) *term {
	if draft.leaf != nil {
		return draft.leaf
	}
	var unmerged flags
	members := make([]*term, len(draft.members))
	for i, member := range draft.members {
		if bare, _, _ := b.SplitKey(member.name); bare != member.name {
			unmerged = raw
		}
		members[i] = b.build(member)
	}
	mapping := newMap(draft.name, members...)
	mapping.flags |= unmerged
	return mapping
}
