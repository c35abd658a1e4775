package kubernetes

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/reclass"
)

// Switches are the three ways in which a network section can choose CNIs. Each is Absent or empty if it is not used.
type Switches struct {
	Engine, List reclass.Value
	Flags        []Flag
}

// A Flag is the enabled key of one CNI's section.
type Flag struct {
	CNI   string
	Value reclass.Value
}

// ReadSwitches finds the switches of a network section.
func ReadSwitches(section reclass.Value) Switches {
	var s Switches
	s.Engine, _ = Member(section, EngineKey)
	s.List, _ = Member(section, CNIsKey)
	for _, key := range Keys().Members {
		if key.CNI == "" {
			continue
		}
		settings, _ := Member(section, key.Name)
		if flag, _ := Member(settings, EnabledKey); flag.Exists() {
			s.Flags = append(s.Flags, Flag{key.CNI, flag})
		}
	}
	return s
}

// Exist reports whether any switch is used.
func (s Switches) Exist() bool { return s.Engine.Exists() || s.List.Exists() || len(s.Flags) > 0 }

// IsUnsure reports whether a switch does not resolve.
func (s Switches) IsUnsure() bool {
	unsure := func(v reclass.Value) bool { return v.Kind().IsUnsure() }
	return unsure(s.Engine) || unsure(s.List) || slices.ContainsFunc(s.Items(), unsure) ||
		slices.ContainsFunc(s.Flags, func(f Flag) bool { return unsure(f.Value) })
}

// Items returns the entries of cnis. The formula's test also passes for one name without a list.
func (s Switches) Items() []reclass.Value {
	if s.List.Kind() == reclass.String {
		return []reclass.Value{s.List}
	}
	if s.List.Kind() != reclass.List {
		return nil
	}
	return slices.Collect(s.List.Items())
}

// Listed returns the CNIs in cnis, sorted.
func (s Switches) Listed() []string {
	var names []string
	for _, item := range s.Items() {
		names = append(names, item.String())
	}
	return AsSet(names)
}

// ByEngine returns the CNI that engine names, if it names one.
func (s Switches) ByEngine() []string {
	if !s.Engine.Exists() || s.Engine.Kind() == reclass.Null || s.Engine.Text() == NoEngine {
		return nil
	}
	return []string{s.Engine.String()}
}

// Flagged returns the CNIs whose flag is on, or off, sorted.
func (s Switches) Flagged(on bool) []string {
	var names []string
	for _, flag := range s.Flags {
		if flag.Value.IsTrue() == on {
			names = append(names, flag.CNI)
		}
	}
	return AsSet(names)
}

// Active returns the CNIs that are meant to run, sorted. Where switches of both layouts exist, layout decides.
func (s Switches) Active(layout Layout) []string {
	if s.List.Exists() && (layout == CNIs || len(s.Flags) == 0 && !s.Engine.Exists()) {
		return s.Listed()
	}
	// The formulas that read flags still turn engine into one.
	return AsSet(append(s.Flagged(true), s.ByEngine()...))
}

// Place returns the switch that best stands for the choice, or the one that turns the given CNI on.
func (s Switches) Place(layout Layout, cni string) reclass.Value {
	flag := slices.IndexFunc(s.Flags, func(f Flag) bool { return f.Value.IsTrue() && (f.CNI == cni || cni == "") })
	switch {
	case s.List.Exists() && (layout == CNIs || flag < 0 && !s.Engine.Exists()):
		if item := slices.IndexFunc(s.Items(), func(v reclass.Value) bool { return v.Text() == cni }); item >= 0 {
			return s.Items()[item]
		}
		return s.List
	case flag >= 0:
		return s.Flags[flag].Value
	case s.Engine.Exists() || len(s.Flags) == 0:
		return s.Engine
	}
	return s.Flags[0].Value
}

// Disagreement says how switches of different layouts contradict each other, or returns "".
func (s Switches) Disagreement() string {
	listed, byEngine := s.Listed(), s.ByEngine()
	in := func(set []string) func(string) bool {
		return func(name string) bool { return slices.Contains(set, name) }
	}
	switch {
	case s.IsUnsure():
	case s.List.Exists() && s.Engine.Exists() && !slices.Equal(listed, byEngine):
		return fmt.Sprintf("engine chooses %s but cnis chooses %s", Spell(byEngine), Spell(listed))
	case s.List.Exists() && (slices.ContainsFunc(s.Flagged(false), in(listed)) || len(Without(s.Flagged(true), listed)) > 0):
		return fmt.Sprintf("cnis chooses %s but the enabled keys choose %s", Spell(listed), Spell(s.Flagged(true)))
	case slices.ContainsFunc(s.Flagged(false), in(byEngine)):
		return fmt.Sprintf("engine chooses %s but its enabled key is false", Spell(byEngine))
	}
	return ""
}

// AsSet sorts names and drops repeats, in place.
func AsSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// Without returns the names that are not in others.
func Without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// Spell lists CNIs for a sentence. It repeats only known names, since any other text may come from a secret.
func Spell(cnis []string) string {
	if len(cnis) == 0 {
		return "no CNI"
	}
	names := slices.Clone(cnis)
	for i, name := range names {
		if Section(name, Enabled) == nil {
			names[i] = "an unknown CNI"
		}
	}
	return strings.Join(names, " and ")
}
