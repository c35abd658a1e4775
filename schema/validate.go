package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// A Violation is a value that does not fit the schema, or a mapping that lacks keys.
type Violation struct {
	// Role is master or pool, and Path leads from that role's network section.
	Role string
	Path []string
	// Missing holds the needed keys, each as a path from Path. If there are none, the value itself is wrong.
	Missing [][]string
}

var (
	compiled = sync.OnceValue(func() *jsonschema.Schema {
		return jsonschema.MustCompileString("network.json", JSON)
	})
	document = sync.OnceValue(func() (tree any) {
		_ = json.Unmarshal([]byte(JSON), &tree) // compiled has read the same text
		return tree
	})
	quotedName = regexp.MustCompile(`'(\w+)'`)
)

// Prepare does ahead of time what the first validation would have to.
func Prepare() { _, _, _ = compiled(), document(), Network() }

// A Pillar is as much of a node as the schema speaks of.
type Pillar struct {
	// Networks holds the network sections by role, with only known keys and finite numbers.
	// A role that the node has without a network section is present and nil.
	Networks        map[string]map[string]any
	HasCalicoPolicy bool
}

// Validate checks the network sections of one node.
func Validate(pillar Pillar) []Violation {
	addons := map[string]any{"calico_policy": map[string]any{EnabledKey: pillar.HasCalicoPolicy}}
	roles := map[string]any{"common": map[string]any{"addons": addons}}
	for role, network := range pillar.Networks {
		roles[role] = map[string]any{}
		if network != nil {
			roles[role] = map[string]any{"network": network}
		}
	}
	failure, invalid := errors.AsType[*jsonschema.ValidationError](compiled().Validate(map[string]any{"kubernetes": roles}))
	if !invalid {
		return nil
	}
	violations := collect(nil, failure)
	slices.SortFunc(violations, func(a, b Violation) int {
		return cmp.Or(strings.Compare(a.Role, b.Role), slices.Compare(a.Path, b.Path), len(a.Missing)-len(b.Missing))
	})
	var merged []Violation
	for _, violation := range violations {
		last := len(merged) - 1
		if last < 0 || merged[last].Role != violation.Role || !slices.Equal(merged[last].Path, violation.Path) {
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

func collect(violations []Violation, failure *jsonschema.ValidationError) []Violation {
	for _, cause := range failure.Causes {
		violations = collect(violations, cause)
	}
	// The location is /kubernetes/ROLE/network/…, and no known key needs escaping.
	location := strings.Split(failure.InstanceLocation, "/")
	if len(failure.Causes) > 0 || len(location) < 4 {
		return violations
	}
	violation := Violation{Role: location[2], Path: location[4:]}
	_, pointer, _ := strings.Cut(failure.AbsoluteKeywordLocation, "#")
	if parent, isRequired := strings.CutSuffix(pointer, "/required"); isRequired {
		for _, name := range quotedName.FindAllStringSubmatch(failure.Message, -1) {
			violation.Missing = append(violation.Missing, neededLeaves([]string{name[1]}, lookUp(document(), parent+"/properties/"+name[1]))...)
		}
	}
	return append(violations, violation)
}

// neededLeaves spells out a missing key down to the keys that it must hold in turn.
func neededLeaves(path []string, rule any) [][]string {
	if target, isRef := lookUp(rule, "/$ref").(string); isRef {
		rule = lookUp(document(), strings.TrimPrefix(target, "#"))
	}
	required, _ := lookUp(rule, "/required").([]any)
	if len(required) == 0 {
		return [][]string{path}
	}
	var leaves [][]string
	for _, name := range required {
		leaves = append(leaves, neededLeaves(append(slices.Clone(path), name.(string)), lookUp(rule, "/properties/"+name.(string)))...)
	}
	return leaves
}

func lookUp(tree any, pointer string) any {
	for _, name := range strings.Split(pointer, "/")[1:] {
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

// Needs returns the keys, as paths from the CNI's section, that a role needs to run a CNI.
func Needs(cni, role string, layout Layout) [][]string {
	section := Section(cni, layout).Name
	network := map[string]any{CNIsKey: []any{cni}, section: map[string]any{}}
	if layout == Enabled {
		network = map[string]any{section: map[string]any{EnabledKey: true}}
	}
	var needs [][]string
	for _, violation := range Validate(Pillar{Networks: map[string]map[string]any{role: network}}) {
		needs = append(needs, violation.Missing...)
	}
	return needs
}
