package jinja_test

import (
	"testing"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/source"
)

// render gives a template some data that has an origin, an unknown, and itself to include.
func render(text string) (*jinja.Template, *jinja.Result) {
	template := jinja.Parse("self", source.NewFile("self", text))
	root := new(jinja.Path)
	data := jinja.NewDict(nil)
	data.Set(jinja.Name("name"), jinja.NewString("web").At(root.Child("name")))
	data.Set(jinja.Name("ports"), jinja.NewList([]jinja.Value{jinja.NewInt(80), jinja.NewInt(443)}).At(root.Child("ports")))
	globals := jinja.NewDict(nil)
	globals.Set(jinja.Name("data"), data.Value().At(root))
	globals.Set(jinja.Name("fact"), jinja.NewUnknown("fact"))
	environment := jinja.Environment{Load: func(name string, _ *jinja.Template) *jinja.Template {
		return map[string]*jinja.Template{"self": template}[name]
	}}
	return template, environment.Render(jinja.Request{Template: template, Globals: globals, WantsText: true})
}

func FuzzTemplates(f *testing.F) {
	for _, seed := range []string{
		"a {{- data.name|upper ~ 0600 -}} b {# c -#} {% raw %}{{ d }}{% endraw %}",
		"{% for k, v in data.iteritems() if k != 'x' %}{{ loop.index }}{{ v[::-1] }}{% break %}{% else %}e{% endfor %}",
		"{% if fact %}{% set a = {'k': [1, (2,)],} %}{% elif data.gone %}{% do data.ports.append(1) %}{% endif %}{{ a|tojson }}",
		"{% macro m(a, b=2) %}{{ caller(a) }}{{ varargs }}{% endmacro %}{% call(x) m(1) %}{{ '%s %03d' % (x, 4) }}{% endcall %}",
		"{% set n = namespace(c=0) %}{% with a = 1.5e3 %}{% set n.c = a // 7 if a is number else -a %}{% endwith %}{{ '{0}'.format(n.c) }}",
		"{% filter indent(2, true) %}{% include ['no', 'self'] ignore missing %}{% endfilter %}{% from 'self' import a as b with context %}",
		"{% load_yaml as y %}k: v{% endload %}{{ data.ports|map('string')|select('in', ['80'])|sort|join(',') }}{{ 'a,b'.rsplit(',', 1) }}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		template, result := render(text)
		if template.Err != nil && (result.Err == nil || template.Err.Span.Start > len(text)) {
			t.Fatalf("the syntax error %+v is out of place, or the template renders", template.Err)
		}
		if len(result.Text) > jinja.MaxText {
			t.Fatalf("the text has %d bytes", len(result.Text))
		}
		end := 0
		for _, mark := range result.Marks {
			if mark.Start < end || mark.End < mark.Start || mark.End > len(result.Text) {
				t.Fatalf("the mark %+v is out of order in %q", mark, result.Text)
			}
			end = mark.End
		}
	})
}

func TestLimitsStopARender(t *testing.T) {
	for name, text := range map[string]string{
		"steps":              "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}",
		"steps in doubt":     "{% macro m() %}{% if fact %}{{ m() }}{% else %}{{ m() }}{% endif %}{% endmacro %}{{ m() }}",
		"includes":           "{% include 'self' %}",
		"macros":             "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
		"a list in itself":   "{% set a = [] %}{% do a.append(a) %}{{ a }}",
		"text":               "{% set n = namespace(t='ab') %}{% for i in range(60) %}{% set n.t = n.t ~ n.t %}{% endfor %}",
		"a repeated text":    "{{ 'abc' * 999999999999 }}",
		"a list that shares": "{% set n = namespace(l=[1]) %}{% for i in range(60) %}{% set n.l = [n.l, n.l] %}{% endfor %}{{ n.l|tojson }}",
	} {
		if template, result := render(text); template.Err != nil || result.Err == nil {
			t.Errorf("%s: parsing gives %v, and rendering %v", name, template.Err, result.Err)
		}
	}
}
