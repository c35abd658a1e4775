package reclass

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A compiler turns a parsed file into an Entity.
type compiler struct {
	*Options
	entity *Entity
	// literal turns references off, for a pillar that Salt reads without reclass.
	literal bool
	// veils holds the values of a plain pillar that are not what they read as.
	veils     map[*yamldoc.Element]Veil
	inExports bool
	// anchor replaces the places of generated text, which exists in no file.
	anchor *yamldoc.Pair
	// secretAnchors holds the secrets that an alias may copy.
	secretAnchors map[*yamldoc.Element]bool
	// templates lets the aliases of a string share its references. It is nil for a file whose aliases repeat no text.
	templates map[templateUse]*termMore
}

type templateUse struct {
	element  *yamldoc.Element
	isSecret bool
}

func (o *Options) newCompiler(name string, doc *yamldoc.Doc) *compiler {
	c := &compiler{Options: o, entity: newEntity(name, doc.File)}
	if doc.RepeatedText > 0 {
		c.templates = map[templateUse]*termMore{}
	}
	for _, err := range doc.Errors {
		kind := YAMLSyntax
		if err.Limit {
			kind = LimitExceeded
		}
		c.entity.Problems = append(c.entity.Problems, Problem{Kind: kind, Span: err.Span, Message: err.Message})
		c.entity.partial = true
	}
	if len(doc.Repeats) > 0 && doc.Loader.RefusesRepeats() {
		problem := Problem{Kind: DuplicateKey, Span: doc.Repeats[0].Kept.Key.Span(), Message: "a key is written twice in one mapping"}
		c.entity.Problems = append(c.entity.Problems, problem)
	}
	return c
}

// Compile reads a class or node file.
func (o *Options) Compile(name string, doc *yamldoc.Doc) *Entity {
	c := o.newCompiler(name, doc)
	root := doc.Root.Target()
	if !c.isMapping(root, "a class or node file") {
		return c.entity
	}
	classes := c.names(root, "classes")
	c.entity.Classes = slices.Grow(c.entity.Classes, len(classes))
	for _, item := range classes {
		c.addClass(item.Text, item)
	}
	for _, item := range c.names(root, "applications") {
		c.entity.applications = append(c.entity.applications, item.Text)
	}
	c.entity.parameters = c.section(root.Pair("parameters"))
	if o.Engine == Rust {
		return c.finish()
	}
	c.inExports = true
	c.entity.exports = c.section(root.Pair("exports"))
	c.inExports = false
	if pair := root.Pair("environment"); pair.Key != nil && pair.Value.Target().IsScalar() && pair.Value.Target().Kind != yamldoc.Null {
		c.entity.environment = &term{key: pair.Key, name: pair.Key.Text, hash: hashName(pair.Key.Text)}
		c.compile(c.entity.environment, pair.Value, false, false)
	}
	return c.finish()
}

func (c *compiler) finish() *Entity {
	// An alias may have its references compiled again, but they are written once.
	order := func(a, b *Reference) int {
		return cmp.Or(a.Element.Span().Start-b.Element.Span().Start, int(a.start-b.start))
	}
	slices.SortFunc(c.entity.References, order)
	c.entity.References = slices.CompactFunc(c.entity.References, func(a, b *Reference) bool { return order(a, b) == 0 })
	return c.entity
}

func (c *compiler) invalid(n *yamldoc.Element, format string, args ...any) {
	// After a syntax error the rest of the tree is a guess, and not worth a complaint.
	if len(c.entity.Problems) > 0 && c.entity.Problems[0].Kind == YAMLSyntax {
		return
	}
	span := n.Span()
	span.End = min(span.End, max(n.File.LineAt(span.Start).End, span.Start))
	c.entity.Problems = append(c.entity.Problems, Problem{Kind: InvalidClass, Span: span, Message: fmt.Sprintf(format, args...)})
	c.entity.partial = true
}

func (c *compiler) isMapping(n *yamldoc.Element, what string) bool {
	if n != nil && n.Kind != yamldoc.Map && n.Kind != yamldoc.Null {
		c.invalid(n, "%s must be a mapping, and this is %s", what, Kind(min(n.Kind, yamldoc.Map)))
	}
	return n != nil && n.Kind == yamldoc.Map
}

// names returns the strings of classes or applications. Like reclass it also takes the keys of a mapping.
func (c *compiler) names(root *yamldoc.Element, section string) []*yamldoc.Element {
	list := root.Get(section)
	if list == nil || list.Kind == yamldoc.Null || list.Kind == yamldoc.String && list.Text == "" {
		return nil
	}
	if list.IsScalar() {
		c.invalid(list, "%s must be a list; reclass would take each character here for a name", section)
		return nil
	}
	items := slices.AppendSeq(make([]*yamldoc.Element, 0, len(list.Children())), list.Items())
	for key := range list.Pairs() {
		items = append(items, key)
	}
	names := items[:0]
	for _, item := range items {
		switch name := item.Target(); {
		case name.Kind != yamldoc.String:
			c.invalid(item, "an entry of %s must be a name, and this is %s", section, Kind(min(name.Kind, yamldoc.Map)))
		case name.Text == "" && section == "classes":
			c.invalid(item, "a class name cannot be empty")
		default:
			names = append(names, name)
		}
	}
	return names
}

