// Package config reads a model's two optional settings files.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/internal/suggest"
)

// The names of the files, which stand in the model's root.
const (
	FileName        = ".k8s-pillar-ls.yml"
	ReclassFileName = "reclass-config.yml"

	// FormulasFolder holds checkouts of formulas, unless the config names other folders.
	FormulasFolder = "formulas"

	misnamedFileName = ".k8s-pillar-ls.yaml"
)

// Layouts lists the values that layout may have.
var Layouts = []string{"cnis", "enabled"}

// A Config holds the settings of one model.
type Config struct {
	Root string
	// Layout is one of Layouts, or empty.
	Layout     string
	Severities map[string]finding.Severity
	// Baseline and Formulas are absolute paths.
	Baseline string
	Formulas []string
	// Schemas holds the path of a schema for each key path that has one.
	Schemas map[string]string
	Reclass *reclass.Options
	// Grains is a mapping of the facts that hold for every machine, or nil.
	Grains *yamldoc.Element

	ruleNames []string
	exclude   []string
	// masterRoot is inventory_base_uri: where the model is on the Salt master.
	masterRoot string
	// texts holds the two files as they were read.
	texts [2]string
}

// An Error is a mistake in a settings file.
type Error struct {
	Span    source.Span
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.Span.File.Path, e.Span.Line(), e.Message)
}

func errorAt(n *yamldoc.Element, format string, args ...any) error {
	return &Error{Span: n.Span(), Message: fmt.Sprintf(format, args...)}
}

// Load reads the settings of the model at root. A mistake in them is an *Error.
func Load(fsys source.FS, root string, ruleNames []string) (*Config, error) {
	c := &Config{Root: root, ruleNames: ruleNames, Reclass: reclass.DefaultOptions(), Severities: map[string]finding.Severity{}}
	c.texts = readTexts(fsys, root)
	options, err := readMapping(fsys, filepath.Join(root, ReclassFileName))
	if err == nil {
		err = c.setReclass(options)
	}
	if err != nil {
		return nil, err
	}
	if base := options.Get("inventory_base_uri"); base != nil {
		c.masterRoot = base.Text
	}
	settings, err := readMapping(fsys, filepath.Join(root, FileName))
	if err != nil {
		return nil, err
	}
	if misnamed, _ := readMapping(fsys, filepath.Join(root, misnamedFileName)); misnamed != nil {
		return nil, errorAt(misnamed, "this file is not read; name it %s", FileName)
	}
	for key, value := range settings.Pairs() {
		if err := c.set(fsys, key, value.Target()); err != nil {
			return nil, err
		}
	}
	if folder := filepath.Join(root, FormulasFolder); settings.Get("formulas") == nil && source.IsFolder(fsys, folder) {
		c.Formulas = []string{folder}
	}
	return c, nil
}

func readTexts(fsys source.FS, root string) (texts [2]string) {
	for i, name := range []string{ReclassFileName, FileName} {
		texts[i], _ = fsys.ReadFile(filepath.Join(root, name))
	}
	return texts
}

// Files returns the paths at which settings are looked for.
func (c *Config) Files() []string {
	return []string{filepath.Join(c.Root, ReclassFileName), filepath.Join(c.Root, FileName), filepath.Join(c.Root, misnamedFileName)}
}

// Exists reports whether the model has a settings file with anything in it.
func (c *Config) Exists() bool { return c.texts != [2]string{} }

// StillHolds reports whether fsys gives the same settings.
func (c *Config) StillHolds(fsys source.FS) bool {
	current, err := Load(fsys, c.Root, c.ruleNames)
	return err == nil && current.texts == c.texts && slices.Equal(current.Formulas, c.Formulas)
}

func readMapping(fsys source.FS, path string) (*yamldoc.Element, error) {
	text, err := fsys.ReadFile(path)
	file := source.NewFile(path, text)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, &Error{Span: file.Span(0, 0), Message: source.Reason(err)}
	}
	switch doc := yamldoc.Parse(file); {
	case len(doc.Errors) > 0:
		return nil, &Error{Span: doc.Errors[0].Span, Message: doc.Errors[0].Message}
	case len(doc.Repeats) > 0 && filepath.Base(path) == FileName:
		return nil, errorAt(doc.Repeats[0].Kept.Key, "%s is set twice", doc.Repeats[0].Kept.Key.Text)
	case doc.Root != nil && doc.Root.Kind != yamldoc.Map && doc.Root.Kind != yamldoc.Null:
		return nil, errorAt(doc.Root, "expected a mapping of settings")
	default:
		return doc.Root, nil
	}
}

func (c *Config) setReclass(options *yamldoc.Element) error {
	err := c.Reclass.Set(options)
	if wrong, ok := errors.AsType[*reclass.OptionError](err); ok {
		return errorAt(wrong.Element, "%s", wrong.Message)
	}
	return err
}

