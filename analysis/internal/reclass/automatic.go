package reclass

import (
	"cmp"
	"strings"
)

// This file makes the parameters that reclass sets by itself.

const automaticKey = "_reclass_"

func (p *Pillar) automaticParameters() []*term {
	var layers []*term
	if p.Options.automaticParameters {
		kind := String
		if p.Input.Alone {
			kind = Unknown
		}
		text := func(name, value string) *term {
			return &term{name: name, hash: hashName(name), kind: kind, text: value}
		}
		short, _, _ := strings.Cut(p.Input.Name, ".")
		name := newMap("name", text("full", p.Input.Name), text("short", short))
		if p.Options.Engine != Standard {
			parts := p.nameParts()
			name = newMap("name", text("full", p.Input.Name), listOfParts(parts, kind), text("path", strings.Join(parts, "/")), text("short", parts[len(parts)-1]))
		}
		layers = append(layers, newMap("", newMap(automaticKey, name, cmp.Or(p.Input.Entity.environment, text("environment", p.environment)))))
	}
	if key := p.Options.scalarParameters; key != "" {
		scalars := p.Input.Entity.parameters.member(key)
		if scalars == nil {
			scalars = newMap(key)
		}
		layers = append(layers, newMap("", scalars))
	}
	return layers
}

// nameParts returns the folders and the name of a node, as the two forks see them.
func (p *Pillar) nameParts() []string {
	options, node := p.Options, p.Input
	switch {
	case options.Engine == Fork || options.ComposeNodeName && options.hasRustFlag(splitsNamesAtDots):
		return strings.Split(node.Name, ".")
	case options.ComposeNodeName && !strings.HasPrefix(node.PathName, "_") && !node.Alone:
		return strings.Split(node.PathName, "/")
	}
	return []string{node.Name}
}

func listOfParts(parts []string, kind Kind) *term {
	list := &term{name: "parts", hash: hashName("parts"), kind: Unknown}
	if kind == Unknown {
		return list
	}
	items := make([]*term, len(parts))
	for i, part := range parts {
		items[i] = newScalar(String, part)
	}
	return list.withItems(List, items)
}
