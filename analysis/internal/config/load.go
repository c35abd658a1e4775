package config

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// Load reads the settings of the model at root. A mistake in them is an *Error.
func Load(fsys source.FS, root string, ruleNames []string) (*Config, error) {
	c := &Config{Root: root, home: root, ruleNames: ruleNames, Severities: map[string]finding.Severity{}, texts: map[string]string{}}
	options, err := c.read(fsys, filepath.Join(root, ReclassFileName))
	if err != nil {
		return nil, err
	}
	c.base = baseOf(fsys, root, options)
	if base := options.Get("inventory_base_uri"); base != nil {
		c.masterRoot = base.Text
	}
	project, flags, err := c.readKapitan(fsys)
	if err != nil {
		return nil, err
	}
	c.Project = cmp.Or(project, filepath.Dir(root))
	c.findKind(fsys, project != "", options)
	settings, err := c.readOwn(fsys)
	if err != nil {
		return nil, err
	}
	engine, err := c.chooseEngine(settings.Get("backend"), flags, options)
	if err != nil {
		return nil, err
	}
	if c.Kind == Kapitan && settings.Get("backend") == nil && flags.backend() == nil {
		if err := c.refuseOmegaconf(fsys); err != nil {
			return nil, err
		}
	}
	c.Reclass = reclass.OptionsOf(engine)
	if c.Kind == Kapitan {
		flags.applyTo(c.Reclass)
	}
	// Without Kapitan, reclass-rs has the usual folder.
	if c.Kind == Kapitan && project == "" && !has(fsys, c.base, targetsFolder) {
		c.Reclass.NodesURI = nodesFolder
	}
	if err := c.setReclass(options); err != nil {
		return nil, err
	}
	for key, value := range settings.Pairs() {
		if err := c.set(fsys, key, value.Target()); err != nil {
			return nil, err
		}
	}
	if folder := c.absolute(FormulasFolder); settings.Get("formulas") == nil && source.IsFolder(fsys, folder) {
		c.Formulas = []string{folder}
	}
	return c, nil
}

// findKind goes by what is in the folder. options, from reclass's own file, may be nil.
func (c *Config) findKind(fsys source.FS, hasKapitanFile bool, options *yamldoc.Element) {
	hasFolder := func(name string) bool { return source.IsFolder(fsys, filepath.Join(c.base, name)) }
	nodes := options.Get("nodes_uri")
	usesTargets := nodes == nil && !hasFolder(nodesFolder) || nodes != nil && filepath.Base(nodes.Text) == targetsFolder
	switch {
	case hasKapitanFile || hasFolder(targetsFolder) && usesTargets || options.Get(reclass.RustFlagsOption) != nil:
		c.Kind = Kapitan
	case hasFolder(classesFolder) || options != nil:
	case isPillarTree(fsys, c.Root):
		c.Kind = Pillars
	case !hasFolder(nodesFolder):
		if prefix, found := prefixAmong(fsys, c.Root, includedNames(fsys, c.Root)); found {
			c.Kind, c.ClassPrefix = Library, prefix
		}
	}
}

// readOwn reads our own file. Most kinds of model lie in a larger project, and take the one there if they have none.
func (c *Config) readOwn(fsys source.FS) (*yamldoc.Element, error) {
	top := c.Root
	if c.Kind != Salt {
		top = cmp.Or(source.RepositoryOf(fsys, c.Root), c.Project)
	}
	for dir := c.Root; source.Within(top, dir); dir = filepath.Dir(dir) {
		if misnamed, _ := c.read(fsys, filepath.Join(dir, misnamedFileName)); misnamed != nil {
			return nil, errorAt(misnamed, "this file is not read; name it %s", FileName)
		}
		settings, err := c.read(fsys, filepath.Join(dir, FileName))
		if err != nil || settings != nil {
			c.home = dir
			return settings, err
		}
		if dir == top {
			break
		}
	}
	return nil, nil
}

// backends holds the values of the setting backend.
var backends = map[string]reclass.Engine{"reclass": reclass.Standard, "kapitan": reclass.Fork, "reclass-rs": reclass.Rust}

// chooseEngine lets the setting, which may be nil, overrule what the files suggest.
func (c *Config) chooseEngine(setting *yamldoc.Element, flags kapitanFlags, options *yamldoc.Element) (reclass.Engine, error) {
	switch {
	case c.Kind == Pillars:
		return reclass.Plain, nil
	case setting != nil && setting.Kind != yamldoc.Null:
		engine, isKnown := backends[setting.Text]
		if !isKnown {
			return 0, unknown("backend", setting, slices.Values(slices.Sorted(maps.Keys(backends))))
		}
		if c.Kind == Kapitan && engine == reclass.Standard {
			c.Kind = Salt
		} else if c.Kind == Salt && engine != reclass.Standard {
			c.Kind = Kapitan
		}
		return engine, nil
	case c.Kind != Kapitan:
		return reclass.Standard, nil
	case flags.Element == nil && options.Get(reclass.RustFlagsOption) != nil:
		return reclass.Rust, nil
	}
	return engineOf(flags)
}

// read is readMapping for a file that the settings depend on.
func (c *Config) read(fsys source.FS, path string) (*yamldoc.Element, error) {
	c.texts[path], _ = fsys.ReadFile(path)
	return readMapping(fsys, path)
}

// Files returns the paths that the settings depend on.
func (c *Config) Files() []string {
	return append(slices.Collect(maps.Keys(c.texts)), filepath.Join(c.Root, TopFileName))
}

// Exists reports whether the root has a settings file with anything in it.
func (c *Config) Exists() bool {
	return c.texts[filepath.Join(c.Root, ReclassFileName)] != "" || c.texts[filepath.Join(c.Root, FileName)] != ""
}

// StillHolds reports whether fsys gives the same settings.
func (c *Config) StillHolds(fsys source.FS) bool {
	current, err := Load(fsys, c.Root, c.ruleNames)
	return err == nil && maps.Equal(current.texts, c.texts) && slices.Equal(current.Formulas, c.Formulas) && current.Kind == c.Kind &&
		current.ClassPrefix == c.ClassPrefix && current.NodesFolder() == c.NodesFolder()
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
