package schema

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// A Violation is a value that does not fit a schema, or a mapping that lacks keys.
type Violation struct {
	Path []string
	// Missing holds the needed keys, each as a path from Path. If there are none, the value itself is wrong.
	Missing [][]string
}

// Validate checks the network sections of a pillar, given as JSON values with finite numbers. It returns one violation for a path, in order.
func (s *Set) Validate(pillar map[string]any) []Violation {
	var violations []Violation
	if failure, invalid := errors.AsType[*jsonschema.ValidationError](s.network.compiled()[""].Validate(pillar)); invalid {
		violations = s.network.collect(violations, failure, pillar)
	}
	slices.SortFunc(violations, func(a, b Violation) int {
		return cmp.Or(slices.Compare(a.Path, b.Path), len(a.Missing)-len(b.Missing))
	})

	var merged []Violation
	for _, violation := range violations {
		last := len(merged) - 1
		if last < 0 || !slices.Equal(merged[last].Path, violation.Path) {
			merged = append(merged, violation)
		} else if merged[last].Missing != nil {
			merged[last].Missing = append(merged[last].Missing, violation.Missing...)
		}
	}
	for i := range merged {
		slices.SortFunc(merged[i].Missing, slices.Compare)
		merged[i].Missing = slices.CompactFunc(merged[i].Missing, slices.Equal)
	}
	return merged
}

func (d *document) collect(violations []Violation, failure *jsonschema.ValidationError, pillar map[string]any) []Violation {
	for _, cause := range failure.Causes {
		violations = d.collect(violations, cause, pillar)
	}
	if len(failure.Causes) > 0 {
		return violations
	}
	violation := Violation{Path: splitPointer(failure.InstanceLocation)}
	_, pointer, _ := strings.Cut(failure.AbsoluteKeywordLocation, "#")
	if parent, isRequired := strings.CutSuffix(pointer, "/required"); isRequired {
		mapping, _ := lookUp(pillar, violation.Path...).(map[string]any)
		for _, path := range d.neededLeaves(nil, lookUp(d.tree(), splitPointer(parent)...)) {
			if _, isThere := mapping[path[0]]; !isThere {
				violation.Missing = append(violation.Missing, path)
			}
		}
	}
	return append(violations, violation)
}

// neededLeaves returns the keys that a rule requires, each spelled out down to the keys that it must hold in turn.
func (d *document) neededLeaves(path []string, rule any) [][]string {
	if target, isRef := lookUp(rule, "$ref").(string); isRef {
		rule = lookUp(d.tree(), splitPointer(target)...)
	}
	required, _ := lookUp(rule, "required").([]any)
	if len(required) == 0 {
		return [][]string{path}
	}
	var leaves [][]string
	for _, name := range required {
		leaves = append(leaves, d.neededLeaves(append(slices.Clone(path), name.(string)), lookUp(rule, "properties", name.(string)))...)
	}
	return leaves
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// splitPointer takes a JSON pointer that is also percent-encoded, as the validator gives it.
func splitPointer(pointer string) []string {
	names := strings.Split(pointer, "/")[1:]
	for i, name := range names {
		decoded, _ := url.PathUnescape(name) // the validator has encoded it
		names[i] = pointerEscapes.Replace(decoded)
	}
	return names
}

func lookUp(tree any, path ...string) any {
	for _, name := range path {
		switch parent := tree.(type) {
		case map[string]any:
			tree = parent[name]
		case []any:
			index, _ := strconv.Atoi(name)
			tree = parent[index]
		default:
			return nil
		}
	}
	return tree
}
