package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// dice makes the choices of a seeded generator.
type dice struct{ *rand.Rand }

func newDice(seed int) dice { return dice{rand.New(rand.NewPCG(uint64(seed), 0))} }

func (d dice) chance(percent int) bool       { return d.IntN(100) < percent }
func (d dice) pick(options ...string) string { return options[d.IntN(len(options))] }

// A modelMaker writes small models that use all of reclass. A key's letter says its usual type: s a scalar,
// l a list, m a mapping. Most choices respect that, so that most nodes resolve.
type modelMaker struct {
	dice
	open, close string
	// oddness is the chance, in percent, of each choice that tends to break a node.
	oddness int
}

var randomScalars = []string{
	"a", "b", "s1", "m1", "''", "1", "0", "-7", "0755", "0x1F", "1_000", "089", "1:30", "1.10", "1.0e+3", "1e3", ".5", "1.0e+16", "0.00001",
	"yes", "Off", "true", "y", "~", "null", "2020-01-02", "2020-01-02 03:04:05", "2020-01-02T03:04:05.5+02:00", "123456789012345678901234567890",
	`"it's"`, `'say "hi"'`, `"tab\there"`, `"é☃"`, `'back\slash'`, "'1'", "52:54:00:12:34:56", "10.0.0.1", "!!str 5", "'$a'",
}

func (m modelMaker) reference(kind byte, below int) string {
	name := fmt.Sprintf("%c%d", kind, m.IntN(max(below, 1)))
	switch {
	case m.chance(m.oddness):
		name = m.pick("missing", "s3", "m3", "l3", "m0:missing", "s0:x", "l0:0", "l1:9:s0", " s0", "m0:"+m.open+"nope"+m.close)
	case m.chance(25):
		name = m.pick("m0:", "m0:", "m1:", "_param:") + string(kind) + "0"
	case kind == 's' && m.chance(20):
		name = m.pick("_reclass_:name:short", "l0:0:s0", "m0:"+m.open+"pick"+m.close, m.open+"pick"+m.close, "m0:"+m.open+m.open+"pointer"+m.close+m.close)
	}
	return m.open + name + m.close
}

