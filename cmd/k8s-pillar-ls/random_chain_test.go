package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An entry of a YAML mapping that is yet to be written in some style. It has a value or members.
type entry struct {
	key, value string
	members    []entry
}

// A chainMaker writes classes that override each other's network sections, in every layout and YAML style.
type chainMaker struct {
	dice
	layout   string
	step     int
	comments int
	anchors  int
	// shared holds the anchored values of the file that is being written.
	shared []string
}

func (m *chainMaker) calicoSettings() (settings []entry) {
	number := func() string { return m.pick("1400", "1450", "${_param:mtu}") }
	for _, setting := range []entry{
		{key: "mtu", value: number()},
		{key: "as", value: m.pick("64512", "'64513'")},
		{key: m.pick("etcd", "etcd", "~etcd"), members: []entry{{key: "members", value: "[{host: h" + m.pick("1", "2") + ", port: 4001}]"}}},
		{key: "prometheus", members: []entry{{key: "enabled", value: m.pick("true", "no")}}},
		{key: "calicoctl_image", value: m.pick("ctl:1", "${_param:image}")},
		{key: "cni_image", value: m.pick("cni", `"cni:2"`)},
		{key: "image", value: m.pick("node:1", "node:2")},
	} {
		if m.chance(30) {
			settings = append(settings, setting)
		}
	}
	return settings
}

func (m *chainMaker) contrailSettings() (settings []entry) {
	for _, setting := range []entry{
		{key: "config", members: []entry{{key: "api", members: []entry{{key: "host", value: m.pick("10.0.0.1", "10.0.0.2")}}}}},
		{key: "private_ip_range", value: m.pick("10.1.0.0/16", "10.2.0.0/16")},
		{key: "version", value: m.pick("4.0", "'4.1'")},
		{key: "cni_image", value: "contrail-cni"},
	} {
		if m.chance(25) {
			settings = append(settings, setting)
		}
	}
	return settings
}

func flatten(settings []entry, cniImage string) []entry {
	for i, setting := range settings {
		if wrapper := map[string]string{"calicoctl_image": "calicoctl", "cni_image": cniImage}[setting.key]; wrapper != "" {
			settings[i] = entry{key: wrapper, members: []entry{{key: "image", value: setting.value}}}
		}
	}
	return settings
}

func (m *chainMaker) network(mustChoose bool) []entry {
	chooses, cni := mustChoose || m.chance(45), m.pick("calico", "calico", "opencontrail", "flannel")
	sections := map[string][]entry{"calico": m.calicoSettings(), "opencontrail": m.contrailSettings()}
	var entries []entry
	switch {
	case !chooses:
	case m.layout == "cnis":
		entries = append(entries, entry{key: m.pick("cnis", "~cnis", "~cnis"), value: m.pick("["+cni+"]", "["+cni+", genie]", "[]")})
	case m.layout == "enabled":
		sections[cni] = append(sections[cni], entry{key: "enabled", value: "true"})
		if other := m.pick("calico", "opencontrail", "flannel"); other != cni {
			sections[other] = append(sections[other], entry{key: "enabled", value: m.pick("false", "false", "yes")})
		}
	default:
		entries = append(entries, entry{key: "engine", value: m.pick(cni, cni, cni, "'"+cni+"'", "none", "${_param:engine}")})
	}
	if m.layout == "flat" {
		entries = slices.Concat(entries, flatten(sections["calico"], "cni"), flatten(sections["opencontrail"], "contrail_cni"))
		if m.chance(20) {
			entries = append(entries, entry{key: "hash", value: "abc"})
		}
	} else {
		for _, name := range []string{"calico", "opencontrail", "flannel"} {
			if members := sections[name]; members != nil {
				if name == "opencontrail" && m.layout != "enabled" {
					name = "contrail"
				}
				entries = append(entries, entry{key: name, members: members})
			}
		}
	}
	m.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	return entries
}

func (m *chainMaker) key(name string) string {
	if m.chance(8) {
		return m.pick(`"`+name+`"`, "'"+name+"'")
	}
	return name
}

