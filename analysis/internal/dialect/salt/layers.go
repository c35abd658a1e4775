package salt

import (
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/reclass"
)

// A layers is one mapping of a generated node, as several entries state it. Salt merges in place, so the copies of a
// repeat share one.
type layers struct {
	values  []reclass.Value
	sharers int
}

// merge returns the node's mapping once an entry's own is merged into it. Either may be nil.
func (l *layers) merge(own *layers) *layers {
	switch {
	case own == nil || l == own:
		return l
	case l == nil:
		own.sharers++
		return own
	}
	if l.values[len(l.values)-1] != own.values[0] {
		l.values = append(l.values, own.values[0])
	}
	return l
}

// reach returns how many nodes get what is merged into the mapping. l may be nil.
func (l *layers) reach() int {
	if l == nil {
		return 1
	}
	return l.sharers
}

func layersOf(value reclass.Value) *layers {
	if !value.Exists() {
		return nil
	}
	return &layers{values: []reclass.Value{value}}
}

// eachMember calls visit for each key, with the values that make it up: several only if all of them are mappings.
// The values are only valid during the call.
func (l *layers) eachMember(visit func(name string, values []reclass.Value)) {
	if l == nil {
		return
	}
	if len(l.values) == 1 {
		only := make([]reclass.Value, 1)
		for member := range l.values[0].Items() {
			only[0] = member
			visit(member.Name(), only)
		}
		return
	}
	var names []string
	members := map[string][]reclass.Value{}
	for _, mapping := range l.values {
		for member := range mapping.Items() {
			earlier := members[member.Name()]
			if earlier == nil {
				names = append(names, member.Name())
			} else if earlier[0].Kind() != reclass.Map || member.Kind() != reclass.Map {
				earlier = nil
			}
			members[member.Name()] = append(earlier, member)
		}
	}
	for _, name := range names {
		visit(name, members[name])
	}
}

// setMerged is setRetyped for the values that make up one member.
func setMerged(b *reclass.Builder, path []string, values []reclass.Value) {
	from := values[len(values)-1]
	if len(values) == 1 {
		setRetyped(b, path, from)
		return
	}
	for _, value := range values {
		b.Need(value)
		if value.IsSecret() {
			from = value
		}
	}
	b.SetYAML(path, printMerged(values), from)
}

// printMerged returns text that YAML reads as it would Python's print of the merged value.
func printMerged(values []reclass.Value) string {
	if only := values[0]; len(values) == 1 {
		if only.Kind() == reclass.String || only.Kind().IsUnsure() {
			return strconv.Quote(only.Text())
		}
		return only.String()
	}
	var members []string
	(&layers{values: values}).eachMember(func(name string, values []reclass.Value) {
		if values[0].KeyKind() == reclass.String {
			name = strconv.Quote(name)
		}
		members = append(members, name+": "+printMerged(values))
	})
	return "{" + strings.Join(members, ", ") + "}"
}
