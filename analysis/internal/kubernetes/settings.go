package kubernetes

import (
	"slices"
	"strconv"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/schema"
)

// A Setting is a value of a CNI, wherever the layouts let it be written.
type Setting struct {
	Name string
	// Path is where the value stands below network, and Value what is there. A mapping may be written in several
	// places at once; these are then of the most current one.
	Path  []string
	Value reclass.Value
	// Members holds a mapping's members or a list's items.
	Members []*Setting
}

// SettingOf returns a value that is written in one place as a setting.
func SettingOf(value reclass.Value) *Setting {
	setting := &Setting{Name: value.Name()}
	setting.overlay(nil, value)
	return setting
}

// Member returns the named member, or nil. s may be nil.
func (s *Setting) Member(name string) *Setting {
	if s == nil {
		return nil
	}
	if at := slices.IndexFunc(s.Members, func(member *Setting) bool { return member.Name == name }); at >= 0 {
		return s.Members[at]
	}
	return nil
}

// Get returns the value at a path below s, which is Absent if there is none.
func (s *Setting) Get(path ...string) reclass.Value {
	for _, name := range path {
		s = s.Member(name)
	}
	if s == nil {
		return reclass.Value{}
	}
	return s.Value
}

// IsMapping reports whether the setting's members have names.
func (s *Setting) IsMapping() bool { return !s.Value.Exists() || s.Value.Kind() == reclass.Map }

func (s *Setting) add(name string, path []string, value reclass.Value) {
	member := s.Member(name)
	if member == nil {
		member = &Setting{Name: name}
		s.Members = append(s.Members, member)
	}
	member.overlay(path, value)
}

func (s *Setting) overlay(path []string, value reclass.Value) {
	if value.Kind() == reclass.Null && len(s.Members) > 0 {
		return
	}
	if value.Kind() != reclass.Map || !s.IsMapping() {
		s.Members = nil
	}
	s.Path, s.Value = path, value
	index := 0
	for item := range value.Items() {
		name := item.Name()
		if value.Kind() == reclass.List {
			name = strconv.Itoa(index)
		}
		s.add(name, append(slices.Clip(path), name), item)
		index++
	}
}

// Settings gathers what a network section says about one CNI: its section in the other layout, overlaid by its section
// in this one. The flat keys lie below those, or on top while engine is there, as they do for the formulas.
// active decides whose the flat keys are that several CNIs share.
func Settings(section reclass.Value, cni string, layout Layout, active bool) *Setting {
	settings := &Setting{Name: cni}
	if section.Kind() != reclass.Map {
		return settings
	}
	if section.Get(EngineKey).Exists() {
		settings.addSections(section, layout)
		settings.addFlatKeys(section, active)
	} else {
		settings.addFlatKeys(section, active)
		settings.addSections(section, layout)
	}
	return settings
}

func (s *Setting) addFlatKeys(section reclass.Value, active bool) {
	for member := range section.Items() {
		homes, _ := Homes(member.Name())
		for _, home := range homes {
			value := section.Get(home.Key.Flat...)
			if home.CNI != s.Name || !value.Exists() || !active && IsShared(member.Name()) {
				continue
			}
			// An empty section does not keep the flat keys from counting.
			if s.Value.Kind() == reclass.Null {
				s.Value = reclass.Value{}
			}
			s.add(home.Key.Name, home.Key.Flat, value)
		}
	}
}

func (s *Setting) addSections(section reclass.Value, layout Layout) {
	other, own := Section(s.Name, layout.Other()), Section(s.Name, layout)
	if other == own {
		other = nil
	}
	for _, key := range []*schema.Key{other, own} {
		if key != nil && section.Get(key.Name).Exists() {
			s.overlay([]string{key.Name}, section.Get(key.Name))
		}
	}
}

// IsShared reports whether the meaning of a flat key depends on the node's CNI.
func IsShared(flatKey string) bool {
	homes, _ := Homes(flatKey)
	// Calico once had a version of its own.
	return len(homes) > 1 || flatKey == "version"
}