func (c *compiler) addClass(name string, n *yamldoc.Element) {
	if strings.ContainsAny(name, " /") {
		c.invalid(n, "a class name cannot hold a space or a slash; folders are separated by dots")
		return
	}
	entry := ClassEntry{Name: absoluteName(c.entity.Name, name), Element: n}
	if c.HasSentinel(name) {
		parsed, ok := c.parseTemplate(name, n)
		if !ok {
			c.entity.partial = true
			return
		}
		prefix := strings.TrimSuffix(entry.Name, strings.TrimLeft(name, "."))
		if len(parsed.parts) > 0 && prefix != entry.Name && name[0] == '.' {
			parsed.parts[0].text = prefix + strings.TrimLeft(parsed.parts[0].text, ".")
		}
		entry.template = &parsed
	}
	c.entity.Classes = append(c.entity.Classes, entry)
}

func (c *compiler) section(pair yamldoc.Pair) *term {
	if pair.Key != nil && !c.isMapping(pair.Value.Target(), pair.Key.Text) || pair.Value == nil {
		return emptyMap
	}
	root := new(term)
	c.compile(root, pair.Value, c.entity.File.IsSecret, false)
	return c.normalize(root)
}

// compile fills t from n. Keys keep their prefixes until normalize.
func (c *compiler) compile(t *term, n *yamldoc.Element, underSecret, inList bool) {
	if n.Kind == yamldoc.Alias {
		underSecret = underSecret || c.secretAnchors[n.Target()]
	} else if underSecret && n.Anchor() != "" {
		if c.secretAnchors == nil {
			c.secretAnchors = map[*yamldoc.Element]bool{}
		}
		c.secretAnchors[n] = true
	}
	var veil Veil
	if c.veils != nil {
		veil = cmp.Or(c.veils[n], c.veils[n.Target()])
	}
	n = n.Target()
	t.element, t.kind, t.text = n, Kind(n.Kind), n.Text
	if c.anchor != nil {
		t.key, t.element = c.anchor.Key, c.anchor.Value
	}
	if underSecret || veil.IsSecret {
		underSecret = true
		t.flags |= sensitive
	}
	if veil.IsUnknown {
		t.kind, t.text = Unknown, veil.Placeholder
		return
	}
	switch n.Kind {
	case yamldoc.Map:
		c.compileMap(t, n, underSecret, inList)
		// reclass-rs takes the prefixes off wherever a mapping stands.
		if c.Engine == Rust {
			*t = *c.normalize(t)
		}
	case yamldoc.List:
		items := allocateItems(t, len(n.Children()))
		for i := range items {
			item := &n.Children()[i]
			c.compile(&items[i], item, underSecret || IsSecretStep(n, yamldoc.Step{Value: item}), true)
		}
		t.seal()
	case yamldoc.String, yamldoc.Merge:
		t.kind = String
		if !c.literal && c.HasSentinel(n.Text) {
			c.compileTemplate(t)
		}
	default:
	}
}

func allocateItems(t *term, count int) []term {
	items := make([]term, count)
	t.items = make([]*term, count)
	for i := range items {
		t.items[i] = &items[i]
	}
	return items
}

func (c *compiler) compileMap(t *term, n *yamldoc.Element, underSecret, inList bool) {
	var unmerged flags
	members := allocateItems(t, n.PairCount())
	for i := range members {
		pair, member := n.PairAt(i), &members[i]
		member.key, member.name, member.hash = pair.Key, pair.Key.Text, hashName(pair.Key.Text)
		name, _, _ := c.SplitKey(member.name)
		switch {
		case pair.Key.Kind != yamldoc.String:
			member.flags, unmerged = typedKey, raw
		case name == "" && !inList && !c.literal && c.Engine != Rust:
			c.invalid(pair.Key, "reclass crashes on a key that is empty or only a prefix; give it a name")
		case len(name) < len(member.name):
			unmerged = raw
		}
		c.compile(member, pair.Value, underSecret || IsSecretStep(n, yamldoc.Step(pair)), inList || len(name) < len(member.name))
	}
	t.seal().flags |= unmerged
}

func (c *compiler) compileTemplate(t *term) {
	use := templateUse{t.element, t.flags&sensitive != 0}
	if shared := c.templates[use]; shared != nil {
		t.kind, t.more = kindTemplate, shared
		t.flags |= dynamic
		return
	}
	parsed, ok := c.parseTemplate(t.text, t.element)
	switch {
	case !ok:
		t.kind = Failed
	case parsed.query != nil && c.inExports:
		t.kind = Failed
		c.entity.Problems = append(c.entity.Problems, Problem{
			Kind: ReferenceSyntax, Span: t.element.Span(), Message: "reclass crashes on an inventory query inside exports; move it to parameters",
		})
	case parsed.query != nil || slices.ContainsFunc(parsed.parts, func(p part) bool { return p.reference != nil }):
		t.kind, t.more = kindTemplate, &termMore{template: parsed}
		t.flags |= dynamic
		t.markSecretReferences()
		if c.templates != nil && parsed.query == nil {
			c.templates[use] = t.more
		}
	default:
		t.text = literalText(parsed.parts)
	}
}

func (c *compiler) parseTemplate(text string, n *yamldoc.Element) (template, bool) {
	parser := templateParser{Options: c.Options, element: n, text: text, anchored: c.anchor != nil, references: c.entity.References}
	parsed := parser.parse()
	if err := parser.err; err != nil {
		problem := Problem{Kind: err.kind, Message: err.message}
		if n != nil {
			problem.Span = n.Span()
			if c.anchor == nil {
				problem.Span = n.TextSpan(err.start, err.end)
			}
		}
		c.entity.Problems = append(c.entity.Problems, problem)
		return parsed, false
	}
	c.entity.References = parser.references
	c.entity.QueryOperands = append(c.entity.QueryOperands, parsed.query.operands()...)
	return parsed, true
}
