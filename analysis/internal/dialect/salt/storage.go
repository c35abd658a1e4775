package salt

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// A storageNode gathers the entries of reclass:storage:node that have one name.
type storageNode struct {
	host string
	// entries are in order; a later one overrides the keys of the earlier.
	entries []reclass.Value
	classes []reclass.Value
	// params and parameters are nil if no entry has them.
	params, parameters *layers
	// repeated holds what repeat:params gives this copy.
	repeated instance
}

func (o *derivation) addStorageNodes(storage reclass.Value) {
	var nodes []*storageNode
	byHost := map[string]*storageNode{}
	add := func(host string, entry reclass.Value, params, parameters *layers) *storageNode {
		if byHost[host] == nil {
			byHost[host] = &storageNode{host: host}
			nodes = append(nodes, byHost[host])
		}
		node := byHost[host]
		o.checkIsOneMachine(node, entry)
		if len(node.entries) == 0 || node.entries[len(node.entries)-1] != entry {
			node.entries = append(node.entries, entry)
		}
		node.params, node.parameters = node.params.merge(params), node.parameters.merge(parameters)
		return node
	}
	symbol := "<<count>>"
	if own := storage.Get("repeat_count_replace_symbol"); own.Kind() == reclass.String {
		symbol = own.Text()
	}

	for entry := range storage.Get("node").Items() {
		params, parameters := layersOf(entry.Get("params")), layersOf(entry.Get("parameters"))
		o.checkQuirks(entry)
		switch name := entry.Get("name"); {
		case name.Kind().IsUnsure() || len(nodes) > model.MaxNodes:
			o.Underived++
		case !name.Kind().IsScalar():
			o.checkNameless(entry, storage.Get("node"))
		case !o.isWellFormed(entry):
		case !o.affordSharing(byHost[name.Text()], entry):
		case !entry.Get("repeat").Exists():
			node := add(name.Text(), entry, params, parameters)
			o.checkOverride(node, entry)
			node.classes = append(node.classes, entry.Get("classes"))
		default:
			instances := o.repeat(entry, symbol)
			if len(instances) > 1 && !strings.Contains(name.Text(), symbol) {
				o.invalid(name.Origin(), "every copy of this repeated entry has the same name, so Salt makes one node", "put "+symbol+" in the name")
			}
			for _, instance := range instances {
				node := add(instance.host, entry, params, parameters)
				node.repeated = instance
				if classes := entry.Get("classes"); classes.Exists() {
					node.classes = []reclass.Value{classes}
				}
			}
		}
	}
	for _, node := range nodes {
		o.addStorageNode(node)
	}
}

func (o *derivation) isWellFormed(entry reclass.Value) bool {
	for _, member := range []struct {
		key  string
		kind reclass.Kind
	}{{"classes", reclass.List}, {"params", reclass.Map}, {"parameters", reclass.Map}} {
		value := entry.Get(member.key)
		if !isOtherThan(value, member.kind) {
			continue
		}
		o.invalid(value, fmt.Sprintf("%s of entry %s is %s, and Salt needs %s", member.key, entry.Name(), value.Kind(), member.kind), "")
		// With an empty one, it is still plain which node is meant.
		if value.IsTrue() {
			return false
		}
	}
	return true
}

func (o *derivation) addStorageNode(node *storageNode) {
	entry := node.entries[0]
	switch domain := node.get("domain"); {
	case domain.Kind().IsUnsure():
		o.Underived++
	case !domain.Kind().IsScalar():
		o.invalid(entry, fmt.Sprintf("entry %s has no domain, so Salt cannot name its node's file", entry.Name()), "add a domain")
	default:
		// The last class to speak of an entry is the one that the cluster's owner edits.
		place := entry.Written()
		if definitions := entry.Pillar().Definitions("reclass", "storage", "node", entry.Name()); len(definitions) > 0 {
			place = definitions[len(definitions)-1].Place
		}
		spec := model.Spec{Name: node.host + "." + domain.Text(), Origin: Storage, Place: place.KeySpan(), Domain: domain}
		spec.Entry = "reclass:storage:node:" + entry.Name()
		spec.Build = func() *reclass.Entity {
			return node.build(entry.Pillar().Options.NewBuilder(spec.Name, spec.Place.File))
		}
		o.Specs = append(o.Specs, spec)
	}
}

func (o *derivation) invalid(at reclass.Value, message, remedy string) {
	o.report(at, "", message, remedy)
}

func (n *storageNode) get(key string) reclass.Value {
	for _, entry := range slices.Backward(n.entries) {
		if value := entry.Get(key); value.Exists() {
			return value
		}
	}
	return reclass.Value{}
}

func (n *storageNode) build(b *reclass.Builder) *reclass.Entity {
	for _, list := range n.classes {
		if list.Kind().IsUnsure() {
			addClass(b, "", list)
		}
		for item := range list.Items() {
			addClass(b, item.String(), item)
		}
	}
	for _, entry := range n.entries {
		if params := entry.Get("params"); params.Kind().IsUnsure() {
			b.Need(params)
			b.MarkPartial()
		}
	}
	n.params.eachMember(func(name string, values []reclass.Value) {
		path := []string{Param, name}
		if only := values[0]; only.Kind() == reclass.String {
			b.SetYAML(path, withoutUnicodeMarks(only.Text()), only)
		} else {
			setMerged(b, path, values)
		}
	})
	n.repeated.setParams(b)

	kernel := kernelOf(n.get("kernel"))
	b.SetYAML([]string{kernel, "system", "name"}, n.host, n.get("name"))
	setSystem(b, kernel, "domain", n.get("domain"), "")
	setSystem(b, kernel, "cluster", n.get("cluster"), "default")
	setSystem(b, kernel, "environment", n.get("environment"), "prd")

	// The template writes these last, so a key that it has already written is replaced whole.
	n.parameters.eachMember(func(name string, values []reclass.Value) { setMerged(b, []string{name}, values) })
	return b.Entity()
}

func kernelOf(own reclass.Value) string {
	if own.Kind() == reclass.String {
		return own.Text()
	}
	return "linux"
}

func pad(number, digits int) string {
	text := fmt.Sprint(number)
	return strings.Repeat("0", min(max(digits-len(text), 0), 64)) + text
}
