package salt

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// The rules of reclass:storage:class_mapping run when a machine registers, with facts that are not in the model.
// A stand-in is the machine about which nothing is known but that it meets one rule's conditions.

const (
	hostnameFact = "node_hostname"
	// overridesClass is where Salt writes the cluster_param values.
	overridesClass = "cluster.overrides"
)

var (
	placeholder = regexp.MustCompile(`<<(\w+)>>`)
	operator    = regexp.MustCompile(`__[a-z]+__`)
	comparison  = regexp.MustCompile(`^(.*?)__(equals|startswith)__(.*)$`)
)

// A fact is what is known of one property of a machine: its value, or only how that starts.
type fact struct {
	text     string
	isPrefix bool
}

type facts map[string]fact

// A verdict says whether a rule applies to the machines that a stand-in stands for.
type verdict uint8

const (
	never verdict = iota
	sometimes
	always
)

// expand puts in the facts that are known, and reports whether those were all.
func (f facts) expand(template string) (string, bool) {
	if !strings.Contains(template, "<<") {
		return template, true
	}
	text := placeholder.ReplaceAllStringFunc(template, func(match string) string {
		if known, ok := f[match[2:len(match)-2]]; ok && !known.isPrefix {
			return known.text
		}
		return match
	})
	return text, isComplete(text)
}

func isComplete(text string) bool {
	return !strings.Contains(text, "<<") || !placeholder.MatchString(text)
}

// A rule is one entry of class_mapping.
type rule struct {
	reclass.Value
	conditions []condition
}

type condition struct {
	subject, wanted string
	// fact is the name in subject, if that is just one placeholder.
	fact     string
	byPrefix bool
}

func (o *derivation) readRule(entry reclass.Value) rule {
	r, expression := rule{Value: entry}, entry.Get("expression")
	expressions := slices.Collect(expression.Items())
	if expression.Kind() == reclass.String {
		expressions = append(expressions, expression)
	}
	for _, item := range expressions {
		if parts := comparison.FindStringSubmatch(item.Text()); parts != nil {
			r.conditions = append(r.conditions, condition{subject: parts[1], wanted: parts[3], fact: factName(parts[1]), byPrefix: parts[2] == "startswith"})
		} else {
			o.checkCondition(item, expression)
		}
	}
	return r
}

func factName(text string) string {
	if match := placeholder.FindStringSubmatch(text); match != nil && match[0] == text {
		return match[1]
	}
	return ""
}

// assume adds what a rule's conditions say about the machines that meet them.
func (f facts) assume(r rule) {
	for _, c := range r.conditions {
		if c.fact != "" {
			wanted, _ := f.expand(c.wanted)
			f[c.fact] = fact{wanted, c.byPrefix}
		}
	}
}

func (f facts) judge(r rule) verdict {
	result := always
	for _, c := range r.conditions {
		result = min(result, f.judgeCondition(c))
	}
	return result
}

// subjectOf returns what is known of the text that a condition is about.
func (f facts) subjectOf(c condition) fact {
	if c.fact != "" {
		known, isSet := f[c.fact]
		return fact{known.text, known.isPrefix || !isSet || !isComplete(known.text)}
	}
	if text, complete := f.expand(c.subject); complete {
		return fact{text: text}
	}
	return fact{isPrefix: true}
}

func (f facts) judgeCondition(c condition) verdict {
	wanted, _ := f.expand(c.wanted)
	known := f.subjectOf(c)
	switch {
	case c.byPrefix && strings.HasPrefix(known.text, wanted), !known.isPrefix && known.text == wanted:
		return always
	case known.isPrefix && strings.HasPrefix(wanted, known.text):
		return sometimes
	}
	return never
}

