package jinja

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
)

// A survey finds all that a template can read of the host's data, whatever that is. It is a render in which the data is
// a mapping that has every key, every condition is unknown, and no failure ends more than its own tag.
// Whatever it cannot follow, it takes to be read whole.

// AnyName stands for a key that the data's author chooses, and for a list's item.
const AnyName = "⁕"

// A Use is what templates do with the value at one path.
type Use struct {
	// Members has AnyName if the templates loop over the value.
	Members map[string]*Use
	// Places are the tags that read it.
	Places []source.Span
	// Default is a scalar that stands in for it, and Compared are the texts that it is compared with.
	Default  Value
	Compared []string
	// IsOptional is set if some template does without it, and IsWhole if one passes on all that is below it.
	IsOptional, IsWhole bool
}

// mostPlaces is more than anyone reads.
const mostPlaces = 30

// Member returns the use of a member, which it adds if need be.
func (u *Use) Member(name string) *Use {
	if u.Members[name] == nil {
		if u.Members == nil {
			u.Members = map[string]*Use{}
		}
		u.Members[name] = new(Use)
	}
	return u.Members[name]
}

// Reaches reports whether the value at a path below is read.
func (u *Use) Reaches(path []string) bool {
	if u == nil || u.IsWhole || len(path) == 0 {
		return u != nil
	}
	return u.Members[path[0]].Reaches(path[1:]) || u.Members[AnyName].Reaches(path[1:])
}

// Add takes in what other templates do.
func (u *Use) Add(other *Use) {
	for name, member := range other.Members {
		u.Member(name).Add(member)
	}
	for _, place := range other.Places {
		u.addPlace(place)
	}
	for _, text := range other.Compared {
		u.addCompared(text)
	}
	u.addDefault(other.Default)
	u.IsOptional = u.IsOptional || other.IsOptional
	u.IsWhole = u.IsWhole || other.IsWhole
}

func (u *Use) addPlace(place source.Span) {
	if len(u.Places) < mostPlaces && !slices.Contains(u.Places, place) {
		u.Places = append(u.Places, place)
	}
}

func (u *Use) addCompared(text string) {
	if !slices.Contains(u.Compared, text) {
		u.Compared = append(u.Compared, text)
	}
}

func (u *Use) addDefault(v Value) {
	if u.Default.kind == None && v.kind <= String && v.String() != "" && !strings.Contains(v.text, AnyName) {
		u.Default = v
	}
}

// A Survey is for one render.
type Survey struct {
	Root Use
	// Matching returns the templates whose name fits a pattern, in which AnyName stands for any text.
	Matching func(pattern string) []*Template

	render *Render
	// running holds the macros, templates and mappings that are being gone through, since a recursion would never end.
	running map[any]bool
}

// Data returns what stands for the host's data.
func (s *Survey) Data() Value { return probe{s, &s.Root, new(Path), 0}.value() }

// useOf returns nil for a value that is none of the host's data.
func (s *Survey) useOf(v Value) *Use {
	if v.kind != Map || v.Origin() == nil {
		return nil
	}
	use := &s.Root
	for _, name := range v.Origin().Names() {
		use = use.Member(name)
	}
	return use
}

// A probe is the source of a mapping that has every key, and notes those that are asked for.
type probe struct {
	survey *Survey
	use    *Use
	path   *Path
	depth  int
}

// deepestProbe ends the walk of whatever goes through all of a value.
const deepestProbe = 14

func (p probe) value() Value { return NewDict(p).Value().At(p.path) }

func (p probe) Get(key Key) (Value, bool) {
	if p.depth >= deepestProbe {
		p.use.IsWhole = true
		return unknownMember, true
	}
	name := key.Text
	if key.Kind != String || strings.Contains(name, AnyName) {
		name = AnyName
	}
	member := p.use.Member(name)
	member.addPlace(*p.survey.render.at)
	return probe{p.survey, member, p.path.Child(name), p.depth + 1}.value(), true
}

func (probe) Keys() ([]Key, bool) { return []Key{Name(AnyName)}, false }

func (probe) HasKeys() bool { return true }