func (m *chainMaker) comment() string {
	m.comments++
	return fmt.Sprintf("# note %d.", m.comments)
}

func (m *chainMaker) flow(e entry) string {
	if e.value != "" {
		if strings.HasPrefix(e.value, "$") {
			return "'" + e.value + "'"
		}
		return e.value
	}
	var parts []string
	for _, member := range e.members {
		parts = append(parts, m.key(member.key)+": "+m.flow(member))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func (m *chainMaker) anchor(e entry) string {
	m.anchors++
	m.shared = append(m.shared, fmt.Sprintf("a%d: &a%d %s", m.anchors, m.anchors, m.flow(e)))
	return fmt.Sprintf("*a%d", m.anchors)
}

func (m *chainMaker) block(e entry, depth int) string {
	indent := strings.Repeat(" ", depth*m.step)
	text, trailing := "", ""
	if m.chance(12) {
		text = indent + m.comment() + "\n"
	} else if m.chance(5) {
		text = "\n"
	}
	if m.chance(12) {
		trailing = "  " + m.comment()
	}
	text += indent + m.key(e.key) + ":"
	switch {
	case m.chance(4):
		return text + " " + m.anchor(e) + trailing + "\n"
	case e.value != "":
		return text + " " + e.value + trailing + "\n"
	case len(e.members) == 0 || m.chance(12):
		return text + " " + m.flow(e) + trailing + "\n"
	}
	text += trailing + "\n"
	members := e.members
	if inherited := 1 + m.IntN(len(members)); m.chance(6) {
		text += indent + strings.Repeat(" ", m.step) + "<<: " + m.anchor(entry{members: members[:inherited]}) + "\n"
		members = members[inherited:]
	}
	for _, member := range members {
		text += m.block(member, depth+1)
	}
	return text
}

func (m *chainMaker) class(includes []string, params string, isBase bool) string {
	m.step, m.shared = 2+2*m.IntN(2), nil
	indent := strings.Repeat(" ", m.step)
	formula := entry{key: "kubernetes"}
	for _, role := range []string{"master", "pool"} {
		if isBase || m.chance(60) {
			formula.members = append(formula.members, entry{key: role, members: []entry{{key: "network", members: m.network(isBase)}, {key: "other", value: "kept"}}})
		}
	}
	body := m.block(formula, 1)
	text := "classes: [" + strings.Join(includes, ", ") + "]\n"
	// Anchors stand either where reclass ignores them, or among the parameters, which must not change.
	if m.chance(50) {
		text += strings.Join(append(m.shared, ""), "\n") + "parameters:\n"
	} else {
		text += "parameters:\n" + strings.Join(append([]string{""}, m.shared...), "\n"+indent) + "\n"
	}
	text += body + indent + "_param: {" + params + "}\n"
	if m.chance(15) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func randomChain(seed int) (model files, target string) {
	m := &chainMaker{dice: newDice(seed)}
	m.layout, target = m.pick("flat", "flat", "sections", "cnis", "enabled"), m.pick("cnis", "enabled")
	if target == m.layout {
		target = map[string]string{"cnis": "enabled", "enabled": "cnis"}[target]
	}
	model = files{
		"classes/base.yml":  m.class(nil, "mtu: 1300, image: ctl, engine: calico", true),
		"classes/left.yml":  m.class([]string{"base"}, m.pick("", "", "", "engine: flannel"), false),
		"classes/right.yml": m.class([]string{"base"}, "mtu: 1280", false),
	}
	for i := range 3 {
		model[fmt.Sprintf("nodes/n%d.yml", i)] = m.class([]string{m.pick("base", "left", "right", "left, right")}, "", false)
	}
	if key := map[string]string{"flat": "mtu"}[m.layout]; key != "" && m.chance(30) {
		model["classes/pointer.yml"] = "parameters:\n  kubernetes: {pool: {network: {mtu: 1200}}}\n  link_mtu: ${kubernetes:pool:network:mtu}\n"
		model["nodes/pointing.yml"] = "classes: [left, pointer]\n"
	}
	return model, target
}

var noteComment = regexp.MustCompile(`# note \d+\.`)
