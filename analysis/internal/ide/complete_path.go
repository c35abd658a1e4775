package ide

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/words"
)

// The most keys offered at once: of those that the file's nodes have, and of those that only other nodes have.
const (
	maxVisibleKeys  = 500
	maxOtherKeys    = 50
	maxSampledNodes = 4
)

// A candidate is a key that some class sets in a mapping.
type candidate struct {
	name      string
	isMapping bool
	detail    string
}

// preview is the detail in the room that a list has for it: one value whole rather than several in part.
func (c candidate) preview() string {
	const room = 30
	if first, _, several := strings.Cut(c.detail, " | "); several && len(c.detail) > room {
		return words.Abridge(first, room-4) + " | …"
	}
	return words.Abridge(c.detail, room)
}

var snippetText = strings.NewReplacer(`\`, `\\`, "$", `\$`, "}", `\}`)

// completeReference returns nil unless offset is inside a reference.
func (v *View) completeReference(offset int) *Completions {
	file, options := v.Open.Source(), v.options()
	line := file.LineAt(offset)
	before := file.Text[min(line.Start, offset):offset]
	open := strings.LastIndex(before, options.ReferenceOpen)
	if open < 0 || v.content().IsPillar || strings.HasSuffix(before[:open], options.Escape) || strings.HasPrefix(strings.TrimSpace(before), "#") {
		return nil
	}
	if doc, hash := v.content().Doc, strings.LastIndex(before[:open], " #"); hash >= 0 && len(doc.Errors) == 0 && !doc.IsInScalar(offset-len(before)+hash+1) {
		return nil
	}
	written := before[open+len(options.ReferenceOpen):]
	if strings.Contains(written, options.ReferenceClose) || strings.ContainsAny(written, ` "'`) {
		return nil
	}
	path := options.SplitPath(written)
	parent, typed := path[:len(path)-1], path[len(path)-1]
	list := &Completions{Span: file.Span(offset-len(typed), offset), inReference: true}
	list.Span.End = reclass.NameEnd(file.Text, offset)
	after := file.Text[list.Span.End:max(line.End, list.Span.End)]
	// A brace that the editor has closed is typed over, so that the cursor ends up behind it.
	isClosed := strings.HasPrefix(after, options.ReferenceClose)
	if isClosed {
		list.Span.End += len(options.ReferenceClose)
	}
	keys := v.keysAt(list, parent, typed, true)
	list.Items = slices.Grow(list.Items, len(keys))
	for _, key := range keys {
		item := Item{Label: key.name, Text: key.name, Detail: key.detail, Preview: key.preview(), Kind: ParameterItem}
		switch {
		case key.isMapping && isClosed:
			item.Text += options.Delimiter + options.ReferenceClose
			item.Snippet = snippetText.Replace(key.name+options.Delimiter) + "$0" + snippetText.Replace(options.ReferenceClose)
			item.LeadsOn = true
		case key.isMapping && !strings.HasPrefix(after, options.Delimiter):
			item.Text += options.Delimiter
			item.LeadsOn = true
		case !key.isMapping && !strings.HasPrefix(after, options.Delimiter):
			item.Text += options.ReferenceClose
		}
		if key.isMapping {
			item.Kind = MappingItem
		}
		list.Items = append(list.Items, item)
	}
	return list
}

// addInheritedKeys offers the keys that other classes set in this mapping, to override.
func (v *View) addInheritedKeys(list *Completions, c *cursorContext, path []string) {
	for _, key := range v.keysAt(list, path, c.typed, false) {
		if !slices.Contains(c.siblings, key.name) {
			list.Items = append(list.Items, Item{Label: key.name, Text: keyText(list, key.name, key.isMapping), Detail: key.detail, Preview: key.preview(), Kind: KeyItem})
		}
	}
}

