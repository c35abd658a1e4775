// Package config finds out what kind of model a folder is, and reads its optional settings files.
package config

import (
	"errors"
	"fmt"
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
	Kind Kind
	// ClassPrefix is where the classes of a Library are mounted, with a slash after each folder.
	ClassPrefix string
	// Project is the folder that Kapitan is run in.
	Project string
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
	// base is where nodes_uri and classes_uri start from, and home where the paths in our own file do.
	base, home string
	// texts holds each file that was looked for, as it was read.
	texts map[string]string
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

func (c *Config) setReclass(options *yamldoc.Element) error {
	err := c.Reclass.Set(options)
	if wrong, ok := errors.AsType[*reclass.OptionError](err); ok {
		return errorAt(wrong.Element, "%s", wrong.Message)
	}
	return err
}

var settingNames = []string{"layout", "rules", "exclude", "baseline", "formulas", "grains", "schemas", "backend", "reclass"}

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
	case "backend":
		// Load has read it.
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

// Relative returns path from the root, with slashes.
func (c *Config) Relative(path string) string { return relative(c.Root, path) }

func relative(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func (c *Config) absolute(path string) string { return join(c.home, path) }

// Place returns a span's file from the root, and its line.
func (c *Config) Place(span source.Span) string {
	return fmt.Sprintf("%s:%d", c.Relative(span.File.Path), span.Line())
}

// Excludes reports whether findings in the file at path are unwanted.
func (c *Config) Excludes(path string) bool {
	return slices.ContainsFunc(c.exclude, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, relative(c.home, path))
	})
}
