package formula

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/internal/parallel"
)

// maxFormulaFiles bounds the walk through one formula's folder.
const maxFormulaFiles = 20_000

// survey returns all that the formulas at hand can read of a pillar. Each file is taken by itself, whatever manages it.
func (l *Library) survey(names []string) *jinja.Use {
	matching := func(pattern string) (templates []*jinja.Template) {
		// What is included from any formula is surveyed with that one.
		if strings.HasPrefix(pattern, jinja.AnyName) {
			return nil
		}
		for _, name := range names {
			if fits, _ := path.Match(strings.ReplaceAll(pattern, jinja.AnyName, "*"), name); fits {
				templates = append(templates, l.template(name))
			}
		}
		return templates
	}
	surveyor := l.surveyor()
	all := new(jinja.Use)
	for _, use := range parallel.Map(context.Background(), names, func(name string) *jinja.Use {
		survey := &jinja.Survey{Matching: matching}
		// Most of a formula's bytes are dashboards and the like, which read nothing.
		template := l.template(name)
		if template != nil && (strings.Contains(template.File.Text, "{%") || strings.Contains(template.File.Text, "pillar")) {
			surveyor.surveyTemplate(template, survey, nil)
		}
		return &survey.Root
	}) {
		all.Add(use)
	}
	return all
}

// surveyor returns the library with a store of its own, since what a survey loads is of no use to anything else.
func (l *Library) surveyor() *Library {
	surveyor := *l
	surveyor.store = new(store)
	return &surveyor
}

// ReadersOf returns the formulas whose own templates can read the value at one of some paths, each with the test
// of what it can read.
func (l *Library) ReadersOf(paths [][]string) map[string]func(path []string) bool {
	readers := map[string]func([]string) bool{}
	names := map[string][]string{}
	for _, name := range l.fileNames() {
		names[formulaOfFile(name)] = append(names[formulaOfFile(name)], name)
	}
	for _, formula := range slices.Sorted(maps.Keys(names)) {
		if uses := l.survey(names[formula]); slices.ContainsFunc(paths, uses.Reaches) {
			readers[formula] = uses.Reaches
		}
	}
	return readers
}

// fileNames lists the files of all formulas, by their paths below salt://.
func (l *Library) fileNames() (names []string) {
	for _, formula := range slices.Sorted(maps.Keys(l.Roots)) {
		names = append(names, l.fileNamesOf(formula)...)
	}
	return names
}

func (l *Library) fileNamesOf(formula string) []string {
	names := []string{formula + ".sls"}
	for folders := []string{formula}; len(folders) > 0 && len(names) <= maxFormulaFiles; folders = folders[1:] {
		entries, _ := l.model.FS.ReadDir(filepath.Join(l.Roots[formula], filepath.FromSlash(folders[0])))
		for _, entry := range entries {
			name := folders[0] + "/" + entry.Name()
			if entry.IsDir() {
				folders = append(folders, name)
			} else {
				names = append(names, name)
			}
		}
	}
	return names
}

// surveyTemplate takes a watch's template in the place of its original. The watch may be nil.
func (l *Library) surveyTemplate(template *jinja.Template, survey *jinja.Survey, watch *jinja.Watch) {
	h := &host{library: l, pillar: survey.Data(), grains: jinja.NewDict(anyFacts{l.grains}).Value(), globals: jinja.NewDict(nil)}
	h.globals.Set(jinja.Name("pillar"), h.pillar)
	h.globals.Set(jinja.Name("grains"), h.grains)
	h.globals.Set(jinja.Name("salt"), jinja.NewDict(surveyedModules{}).Value())
	for _, variable := range []string{"slspath", "tpldir"} {
		h.globals.Set(jinja.Name(variable), jinja.NewString(path.Dir(template.Name)))
	}
	environment := jinja.Environment{Load: l.load, Filters: saltFilters, Tests: saltTests}
	if watch != nil {
		h.globals.Set(jinja.Name(jinja.WatchName), watch.Function())
		environment.Load = func(name string, from *jinja.Template) *jinja.Template {
			if loaded := l.load(name, from); loaded == nil || loaded.Name != watch.Template.Name {
				return loaded
			}
			return watch.Template
		}
	}
	environment.Render(jinja.Request{Template: template, Globals: h.globals, WantsText: true, Survey: survey, Host: h})
}

// anyFacts is the source of the grains of any machine.
type anyFacts struct{ *jinja.Dict }

func (f anyFacts) Get(key jinja.Key) (jinja.Value, bool) {
	if value, found := f.Dict.Get(key); found {
		return value.Thawed(), true
	}
	return jinja.NewUnknown("grains"), true
}

// surveyedModules is modules, with the functions that a survey answers otherwise.
type surveyedModules struct{ modules }

func (m surveyedModules) Get(key jinja.Key) (jinja.Value, bool) {
	switch name := m.prefix + key.Text; name {
	case "pillar.get", "config.get":
		return jinja.NewFunction(surveyLookUp), true
	case "grains.filter_by", "pillar.filter_by", "defaults.merge":
		return jinja.NewFunction(surveyMerge(name)), true
	case "pillar", "config", "grains", "defaults":
		return jinja.NewDict(surveyedModules{modules{name + "."}}).Value(), true
	}
	return m.modules.Get(key)
}

func surveyLookUp(c jinja.Call) jinja.Value {
	value := hostOf(c).pillar
	for name := range strings.SplitSeq(c.Text(c.Arg(0, "key")), ":") {
		if value.Kind() != jinja.Map {
			break
		}
		value, _ = value.Dict().Get(c.Key(jinja.NewText(name)))
	}
	return c.Survey.OrDefault(value, c.Optional(1, "default", jinja.Value{}))
}

// surveyMerge keeps hold of the pillar also where the defaults that it is merged into cannot be told.
func surveyMerge(name string) jinja.Func {
	position, argument := 2, "merge"
	if name == "defaults.merge" {
		position, argument = 1, "src"
	}
	return func(c jinja.Call) jinja.Value {
		over := c.Defined(c.Optional(position, argument, jinja.Value{}))
		if merged := functions[name](c); merged.Kind() == jinja.Map || over.Kind() != jinja.Map {
			return merged
		}
		return over
	}
}