// keysAt returns the keys of the mapping at path that fit what is typed: first those that the file's nodes have,
// with a value, and then, for a reference, those that only other nodes have.
func (v *View) keysAt(list *Completions, path []string, typed string, forReference bool) []candidate {
	nodes := v.nodes()
	seen := map[string]bool{}
	var keys []candidate
	add := func(name string, isMapping bool, limit int, describe func() string) {
		if hasSubsequence(name, typed) && !seen[name] {
			seen[name] = true
			if len(keys) >= limit {
				list.IsPartial = true
				return
			}
			keys = append(keys, candidate{name, isMapping, describe()})
		}
	}
	addFrom := func(entity *reclass.Entity, limit int, describe func(name string) string) {
		for name, isMapping := range entity.KeysAt(path...) {
			add(name, isMapping, limit, func() string { return describe(name) })
		}
	}
	// A few nodes, spread over all, show whether a value varies.
	var samples []*model.Node
	for i := 0; i < len(nodes); i += 1 + len(nodes)/maxSampledNodes {
		samples = append(samples, nodes[i])
	}
	preview := func(node *model.Node, name string) string {
		first := node.Pillar.Get(path...).Get(name)
		// While a key is half typed, its mapping is text, and the classes that set it still have the value.
		if !first.Exists() || first.Kind() == reclass.Failed && first.Name() != name {
			first = lastStated(node, append(slices.Clip(path), name))
		}
		text := display.Inline(first, 60)
		if first.Kind() == reclass.Map || first.Kind() == reclass.List {
			return text
		}
		texts := []string{text}
		for _, sample := range samples {
			if other := sample.Pillar.Get(path...).Get(name); sample != node && other.Exists() && other.Text() != first.Text() {
				if text := display.Inline(other, 60); !slices.Contains(texts, text) {
					texts = append(texts, text)
				}
			}
		}
		if first.Kind() == reclass.Unknown {
			texts = append(texts[1:], text)
		}
		return strings.Join(texts, " | ")
	}
	byName := func(a, b candidate) int { return strings.Compare(a.name, b.name) }

	// Nodes are many and alike, so the first gives its keys and the files give the rest.
	for _, node := range nodes[:min(len(nodes), 1)] {
		for member := range node.Pillar.Get(path...).Items() {
			isOwn := member.Written().Key != nil && member.Written().Key.File.Path == v.Open.Path
			if member.Name() != "" && (!isOwn || forReference || v.isInherited(node, append(slices.Clip(path), member.Name()))) {
				add(member.Name(), member.Kind() == reclass.Map, maxVisibleKeys, func() string { return preview(node, member.Name()) })
			}
		}
	}
	if forReference {
		addFrom(v.content().Entity, maxVisibleKeys, func(name string) string {
			return display.WrittenIn(v.content(), v.content().Entity.Sets(append(slices.Clip(path), name)...), 60)
		})
	}
	for file := range v.MergedBy(nodes) {
		if !list.IsPartial && file.Path != v.Open.Path {
			addFrom(file.Content().Entity, maxVisibleKeys, func(name string) string {
				both := v.Including(file.Path)
				if len(nodes) == 1 || !nodes[0].IsMachine() {
					both = nodes
				}
				at := slices.IndexFunc(both, func(node *model.Node) bool { return node.Merges(file) && node.Merges(v.Open) })
				return preview(both[at], name)
			})
		}
	}
	entries := map[source.Span]bool{}
	for _, node := range nodes {
		if node.Master != nil && !list.IsPartial && !entries[node.Place] {
			entries[node.Place] = true
			addFrom(node.Pillar.Input.Entity, maxVisibleKeys, func(name string) string { return preview(node, name) })
		}
	}
	slices.SortFunc(keys, byName)

	visible := len(keys)
	for _, file := range v.Files() {
		if !forReference || list.IsPartial {
			break
		}
		if entity := file.Content().Entity; entity != nil && file.Path != v.Open.Path {
			addFrom(entity, visible+maxOtherKeys, func(string) string { return "not on this file's nodes; set in " + file.Name })
		}
	}
	slices.SortFunc(keys[visible:], byName)
	return keys
}

// isInherited reports whether a class other than the open file sets path on a node.
func (v *View) isInherited(node *model.Node, path []string) bool {
	return slices.ContainsFunc(node.Pillar.Definitions(path...), func(d reclass.Definition) bool { return d.Entity.File.Path != v.Open.Path })
}

// lastStated returns what the last class of a node states for a path.
func lastStated(node *model.Node, path []string) reclass.Value {
	definitions := node.Pillar.Definitions(path...)
	if len(definitions) == 0 {
		return reclass.Value{}
	}
	return definitions[len(definitions)-1].Value
}