func (m modelMaker) value(kind byte, rank, depth int) string {
	if m.chance(m.oddness) {
		kind = "slm"[m.IntN(3)]
	}
	switch {
	case m.chance(m.oddness):
		return m.pick("~", "{}", "[]")
	case rank > 0 && m.chance(25):
		return "'" + m.reference(kind, rank) + "'"
	case kind == 's' && rank > 0 && m.chance(30):
		return "'" + m.pick("", "x ", `\`, `\\`, "$", "a\t") + m.reference(m.pick("s", "s", "s", "l", "m")[0], rank) +
			m.pick("-", " y", m.reference('s', rank), `\\`+m.close, `\$[x]`) + "'"
	case kind == 's':
		return m.pick(randomScalars...)
	case kind == 'l':
		items := make([]string, m.IntN(3))
		for i := range items {
			items[i] = m.value(m.pick("s", "s", "m")[0], rank, depth+1)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case depth > 2:
		return "{}"
	}
	return "{" + strings.Join(m.entries(rank, depth+1), ", ") + "}"
}

// entries writes a mapping's entries. Its references point at keys of a lower rank, which keeps cycles rare.
func (m modelMaker) entries(rank, depth int) []string {
	var entries []string
	for range 1 + m.IntN(3) {
		kind, number := m.pick("s", "s", "l", "m")[0], m.IntN(2)
		if depth == 0 {
			number = m.IntN(4)
			rank = number
		}
		key := fmt.Sprintf("%c%d", kind, number)
		switch {
		case m.chance(12):
			key = "~" + key
		case m.chance(m.oddness):
			key = "=" + key
		case kind == 's' && m.chance(5):
			key = m.pick("1", "yes", "'1'", "1.50", "null", "001")
		}
		entries = append(entries, key+": "+m.value(kind, rank, depth))
	}
	return entries
}

func (m modelMaker) file(classes []string, isNode bool) string {
	text := "classes: [" + strings.Join(classes, ", ") + "]\n"
	if m.chance(40) {
		text += "applications: [" + m.pick("a", "b", "~a") + ", " + m.pick("a", "c", "~b", "~c") + "]\n"
	}
	entries := m.entries(0, 0)
	if m.chance(15) {
		entries = append(entries, "_param: "+m.pick("", "{s0: p}", "{s0: '"+m.open+"s0"+m.close+"'}"))
	}
	if m.chance(8) {
		entries = append(entries, "anchored: &base {s0: 1, s1: 2}", "merged: {<<: *base, s1: 3}", "copied: *base")
	}
	if m.chance(8) {
		entries = append(entries, fmt.Sprintf("query%d: $[ %s%s ]", m.IntN(2), m.pick("", "+AllEnvs ", "+IgnoreErrors "),
			m.pick("exports:e", "exports:e if exports:role == web", "exports:e if exports:role != self:pick or exports:e == 1", "exports:m:s0 if exports:e == true and exports:role == db")))
	} else if m.chance(3) {
		entries = append(entries, "names: $[ if exports:role == web ]")
	}
	text += "parameters:\n  " + strings.Join(entries, "\n  ") + "\n"
	if m.chance(25) {
		text += "exports: {role: " + m.pick("web", "db") + ", " + m.pick("e: 1", "e: '"+m.open+"s0"+m.close+"'", "m: {s0: x}") + "}\n"
	}
	if isNode && m.chance(15) {
		text += "environment: dev\n"
	}
	return text
}

var randomOptions = []string{
	"allow_none_override: true", "allow_scalar_over_dict: true", "allow_scalar_over_list: true", "allow_list_over_scalar: true",
	"allow_dict_over_scalar: true", "strict_constant_parameters: false", "ignore_overwritten_missing_references: false",
	"ignore_class_notfound: true", "compose_node_name: true", "default_environment: dev", "scalar_parameters: s3", "class_mappings_match_path: true",
	`class_mappings: ['n1* g.c1', '/^n(\d)/ g.c\\1', '*/n? base']`,
}

func randomModel(seed int) files {
	m := modelMaker{dice: newDice(seed), open: "${", close: "}"}
	m.oddness = []int{0, 0, 2, 8}[m.IntN(4)]
	model := files{"reclass-config.yml": "group_errors: true\n"}
	if m.chance(10) {
		m.open, m.close = "$<", ">"
		model["reclass-config.yml"] += "reference_sentinels: ['$<', '>']\n"
	}
	for _, option := range randomOptions {
		if m.chance(10) {
			model["reclass-config.yml"] += option + "\n"
		}
	}
	base := []string{"pick: s0", "pointer: pick", "which: c0", "_param: {s0: 0, l0: [], m0: {}}"}
	for i := range 4 {
		base = append(base, fmt.Sprintf("s%d: v%d\n  l%d: [{s0: i}]\n  m%d: {s0: w, l0: [1], m0: {s0: z}}", i, i, i, i))
	}
	m.Shuffle(len(base), func(i, j int) { base[i], base[j] = base[j], base[i] })
	model["classes/base.yml"] = "parameters:\n  " + strings.Join(base, "\n  ") + "\n"

	const classCount = 4
	someClasses := func(below int, prefix string) (classes []string) {
		for range m.IntN(3) {
			if m.chance(m.oddness / 2) {
				classes = append(classes, m.pick("absent", "g.c3", "'g."+m.open+"s0"+m.close+"'"))
			} else if below > 0 {
				classes = append(classes, fmt.Sprintf("%sc%d", m.pick("g.", prefix), m.IntN(below)))
			}
		}
		return classes
	}
	for i := range classCount {
		model[fmt.Sprintf(m.pick("classes/g/c%d.yml", "classes/g/c%d/init.yml", "classes/g.c%d.yaml"), i)] = m.file(someClasses(i, "."), false)
	}
	for i := range 2 {
		classes := append([]string{"base"}, someClasses(classCount, "g.")...)
		if m.chance(10) {
			classes = append(classes, "'g."+m.open+"which"+m.close+"'")
		}
		model[fmt.Sprintf("nodes/%sn%d.x.yml", m.pick("", "", "site/", "_hidden/"), i)] = m.file(classes, true)
	}
	return model
}
