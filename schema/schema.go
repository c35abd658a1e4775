// Package schema states what salt-formula-kubernetes reads in a network section: every key with its type,
// default, description and former place. All of it is in network.json; the Go code only looks things up.
package schema

import (
	_ "embed"
	"slices"
)

// JSON is the JSON Schema, which needs no other file.
//
//go:embed network.json
var JSON string

// A Layout is one of the two current ways to choose CNIs.
type Layout string

// The layouts.
const (
	// CNIs lists them: cnis: [calico].
	CNIs Layout = "cnis"
	// Enabled switches each one on in its section: calico: {enabled: true}.
	Enabled Layout = "enabled"
)

// Layouts lists both layouts, the default first.
var Layouts = []Layout{CNIs, Enabled}

// Other returns the layout that is not l.
func (l Layout) Other() Layout {
	if l == CNIs {
		return Enabled
	}
	return CNIs
}

// Formulas says which versions of the formula read the layout.
func (l Layout) Formulas() string {
	if l == CNIs {
		return "salt-formula-kubernetes from commit 263ee60 (6 March 2018) until just before d389a5a; later ones ignore cnis"
	}
	return "salt-formula-kubernetes from commit d389a5a (12 March 2018) on; earlier ones ignore enabled"
}

// The keys that choose CNIs, and the names with a meaning of their own.
const (
	EngineKey  = "engine"
	CNIsKey    = "cnis"
	EnabledKey = "enabled"

	NoEngine     = "none"
	Calico       = "calico"
	OpenContrail = "opencontrail"
	Genie        = "genie"
)

// Sections returns the section of each CNI that a layout has.
func Sections(layout Layout) []*Key {
	return slices.DeleteFunc(Network().MembersIn(layout), func(key *Key) bool { return key.CNI == "" })
}

// Section returns the key that holds a CNI's settings in a layout, or nil if the layout has no such CNI.
func Section(cni string, layout Layout) *Key {
	for _, key := range Network().Members {
		if key.CNI == cni && cni != "" && key.IsIn(layout) {
			return key
		}
	}
	return nil
}

// CNINames returns the name of each CNI that a layout has.
func CNINames(layout Layout) []string {
	var names []string
	for _, section := range Sections(layout) {
		names = append(names, section.CNI)
	}
	return names
}

// A Home is where the value of a flat key belongs now.
type Home struct {
	CNI string
	Key *Key
}

// Homes returns the places for a key of the flat layout: several when the node's CNI decides, and none for a key
// that nothing reads any more. isFlat is false for any other key.
func Homes(name string) (homes []Home, isFlat bool) {
	homes = catalogue().homes[name]
	return homes, homes != nil || slices.Contains(catalogue().retired, name)
}

// Period says in a few words which formulas read the layout.
func (l Layout) Period() string {
	if l == CNIs {
		return "formulas of 6 to 12 March 2018 only"
	}
	return "formulas since 12 March 2018"
}