func (o *derivation) addStandIns(master *reclass.Pillar, cluster string) {
	var rules []rule
	for entry := range master.Get("reclass", "storage", "class_mapping").Items() {
		rules = append(rules, o.readRule(entry))
	}
	o.checkRules(rules)
	domain := master.Get(domainPath...)
	common := facts{"node_domain": {text: domain.Text()}}
	if domain.Kind() != reclass.String {
		_, own, _ := strings.Cut(master.Input.Name, ".")
		common["node_domain"] = fact{text: own}
	}
	if cluster != "" {
		common["node_cluster"] = fact{text: cluster}
	}

	taken := map[string]facts{}
	for _, role := range rules {
		if role.Get("node_class").Kind() != reclass.Map {
			continue
		}
		machine := maps.Clone(common)
		machine.assume(role)
		host := machine[hostnameFact]
		if host.isPrefix || host.text == "" {
			host.text += "*"
		}
		if other := taken[host.text]; maps.Equal(other, machine) {
			continue
		} else if other != nil {
			host.text += "+" + role.Name()
		}
		taken[host.text] = machine

		spec := model.Spec{Origin: Mapping, IsStandIn: true, Place: role.Written().KeySpan(), Entry: "reclass:storage:class_mapping:" + role.Name()}
		spec.Name = strings.TrimSuffix(fmt.Sprintf("%s.%s", host.text, machine["node_domain"].text), ".")
		spec.Domain = domain
		spec.Build = func() *reclass.Entity {
			return machine.build(master.Options.NewBuilder(spec.Name, spec.Place.File), role.Value, rules)
		}
		o.Specs = append(o.Specs, spec)
	}
}

func (f facts) build(b *reclass.Builder, role reclass.Value, rules []rule) *reclass.Entity {
	// What only some of the machines get is set, but to no known value.
	for _, rule := range rules {
		if f.judge(rule) == sometimes && f[hostnameFact].text != "" {
			for param := range rule.Get("node_param").Items() {
				b.SetText([]string{Param, param.Name()}, reclass.Unknown, "<<"+param.Name()+">>", param)
			}
		}
	}
	for _, rule := range rules {
		if f.judge(rule) == always {
			f.addClasses(b, rule.Get("node_class"))
			f.setParams(b, rule.Get("node_param"))
		}
	}
	f.setTemplate(b, []string{"linux", "system", "name"}, "<<"+hostnameFact+">>", role)
	f.setTemplate(b, []string{"linux", "system", "domain"}, "<<node_domain>>", role)
	setSystem(b, "linux", "cluster", reclass.Value{}, "default")
	setSystem(b, "linux", "environment", reclass.Value{}, "prd")
	return b.Entity()
}

func (f facts) addClasses(b *reclass.Builder, classes reclass.Value) {
	for item := range classes.Get("value_template").Items() {
		if name, complete := f.expand(item.Text()); complete {
			addClass(b, name, item)
		} else {
			b.MarkPartial()
		}
	}
	for item := range classes.Get("value").Items() {
		addClass(b, item.Text(), item)
	}
}

func (f facts) setParams(b *reclass.Builder, params reclass.Value) {
	for param := range params.Items() {
		path := []string{Param, param.Name()}
		switch value, template := param.Get("value"), param.Get("value_template"); {
		case value.IsTrue() || value.Kind().IsUnsure():
			b.SetValue(path, value, param)
		case template.IsTrue():
			f.setTemplate(b, path, template.Text(), param)
		}
	}
}

func (f facts) setTemplate(b *reclass.Builder, path []string, template string, from reclass.Value) {
	text, complete := f.expand(template)
	kind := reclass.Unknown
	if complete {
		kind = reclass.String
	}
	b.SetText(path, kind, text, from)
}

// clusterParams returns what the cluster_param of all rules set, or nil.
func clusterParams(master *reclass.Pillar) *reclass.Entity {
	b := master.Options.NewBuilder(overridesClass, master.Input.Entity.File)
	for rule := range master.Get("reclass", "storage", "class_mapping").Items() {
		facts{}.setParams(b, rule.Get("cluster_param"))
	}
	if late := b.DetachedEntity(); !late.IsEmpty() {
		return late
	}
	return nil
}