var settingNames = []string{"layout", "rules", "exclude", "baseline", "formulas", "grains", "schemas", "reclass"}

func (c *Config) set(fsys source.FS, key, value *yamldoc.Element) error {
	if !slices.Contains(settingNames, key.Text) {
		return unknown("setting", key, slices.Values(settingNames))
	}
	if value.Kind == yamldoc.Null {
		return nil
	}
	if wantsMapping := key.Text == "rules" || key.Text == "grains" || key.Text == "schemas" || key.Text == "reclass"; wantsMapping && value.Kind != yamldoc.Map {
		return errorAt(key, "%s must be a mapping", key.Text)
	}
	switch key.Text {
	case "layout":
		c.Layout = value.Text
		if !slices.Contains(Layouts, c.Layout) {
			return errorAt(value, "layout must be %s", strings.Join(Layouts, " or "))
		}
	case "rules":
		return c.setSeverities(value)
	case "schemas":
		return c.setSchemas(value)
	case "grains":
		c.Grains = value
	case "baseline":
		if value.Kind != yamldoc.String {
			return errorAt(value, "baseline must be the path of a file")
		}
		c.Baseline = c.absolute(value.Text)
	case "reclass":
		for name := range value.Pairs() {
			if !slices.Contains(reclass.OptionNames(), name.Text) {
				return unknown("reclass option", name, slices.Values(reclass.OptionNames()))
			}
		}
		return c.setReclass(value)
	default:
		return c.setPaths(fsys, key, value)
	}
	return nil
}

func unknown(what string, name *yamldoc.Element, known iter.Seq[string]) error {
	if nearest := suggest.Several(name.Text, known); len(nearest) > 0 {
		return errorAt(name, "unknown %s %q; did you mean %s?", what, name.Text, nearest[0])
	}
	return errorAt(name, "unknown %s %q; choose from %s", what, name.Text, strings.Join(slices.Collect(known), ", "))
}

func (c *Config) setSeverities(rules *yamldoc.Element) error {
	for rule, value := range rules.Pairs() {
		if !slices.Contains(c.ruleNames, rule.Text) {
			return unknown("rule", rule, slices.Values(c.ruleNames))
		}
		name := value.Target().Text
		// YAML reads a bare off as false.
		if value.Target().Kind == yamldoc.Bool && name == "False" {
			name = finding.Off.String()
		}
		severity, ok := finding.ParseSeverity(name)
		if !ok {
			return errorAt(value, "the severity of %s must be one of %s", rule.Text, strings.Join(finding.SeverityNames, ", "))
		}
		c.Severities[rule.Text] = severity
	}
	return nil
}

func (c *Config) setPaths(fsys source.FS, key, value *yamldoc.Element) error {
	items := []*yamldoc.Element{value}
	if value.Kind == yamldoc.List {
		items = slices.Collect(value.Items())
	}
	for _, item := range items {
		text := item.Target().Text
		switch {
		case item.Target().Kind != yamldoc.String:
			return errorAt(item, "%s must be a list of paths", key.Text)
		case key.Text == "formulas":
			if !source.IsFolder(fsys, c.absolute(text)) {
				return errorAt(item, "there is no folder %s", c.absolute(text))
			}
			c.Formulas = append(c.Formulas, c.absolute(text))
		case !doublestar.ValidatePattern(text):
			return errorAt(item, "%q is no valid pattern", text)
		default:
			pattern := strings.Trim(strings.TrimPrefix(text, "./"), "/")
			c.exclude = append(c.exclude, pattern, pattern+"/**")
		}
	}
	return nil
}

func (c *Config) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.Root, filepath.FromSlash(path))
}

// Folder returns where nodes_uri or classes_uri is in this checkout. An absolute one is the Salt master's path.
func (c *Config) Folder(uri string) string {
	uri = strings.TrimPrefix(uri, "yaml_fs://")
	if strings.HasPrefix(uri, "/") && !source.Within(c.Root, filepath.Clean(uri)) {
		below, found := strings.CutPrefix(uri, strings.TrimSuffix(c.masterRoot, "/")+"/")
		uri = filepath.Base(uri)
		if found && c.masterRoot != "" {
			uri = below
		}
	}
	return c.absolute(uri)
}

// Relative returns path from the root, with slashes.
func (c *Config) Relative(path string) string {
	if relative, err := filepath.Rel(c.Root, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Place returns a span's file from the root, and its line.
func (c *Config) Place(span source.Span) string {
	return fmt.Sprintf("%s:%d", c.Relative(span.File.Path), span.Line())
}

// Excludes reports whether findings in the file at path are unwanted.
func (c *Config) Excludes(path string) bool {
	return slices.ContainsFunc(c.exclude, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, c.Relative(path))
	})
}
