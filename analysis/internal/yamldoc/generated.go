package yamldoc

import (
	"errors"

	"gopkg.in/yaml.v3"
)

// This file is for YAML that a template has made, which nobody edits and so needs no spans.

// Decode returns the root of the only document in a text, or nil if there is none.
func Decode(text string) (*yaml.Node, error) {
	if len(text) > MaxElements && separatorsIn(text) > MaxElements {
		return nil, errors.New(tooManyMessage)
	}
	return decodeLeniently(text)
}

// TypeOf returns the type of a scalar by the rules of YAML 1.1, and its value as Python prints it.
func TypeOf(scalar *yaml.Node) (Kind, string, error) {
	switch {
	case scalar.Style&yaml.TaggedStyle != 0:
		return typeTagged(scalar.Tag, scalar.Value)
	case scalar.Style != 0:
		return String, scalar.Value, nil
	}
	return typePlain(scalar.Value)
}
