package lint

import (
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/schema"
)

// A writtenKey is a key that one class writes in a network section. The rules on keys go by those, since a key is
// just as misplaced when another class overrides it.
type writtenKey struct {
	name string
	span source.Span
	// parent describes the mapping that holds the key, and path spells it.
	parent *schema.Key
	path   string
	isTop  bool
	// isFlat is set for a key of the flat layout.
	isFlat bool
}

func (k writtenKey) described() *schema.Key { return k.parent.Member(k.name) }

// writtenKeys returns the keys at the top of the section, and those further down that its layout does not have.
func (c *section) writtenKeys() []writtenKey {
	if c.written != nil {
		return c.written
	}
	c.written = []writtenKey{}
	for _, definition := range c.Definitions(kubernetes.Path(c.role)...) {
		if definition.Value.Kind() != reclass.Map {
			continue
		}
		for member := range definition.Value.Items() {
			c.addTopKey(member)
		}
	}
	return c.written
}

func (c *section) newKey(member reclass.Value, parent *schema.Key, path string) writtenKey {
	name, _, _ := c.Options().SplitKey(member.Name())
	return writtenKey{name: name, span: member.Written().KeySpan(), parent: parent, path: path}
}

func (c *section) addTopKey(member reclass.Value) {
	key := c.newKey(member, c.keys(), kubernetes.Key)
	homes, isFlat := kubernetes.Homes(key.name)
	// cni with a name or a list of names is a slip for cnis.
	key.isTop, key.isFlat = true, isFlat && (key.name != "cni" || member.Kind() != reclass.List && member.Kind() != reclass.String)
	c.written = append(c.written, key)
	if !key.isFlat && key.described() != nil {
		c.addKeysBelow(member, key.described(), key.name)
	}
	for _, home := range homes {
		if len(home.Key.Flat) == 1 {
			c.addKeysBelow(member, home.Key, key.name)
		}
	}
}

func (c *section) addKeysBelow(value reclass.Value, parent *schema.Key, path string) {
	if value.Kind() == reclass.List && parent.Item != nil {
		for item := range value.Items() {
			c.addKeysBelow(item, parent.Item, path)
		}
	}
	if value.Kind() != reclass.Map || parent.Members == nil {
		return
	}
	for member := range value.Items() {
		key := c.newKey(member, parent, path)
		switch known := key.described(); {
		case known == nil || !c.layout.Reads(known):
			c.written = append(c.written, key)
		case known.Members != nil || known.Item != nil:
			c.addKeysBelow(member, known, path+":"+key.name)
		}
	}
}
