package reclass

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// Options are the settings of reclass-config.yml that affect results.
type Options struct {
	Engine               Engine
	NodesURI, ClassesURI string
	ComposeNodeName      bool
	// HasWildcards lets a class entry be a pattern.
	HasWildcards bool
	// Additions spells what Loosened has added. Options of one model with equal additions are equal.
	Additions string

	Delimiter, Escape              string
	ReferenceOpen, ReferenceClose  string
	QueryOpen, QueryClose          string
	OverridePrefix, ConstantPrefix string

	allowNoneOverride                        bool
	allowScalarOverDict, allowScalarOverList bool
	allowListOverScalar, allowDictOverScalar bool
	strictConstants                          bool
	ignoreOverwrittenMissing                 bool
	groupErrors                              bool
	ignoreClassNotFound                      bool
	ignoredClasses                           []*pattern
	automaticParameters                      bool
	defaultEnvironment                       string
	scalarParameters                         string
	classMappings                            []classMapping
	mappingsMatchPath                        bool
	inventoryIgnoresFailedNode               bool
	// compatibilityFlags are those of reclass-rs, in lower case and without separators.
	compatibilityFlags []string
}

// DefaultOptions returns reclass's own defaults.
func DefaultOptions() *Options {
	return &Options{
		NodesURI: "nodes", ClassesURI: "classes",
		Delimiter: ":", Escape: `\`,
		ReferenceOpen: "${", ReferenceClose: "}", QueryOpen: "$[", QueryClose: "]",
		OverridePrefix: "~", ConstantPrefix: "=",
		strictConstants: true, ignoreOverwrittenMissing: true, groupErrors: true,
		automaticParameters: true, defaultEnvironment: "base",
	}
}

// An OptionError is a setting that cannot be used.
type OptionError struct {
	Element *yamldoc.Element
	Message string
}

func (e *OptionError) Error() string { return e.Message }

type optionSetter func(value *yamldoc.Element) error

func (o *Options) setters() map[string]optionSetter {
	return map[string]optionSetter{
		"nodes_uri":                             setText(&o.NodesURI),
		"classes_uri":                           setText(&o.ClassesURI),
		"compose_node_name":                     setFlag(&o.ComposeNodeName),
		"delimiter":                             setText(&o.Delimiter),
		"escape_character":                      setText(&o.Escape),
		"reference_sentinels":                   setPair(&o.ReferenceOpen, &o.ReferenceClose),
		"export_sentinels":                      setPair(&o.QueryOpen, &o.QueryClose),
		"dict_key_override_prefix":              setText(&o.OverridePrefix),
		"dict_key_constant_prefix":              setText(&o.ConstantPrefix),
		"allow_none_override":                   setFlag(&o.allowNoneOverride),
		"allow_scalar_over_dict":                setFlag(&o.allowScalarOverDict),
		"allow_scalar_over_list":                setFlag(&o.allowScalarOverList),
		"allow_list_over_scalar":                setFlag(&o.allowListOverScalar),
		"allow_dict_over_scalar":                setFlag(&o.allowDictOverScalar),
		"strict_constant_parameters":            setFlag(&o.strictConstants),
		"ignore_overwritten_missing_references": setFlag(&o.ignoreOverwrittenMissing),
		"group_errors":                          setFlag(&o.groupErrors),
		"ignore_class_notfound":                 setFlag(&o.ignoreClassNotFound),
		"ignore_class_notfound_regexp":          setEach(&o.ignoredClasses, o.compileClassPattern),
		"automatic_parameters":                  setFlag(&o.automaticParameters),
		"default_environment":                   setText(&o.defaultEnvironment),
		"scalar_parameters":                     setText(&o.scalarParameters),
		"class_mappings":                        setEach(&o.classMappings, parseClassMapping),
		"class_mappings_match_path":             setFlag(&o.mappingsMatchPath),
		RustFlagsOption:                         setEach(&o.compatibilityFlags, parseRustFlag),
		"inventory_ignore_failed_node":          setFlag(&o.inventoryIgnoresFailedNode),
	}
}

// OptionNames lists the options that Set acts on.
func OptionNames() []string { return slices.Sorted(maps.Keys(new(Options).setters())) }

// Set applies a mapping of options. Like reclass, it ignores the names that it does not know.
func (o *Options) Set(mapping *yamldoc.Element) error {
	setters := o.setters()
	for key, value := range mapping.Pairs() {
		if set := setters[key.Text]; set != nil && (o.Engine != Rust || slices.Contains(rustOptions, key.Text)) {
			if err := set(value.Target()); err != nil {
				return &OptionError{Element: value, Message: fmt.Sprintf("%s %v", key.Text, err)}
			}
		}
	}
	return nil
}

// setFlag goes by Python's truth, so the string "false" turns an option on, as it does in reclass.
func setFlag(flag *bool) optionSetter {
	return func(value *yamldoc.Element) error {
		number, isNumber := yamldoc.Number(value.Kind, value.Text)
		*flag = isNumber && number.Sign() != 0 || value.Kind == yamldoc.String && value.Text != "" || len(value.Children()) > 0
		return nil
	}
}

func setText(text *string) optionSetter {
	return func(value *yamldoc.Element) error {
		switch {
		case value.Kind == yamldoc.Null || value.Kind == yamldoc.Bool && value.Text == "False":
		case !value.IsScalar() || value.Text == "":
			return errors.New("must be text")
		default:
			*text = value.Text
		}
		return nil
	}
}

func setPair(opener, closer *string) optionSetter {
	return func(value *yamldoc.Element) error {
		items := slices.Collect(value.Items())
		if len(items) != 2 || setText(opener)(items[0].Target()) != nil || setText(closer)(items[1].Target()) != nil {
			return errors.New("must be a list of two strings, such as ['${', '}']")
		}
		return nil
	}
}

func setEach[T any](list *[]T, parse func(string) (T, error)) optionSetter {
	return func(value *yamldoc.Element) error {
		items := slices.Collect(value.Items())
		if value.Kind != yamldoc.List && value.Kind != yamldoc.Null {
			items = append(items, value)
		}
		*list = nil
		for _, item := range items {
			item = item.Target()
			if item.Kind != yamldoc.String {
				return errors.New("must be a list of strings")
			}
			parsed, err := parse(item.Text)
			if err != nil {
				return fmt.Errorf("has a faulty entry on line %d: %w", item.Span().Line(), err)
			}
			*list = append(*list, parsed)
		}
		return nil
	}
}

// IgnoresMissing reports whether reclass skips the named class when it does not exist.
func (o *Options) IgnoresMissing(class string) (bool, error) {
	if !o.ignoreClassNotFound {
		return false, nil
	}
	for _, pattern := range o.ignoredClasses {
		match, err := pattern.find(class)
		if err != nil {
			return false, fmt.Errorf("a pattern of ignore_class_notfound_regexp %w", err)
		}
		if match != nil {
			return true, nil
		}
	}
	return o.ignoredClasses == nil, nil
}
