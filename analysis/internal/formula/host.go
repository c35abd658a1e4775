package formula

import (
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/jinja"
)

// A host is Salt as one render sees it.
type host struct {
	library        *Library
	pillar, grains jinja.Value
	globals        *jinja.Dict

	mayUseTickets, hasUsedTickets bool
}

func hostOf(c jinja.Call) *host { return c.Host.(*host) }

func newHost(l *Library, node *reader) *host {
	h := &host{library: l, globals: jinja.NewDict(nil)}
	h.globals.Reserve(5)
	h.pillar, _ = node.root.read()
	h.grains = jinja.NewDict(facts{"grains", l.grains, node}).Value()
	h.globals.Set(jinja.Name("pillar"), h.pillar)
	h.globals.Set(jinja.Name("salt"), jinja.NewDict(modules{}).Value())
	h.globals.Set(jinja.Name("grains"), h.grains)
	h.globals.Set(jinja.Name("opts"), jinja.NewDict(facts{"opts", noFacts, node}).Value())
	h.globals.Set(jinja.Name("saltenv"), jinja.NewString("base"))
	return h
}

var noFacts = jinja.NewDict(nil)

// assumedGrains returns what is taken to hold for every machine. The config has the last word.
func assumedGrains(settings *config.Config) *jinja.Dict {
	grains := jinja.NewDict(nil)
	grains.Set(jinja.Name("os_family"), jinja.NewString("Debian"))
	grains.Set(jinja.Name("kernel"), jinja.NewString("Linux"))
	// Only a formula's own tests set this one, to run in a container.
	grains.Set(jinja.Name("noservices"), jinja.Value{})
	for name, value := range settings.Grains.Pairs() {
		grains.Set(jinja.Name(name.Text), valueOf(value))
	}
	return grains
}

// facts is the source of the grains or the options, of which all are unknown but a few.
type facts struct {
	name  string
	known *jinja.Dict
	node  *reader
}

func (f facts) Get(key jinja.Key) (jinja.Value, bool) {
	if value, found := f.known.Get(key); found {
		return value.Thawed(), true
	}
	if key.Text == "id" && f.node != nil {
		return f.node.name(), true
	}
	return jinja.NewUnknown(f.name + "." + key.Text).Perhaps(), true
}

func (f facts) Keys() ([]jinja.Key, bool) {
	keys, _ := f.known.Keys()
	return keys, true
}

func (facts) HasKeys() bool { return true }

// modules is the source of salt['module.function'], and of salt.module.function.
type modules struct{ prefix string }

func (m modules) Get(key jinja.Key) (jinja.Value, bool) {
	name := m.prefix + key.Text
	if !strings.Contains(name, ".") {
		return jinja.NewDict(modules{name + "."}).Value(), true
	}
	if function, isModelled := functions[name]; isModelled {
		return jinja.NewFunction(function), true
	}
	return jinja.NewUnknown(name).Perhaps(), true
}

func (modules) Keys() ([]jinja.Key, bool) { return nil, true }

func (modules) HasKeys() bool { return true }
