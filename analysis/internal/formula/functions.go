package formula

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
)

// functions holds those of Salt's that can be answered from the model. What any other returns is unknown.
var functions = map[string]jinja.Func{
	"pillar.get": getFromPillar,
	"config.get": getSetting,
	"grains.get": func(c jinja.Call) jinja.Value {
		return lookUp(c, hostOf(c).grains, c.Arg(0, "key"), c.Optional(1, "default", emptyText), c.Optional(2, "delimiter", colon))
	},
	"grains.item": getGrains,
	"grains.filter_by": func(c jinja.Call) jinja.Value {
		return filterBy(c, hostOf(c).grains, c.Optional(1, "grain", jinja.NewString("os_family")))
	},
	"pillar.filter_by": func(c jinja.Call) jinja.Value { return filterBy(c, hostOf(c).pillar, c.Arg(1, "pillar")) },
	"defaults.merge": func(c jinja.Call) jinja.Value {
		into := c.Defined(c.Arg(0, "dest"))
		if c.Optional(3, "in_place", jinja.NewBool(true)).IsFalse() {
			into = c.Copy(into)
		}
		return merge(c, into, c.Defined(c.Arg(1, "src")))
	},
	"pkg.version_cmp": compareVersions,
	"file.dirname": func(c jinja.Call) jinja.Value {
		folder, _ := path.Split(c.Text(c.Arg(0, "path")))
		if jinja.HasPlaceholder(c.Text(c.Arg(0, "path"))) {
			return jinja.NewUnknown("file.dirname")
		}
		return jinja.NewString(folder[:min(len(folder), max(len(strings.TrimRight(folder, "/")), 1))])
	},
	"cmd.shell": command("cmd.shell"),
	"cmd.run":   command("cmd.run"),
}

var (
	emptyText = jinja.NewString("")
	colon     = jinja.NewString(":")
)

// lookUp follows a path such as a:b:0. The default stands in for a value that is not there.
func lookUp(c jinja.Call, data, key, fallback, delimiter jinja.Value) jinja.Value {
	path := c.Text(key)
	if jinja.HasPlaceholder(path) {
		return jinja.NewUnknown("lookup")
	}
	c.SpendText(len(path))
	origin, found := data.Origin(), true
	for name := range strings.SplitSeq(path, c.Text(delimiter)) {
		if data.Kind() == jinja.Unknown {
			break
		}
		if found {
			data, found = member(data, name)
		}
		origin = origin.Child(name)
	}
	if !found {
		return fallback.StandingIn(origin)
	}
	return data.Present()
}

func member(data jinja.Value, name string) (jinja.Value, bool) {
	if data.Kind() == jinja.Map {
		return data.Dict().Get(jinja.Name(name))
	}
	if index, err := strconv.Atoi(name); err == nil && index >= 0 && index < len(data.Items()) {
		return data.Items()[index], true
	}
	return jinja.Value{}, false
}

func getFromPillar(c jinja.Call) jinja.Value {
	fallback := c.Optional(1, "default", emptyText)
	found := lookUp(c, hostOf(c).pillar, c.Arg(0, "key"), fallback, c.Optional(4, "delimiter", colon))
	if c.Flag(2, "merge") && fallback.Kind() == jinja.Map && found.Kind() == jinja.Map {
		return merge(c, c.Copy(fallback), found)
	}
	return found
}

// getSetting takes the minion's own config to say nothing on a formula's keys. A plain name is likely to be an option.
func getSetting(c jinja.Call) jinja.Value {
	key, fallback := c.Arg(0, "key"), c.Optional(1, "default", emptyText)
	if !strings.Contains(c.Text(key), ":") {
		fallback = jinja.NewUnknown("config.get")
	}
	return lookUp(c, hostOf(c).pillar, key, fallback, colon)
}

func getGrains(c jinja.Call) jinja.Value {
	found := jinja.NewDict(nil)
	for _, name := range c.Args {
		found.Set(c.Key(name), lookUp(c, hostOf(c).grains, name, emptyText, colon))
	}
	return found.Value()
}

// merge changes a mapping in place.
func merge(c jinja.Call, into, over jinja.Value) jinja.Value {
	switch {
	case into.Kind() == jinja.Unknown:
		return into
	case into.Kind() != jinja.Map:
		return c.Mismatch(jinja.Map.String(), into)
	case over.Kind() != jinja.Map && over.Kind() != jinja.Unknown:
		return c.Mismatch(jinja.Map.String(), over)
	}
	c.Merge(into.Dict(), over)
	return into
}

func filterBy(c jinja.Call, facts, name jinja.Value) jinja.Value {
	table := c.Defined(c.Arg(0, "lookup_dict"))
	switch table.Kind() {
	case jinja.Unknown:
		return table
	case jinja.Map:
	default:
		return c.Mismatch(jinja.Map.String(), table)
	}
	chosen := choose(c, table.Dict(), lookUp(c, facts, name, jinja.Value{}, colon))
	if base, hasBase := table.Dict().Get(c.Key(c.Optional(4, "base", jinja.Value{}))); hasBase && chosen.IsFalse() {
		chosen = c.Copy(base)
	} else if hasBase {
		chosen = merge(c, c.Copy(base), chosen)
	}
	switch over := c.Defined(c.Optional(2, "merge", jinja.Value{})); {
	case over.IsFalse():
		return chosen.StandingIn(over.Origin())
	case chosen.Kind() == jinja.None && over.Kind() >= jinja.Map:
		return over
	case chosen.Kind() == jinja.None:
		return c.Mismatch(jinja.Map.String(), over)
	default:
		return merge(c, c.Defined(chosen), over)
	}
}

// choose returns the entry that a fact selects. For an unknown fact, that is what all entries have in common.
func choose(c jinja.Call, table *jinja.Dict, fact jinja.Value) jinja.Value {
	defaultKey, baseKey := c.Key(c.Optional(3, "default", jinja.NewString("default"))), c.Key(c.Optional(4, "base", jinja.Value{}))
	keys, _ := table.Keys()
	c.Spend(len(keys))
	var candidates []jinja.Value
	for _, key := range keys {
		if fact.Kind() == jinja.Unknown && (key != baseKey || key == defaultKey) || fits(c, key.Text, fact) {
			entry, _ := table.Get(key)
			candidates = append(candidates, entry)
		}
	}
	if len(candidates) == 0 {
		entry, _ := table.Get(defaultKey)
		return entry
	}
	chosen := candidates[0]
	if fact.Kind() == jinja.Unknown {
		for _, other := range candidates[1:] {
			chosen = c.Either(chosen, other)
		}
	}
	return chosen
}

func fits(c jinja.Call, pattern string, fact jinja.Value) bool {
	if fact.IsSequence() {
		return slices.ContainsFunc(fact.Items(), func(item jinja.Value) bool { return !item.IsSequence() && fits(c, pattern, item) })
	}
	matches, _ := path.Match(pattern, c.Text(fact))
	return matches
}

var plainVersion = regexp.MustCompile(`^\d+(?:\.\d+)*$`)

// compareVersions leaves to the package manager all but plain numbers with dots.
func compareVersions(c jinja.Call) jinja.Value {
	var versions [2][]int
	for i, name := range []string{"pkg1", "pkg2"} {
		text := c.Text(c.Arg(i, name))
		if !plainVersion.MatchString(text) {
			return jinja.NewUnknown("pkg.version_cmp")
		}
		for part := range strings.SplitSeq(text, ".") {
			number, _ := strconv.Atoi(part)
			versions[i] = append(versions[i], number)
		}
	}
	return jinja.NewInt(slices.Compare(versions[0], versions[1]))
}
