package reclass

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// lenientOptions are those that only let a node render which would otherwise fail.
var lenientOptions = []string{
	"allow_none_override", "allow_scalar_over_dict", "allow_scalar_over_list", "allow_list_over_scalar", "allow_dict_over_scalar",
	"ignore_class_notfound",
}

// Loosened returns the options with what a mapping of settings adds to them: lenient options and class mappings.
// It returns nil if that is nothing. The error is for a pattern that cannot be used.
func (o *Options) Loosened(settings Value) (*Options, error) {
	loosened := *o
	setters := loosened.setters()
	added := slices.DeleteFunc(slices.Clone(lenientOptions), func(name string) bool {
		return !settings.Get(name).Kind().IsScalar() || !settings.Get(name).IsTrue()
	})
	if slices.Contains(added, "ignore_class_notfound") {
		added = append(added, "ignore_class_notfound_regexp")
	}
	if o.classMappings == nil {
		added = append(added, "class_mappings")
	}
	for _, name := range added {
		value := settings.Get(name)
		if !value.IsTrue() {
			continue
		}
		if err := setters[name](value.asElement()); err != nil {
			return nil, fmt.Errorf("%s %w", name, err)
		}
		loosened.Additions += name + "=" + value.String() + " "
	}
	if loosened.Additions == "" {
		return nil, nil
	}
	return &loosened, nil
}

// asElement returns a scalar, or a list of them, as if it stood in a settings file.
func (v Value) asElement() *yamldoc.Element {
	quoted := []string{strconv.Quote(v.Text())}
	if v.Kind() == List {
		quoted = nil
	}
	for item := range v.Items() {
		quoted = append(quoted, strconv.Quote(item.asSetting()))
	}
	list, _ := yamldoc.ParseValue("[" + strings.Join(quoted, ", ") + "]") // Go's escapes are a subset of YAML's
	return list
}

// asSetting spells a class mapping with target and class as the Salt formula writes it into the master's config.
func (v Value) asSetting() string {
	if v.Kind() == Map {
		return v.Get("target").Text() + " " + v.Get("class").Text()
	}
	return v.Text()
}

// MapsClasses reports whether the options give classes to nodes, and so may change one that renders.
func (o *Options) MapsClasses() bool { return o.classMappings != nil }
