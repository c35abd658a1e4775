// Package kubernetes reads what a node's network sections mean, in whichever layout they are written.
package kubernetes

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// The keys on the way to a network section, which is kubernetes:ROLE:network.
const (
	Formula = "kubernetes"
	Key     = "network"

	Master = "master"
	Pool   = "pool"
	// Common has a network section in many models, but no template reads it.
	Common = "common"
)

var (
	// Roles lists the roles whose network section the formula reads.
	Roles = []string{Master, Pool}
	// AllRoles adds Common.
	AllRoles = []string{Master, Pool, Common}
)

// Path returns the path of a role's network section, or of something in it.
func Path(role string, below ...string) []string {
	return append([]string{Formula, role, Key}, below...)
}

// Split reports whether path is in a network section, and if so in which role's and where.
func Split(path []string) (role string, below []string, ok bool) {
	if len(path) < 3 || path[0] != Formula || path[2] != Key || !slices.Contains(AllRoles, path[1]) {
		return "", nil, false
	}
	return path[1], path[3:], true
}

// Member returns the member of one class's mapping, which may still have a prefix on its key.
func Member(mapping reclass.Value, name string) (value reclass.Value, overrides bool) {
	if mapping.Kind() != reclass.Map {
		return reclass.Value{}, false
	}
	for member := range mapping.Items() {
		if bare, _, _ := mapping.Pillar().Options.SplitKey(member.Name()); bare == name {
			value = member
		}
	}
	if key := value.Written().Key; key != nil && key.Kind == yamldoc.String {
		_, overrides, _ = mapping.Pillar().Options.SplitKey(key.Text)
	}
	return value, overrides
}
