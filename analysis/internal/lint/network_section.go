package lint

import (
	"slices"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/schema"
)

// A section is the network section of one role of one node, as the rules on the network share it.
type section struct {
	*NodePass
	role     string
	value    reclass.Value
	reading  kubernetes.Reading
	layout   kubernetes.Layout
	switches kubernetes.Switches
	// active lists the CNIs that the role is meant to run; it is only sure if chosen is set.
	active []string
	chosen bool
	// written is nil until writtenKeys has been called.
	written []writtenKey
}

// sectionsOf returns a section for each role that a node has, common among them.
func sectionsOf(p *NodePass) []*section {
	// Most nodes lack the formula, and to ask again after an edit is quicker than to keep a record of that.
	if !p.node.Pillar.Get(kubernetes.Formula).Exists() {
		return nil
	}
	p.readPath([]string{kubernetes.Formula})
	cluster, before := p.node.Cluster, p.run.layouts.ForCluster(p.node.Cluster)
	p.require(func(now *run) bool { return now.layouts.ForCluster(cluster) == before })
	if p.sections != nil {
		return p.sections
	}
	reading := p.run.layouts.Of(p.node)
	for _, role := range kubernetes.AllRoles {
		if !p.Get(kubernetes.Formula, role).Exists() {
			continue
		}
		c := &section{NodePass: p, role: role, value: p.Get(kubernetes.Path(role)...), reading: reading, layout: reading.Layout}
		c.switches = kubernetes.ReadSwitches(c.value)
		c.active = c.switches.Active(c.layout)
		c.chosen = role != kubernetes.Common && c.knowsEveryCNI() && c.switches.Exist() && !c.switches.IsUnsure() && c.isDeployed()
		p.sections = append(p.sections, c)
	}
	return p.sections
}

// rolesOf returns the sections that the formula reads.
func rolesOf(p *NodePass) []*section {
	sections := sectionsOf(p)
	if last := len(sections) - 1; last >= 0 && sections[last].role == kubernetes.Common {
		return sections[:last]
	}
	return sections
}

// onEach makes the function of a rule from that for one section.
func onEach(sections func(*NodePass) []*section, check func(*section)) func(*NodePass) {
	return func(p *NodePass) {
		for _, c := range sections(p) {
			check(c)
		}
	}
}

// keys describes what the section may hold.
func (c *section) keys() *schema.Key { return c.Schemas().At(kubernetes.Path(c.role)...) }

// isDeployed reports whether the formula acts on the role.
func (c *section) isDeployed() bool {
	enabled := c.Get(kubernetes.Formula, c.role, "enabled")
	return !enabled.Kind().IsScalar() || enabled.IsTrue()
}

// isComplete reports whether everything that the section will hold is known.
func (c *section) isComplete() bool {
	return c.Origin() != model.Alone && !c.MayLack(kubernetes.Formula)
}

func (c *section) settings(cni string) *kubernetes.Setting {
	return kubernetes.Settings(c.value, cni, c.layout, slices.Contains(c.active, cni))
}

// reportValue puts a finding on the line that wrote a value, and relates the line that brings it into the section.
func (c *section) reportValue(value reclass.Value, message, remedy string) *finding.Finding {
	f := c.Report(value.Origin().Written().Span(), message, remedy)
	if used := value.Written().Span(); used != f.Span && used.File != nil {
		f.Related = []finding.Related{{Span: used, Message: "the network section uses it here"}}
	}
	return f
}

// lastWritten returns the key of the last class that speaks of a path below network.
func (c *section) lastWritten(path ...string) source.Span {
	definitions := c.Definitions(kubernetes.Path(c.role, path...)...)
	if len(definitions) == 0 {
		return c.value.Get(path...).Written().KeySpan()
	}
	return definitions[len(definitions)-1].KeySpan()
}

// show spells a value for a message.
func show(value reclass.Value) string {
	const longest = 60
	switch text := []rune(value.Text()); {
	case value.Kind() == reclass.Null:
		return "empty"
	case !value.Kind().IsScalar():
		return value.Kind().String()
	case value.IsSecret() || !secret.IsHarmless(value.Text()):
		return secret.Mask
	case len(text) > longest:
		return strconv.Quote(string(text[:longest]) + "…")
	case value.Kind() == reclass.String:
		return strconv.Quote(value.Text())
	case value.Kind() == reclass.Bool:
		return strings.ToLower(value.Text())
	}
	return value.Text()
}
