package kubernetes

import (
	"slices"
	"sync"

	"k8s-pillar-ls/schema"
)

// A Layout is one of the two current ways to choose CNIs.
type Layout string

// The layouts.
const (
	// CNIs lists them: cnis: [calico].
	CNIs Layout = "cnis"
	// Enabled switches each one on in its section: calico: {enabled: true}.
	Enabled Layout = "enabled"
)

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

// Period says the same in a few words.
func (l Layout) Period() string {
	if l == CNIs {
		return "formulas of 6 to 12 March 2018 only"
	}
	return "formulas since 12 March 2018"
}

// Reads reports whether the formulas of the layout read a key.
func (l Layout) Reads(key *schema.Key) bool { return key.Only == "" || key.Only == string(l) }

// MembersOf returns the keys below another that the layout has.
func (l Layout) MembersOf(key *schema.Key) []*schema.Key {
	return slices.DeleteFunc(slices.Clone(key.Members), func(member *schema.Key) bool { return !l.Reads(member) || member.Deprecated })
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

// Keys describes a network section in all layouts at once, which is history that no one formula has.
var Keys = sync.OnceValue(func() *schema.Key { return schema.Builtin().At(Path(Pool)...) })

// Sections returns the section of each CNI that a layout has.
func Sections(layout Layout) []*schema.Key {
	return slices.DeleteFunc(layout.MembersOf(Keys()), func(key *schema.Key) bool { return key.CNI == "" })
}

// Section returns the key that holds a CNI's settings in a layout, or nil if the layout has no such CNI.
func Section(cni string, layout Layout) *schema.Key {
	for _, key := range Keys().Members {
		if key.CNI == cni && cni != "" && layout.Reads(key) {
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
	Key *schema.Key
}

var homesByFlatKey = sync.OnceValue(func() map[string][]Home {
	homes := map[string][]Home{}
	for _, section := range Keys().Members {
		for _, key := range section.Members {
			if section.WasFlat && key.Flat != nil {
				homes[key.Flat[0]] = append(homes[key.Flat[0]], Home{section.CNI, key})
			}
		}
	}
	return homes
})

// Homes returns the places for a key of the flat layout: several when the node's CNI decides, and none for a key
// that nothing reads any more. isFlat is false for any other key.
func Homes(name string) (homes []Home, isFlat bool) {
	homes = homesByFlatKey()[name]
	return homes, homes != nil || slices.Contains(Keys().Retired, name)
}

// Needs returns the keys, as paths from the CNI's section, that a role needs to run a CNI.
func Needs(schemas *schema.Set, cni, role string, layout Layout) [][]string {
	section := Section(cni, layout).Name
	network := map[string]any{CNIsKey: []any{cni}, section: map[string]any{}}
	if layout == Enabled {
		network = map[string]any{section: map[string]any{EnabledKey: true}}
	}
	var needs [][]string
	for _, violation := range schemas.Validate(map[string]any{Formula: map[string]any{role: map[string]any{Key: network}}}) {
		needs = append(needs, violation.Missing...)
	}
	return needs
}
