package schema

import "encoding/json"

// Export returns the JSON Schema of a pillar with one top key, or nil if the set does not know that.
// It requires no key, and forbids none: a pillar may hold keys for other versions of a formula.
func (s *Set) Export(name string) map[string]any {
	top := s.At(name)
	if top == nil || top.IsPartial {
		return nil
	}
	definitions := map[string]any{}
	for _, format := range formats {
		definitions[format] = lookUp(s.network.tree(), "definitions", format)
	}
	return map[string]any{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "Pillar of the " + name + " formula",
		"type": "object", "properties": map[string]any{name: top.export()}, "definitions": definitions,
	}
}

func (k *Key) export() map[string]any {
	schema := map[string]any{}
	if k.Description != "" {
		schema["description"] = k.Description
	}
	if k.Default != "" {
		schema["default"] = asJSON(k.Default)
	}
	var examples []any
	for _, text := range k.Choices() {
		examples = append(examples, asJSON(text))
	}
	if examples != nil {
		schema["examples"] = examples
	}
	if k.HasFormat() {
		schema["anyOf"] = []any{map[string]any{"$ref": "#/definitions/" + k.Format}, map[string]any{"type": "null"}}
	}
	properties := map[string]any{}
	for _, member := range k.Members {
		properties[member.Name] = member.export()
	}
	if len(properties) > 0 {
		schema["properties"] = properties
	}
	// Each of these keywords says nothing of a value of the other kind.
	if k.Any != nil {
		member := k.Any.export()
		schema["additionalProperties"], schema["items"] = member, member
	}
	if k.Item != nil {
		schema["items"] = k.Item.export()
	}
	return schema
}

// Choices returns the values to offer for a key.
func (k *Key) Choices() []string {
	if k.Values != nil {
		return k.Values
	}
	return k.Examples
}

func asJSON(text string) any {
	if json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return text
}
