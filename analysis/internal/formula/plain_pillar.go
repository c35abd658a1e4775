package formula

import (
	"io/fs"
	"path"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// unknownInPillars are the variables that Salt gives to a pillar's template, and that depend on the machine or the master.
var unknownInPillars = []string{
	"pillar", "proxy", "saltenv", "env", "tplpath", "odict", "raise", "show_full_context",
	"__env__", "__grains__", "__pillar__", "__opts__", "__salt__",
}

// A PillarTemplate is a plain pillar with Jinja in it.
type PillarTemplate struct {
	*jinja.Template
	// SLS is the pillar's name, with dots.
	SLS string
	// Defaults is the mapping of variables that an include gives, or nil.
	Defaults *yamldoc.Element
	// Grains is the mapping of the facts that are known, or nil.
	Grains *yamldoc.Element
	// Read returns the file at a slash-separated path below the root of the pillars, or nil.
	Read func(name string) *source.File
}

// Render evaluates the template as Salt would for any machine.
func (t PillarTemplate) Render() *jinja.Result {
	h := &host{library: &Library{store: new(store)}, globals: jinja.NewDict(nil), pillar: jinja.NewUnknown("pillar")}
	known := noFacts
	if t.Grains != nil {
		known = valueOf(t.Grains).Dict()
	}
	h.grains = jinja.NewDict(facts{name: "grains", known: known}).Value()
	for _, name := range unknownInPillars {
		h.globals.Set(jinja.Name(name), jinja.NewUnknown(name))
	}
	h.globals.Set(jinja.Name("grains"), h.grains)
	h.globals.Set(jinja.Name("salt"), jinja.NewDict(modules{}).Value())
	h.globals.Set(jinja.Name("opts"), jinja.NewDict(facts{name: "opts", known: noFacts}).Value())

	variables := task{template: t.Template, sls: t.SLS}.variables()
	folder := strings.TrimPrefix(path.Dir(t.Name), ".")
	for name, separator := range map[string]string{"slspath": "/", "sls_path": "_", "slsdotpath": ".", "slscolonpath": ":", "tpldot": "."} {
		variables.Set(jinja.Name(name), jinja.NewString(strings.ReplaceAll(folder, "/", separator)))
	}
	for name, value := range t.Defaults.Pairs() {
		variables.Set(jinja.Name(name.Text), valueOf(value))
	}
	environment := jinja.Environment{Load: t.loader(), Filters: saltFilters, Tests: saltTests, RefusesSlips: true}
	return environment.Render(jinja.Request{Template: t.Template, Globals: h.globals, Variables: variables, WantsText: true, TracesAll: true, Host: h})
}

// PathOf returns the path below the root of the pillars that the template means by a name, or "" if that leads outside.
func (t PillarTemplate) PathOf(name string) string {
	if name = nameFromRoot(name, t.Template); fs.ValidPath(name) {
		return name
	}
	return ""
}

func (t PillarTemplate) loader() func(string, *jinja.Template) *jinja.Template {
	parsed := map[string]*jinja.Template{}
	return func(name string, from *jinja.Template) *jinja.Template {
		name = nameFromRoot(name, from)
		if _, isKnown := parsed[name]; !isKnown && fs.ValidPath(name) {
			parsed[name] = nil
			if file := t.Read(name); file != nil {
				parsed[name] = jinja.Parse(name, file)
			}
		}
		return parsed[name]
	}
}
