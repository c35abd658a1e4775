package salt

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/internal/suggest"
	"k8s-pillar-ls/internal/words"
)

// This file finds the rules of class_mapping on which the formula fails, and those that were copied and not adapted.

const failsOnRegistering = ", so Salt fails when a machine registers"

var ruleKeys = []string{"expression", "node_class", "node_param", "cluster_param"}

func (o *derivation) checkRules(rules []rule) {
	for _, r := range rules {
		o.checkRuleKeys(r)
		o.checkNodeClass(r.Get("node_class"))
		o.checkRuleParams(r.Get("node_param"))
		o.checkRuleParams(r.Get("cluster_param"))
	}
	o.checkExpressionsDiffer(rules)
	o.checkClusterParamsDiffer(rules)
}

func (o *derivation) checkRuleKeys(r rule) {
	if isOtherThan(r.Value, reclass.Map) {
		o.report(r.Value, "rule", fmt.Sprintf("rule %s is %s, not a mapping", r.Name(), r.Kind())+failsOnRegistering, "")
		return
	}
	if looksLikeNodeEntry(r.Value) && !looksLikeRule(r.Value) {
		f := o.warn(r.Value, "stray", fmt.Sprintf("%s is a node entry under class_mapping, where Salt ignores it", r.Name()), "move it under node")
		f.Cause, f.AsRelated = "entries under class_mapping", "so is "+r.Name()
		return
	}
	for name := range r.Names() {
		if slices.Contains(ruleKeys, name) {
			continue
		}
		remedy := "a rule has only " + words.List(ruleKeys, len(ruleKeys))
		if meant := suggest.Nearest(name, slices.Values(ruleKeys)); meant != "" {
			remedy = fmt.Sprintf("did you mean %s?", meant)
		}
		o.warn(r.Get(name), "key", fmt.Sprintf("Salt ignores %s in a rule of class_mapping", name), remedy)
	}
}

// checkCondition looks at text that is no comparison.
func (o *derivation) checkCondition(item, expression reclass.Value) {
	const remedy = "write __equals__ or __startswith__"
	switch text := item.Text(); {
	case operator.MatchString(text):
		o.invalid(expression, "Salt knows no such operator in a condition", remedy)
	case item.Kind() != reclass.String || text == "" || text == "all":
	case strings.Count(text, "__") < 2:
		o.report(item, "operator", "this condition has no operator between double underscores"+failsOnRegistering, remedy)
	default:
		o.report(item, "operator", "Salt knows no such operator, and takes the condition for true", remedy)
	}
}

func (o *derivation) checkNodeClass(classes reclass.Value) {
	if isOtherThan(classes, reclass.Map) {
		o.report(classes, "type", fmt.Sprintf("node_class is %s, not a mapping", classes.Kind())+failsOnRegistering, "list the classes under value_template")
		return
	}
	for _, key := range []string{"value_template", "value"} {
		if list := classes.Get(key); isOtherThan(list, reclass.List) {
			o.report(list, "type", fmt.Sprintf("%s of node_class is %s, so Salt makes no node that renders", key, list.Kind()), "write a list")
		}
	}
}

func (o *derivation) checkRuleParams(params reclass.Value) {
	if isOtherThan(params, reclass.Map) {
		o.report(params, "type", fmt.Sprintf("%s is %s, not a mapping", params.Name(), params.Kind())+failsOnRegistering, "")
		return
	}
	for param := range params.Items() {
		switch value, template := param.Get("value"), param.Get("value_template"); {
		case isOtherThan(param, reclass.Map):
			o.report(param, "type", fmt.Sprintf("%s is %s, not a mapping", param.Name(), param.Kind())+failsOnRegistering, "put it under value or value_template")
		case value.IsTrue() || value.Kind().IsUnsure() || template.Kind().IsUnsure():
		case !template.IsTrue():
			o.warn(param, "empty", fmt.Sprintf("Salt does not set %s, since it skips a value that is absent, empty, false or 0", param.Name()), "give it a value or value_template, or set it in a class")
		case template.Kind() != reclass.String:
			o.report(template, "type", fmt.Sprintf("value_template of %s is %s, not text", param.Name(), template.Kind())+failsOnRegistering, "")
		}
	}
}

// checkExpressionsDiffer leaves alone the rules of different roles, which may well be about one machine.
func (o *derivation) checkExpressionsDiffer(rules []rule) {
	type key struct{ role, expression string }
	first := map[key]rule{}
	for _, r := range rules {
		if len(r.conditions) == 0 {
			continue
		}
		own := key{words.WithoutDigits(r.Name()), r.Get("expression").String()}
		other, isTaken := first[own]
		if !isTaken {
			first[own] = r
			continue
		}
		message := fmt.Sprintf("rules %s and %s have one expression, so both take the same machine", other.Name(), r.Name())
		relate(o.warn(r.Get("expression"), "copied", message, "give each its own"), other.Get("expression"), "the other rule")
	}
}

// checkClusterParamsDiffer reports a parameter that two machines set, each to a fact of its own.
func (o *derivation) checkClusterParamsDiffer(rules []rule) {
	type setter struct {
		rule
		param reclass.Value
	}
	first := map[string]setter{}
	for _, r := range rules {
		for param := range r.Get("cluster_param").Items() {
			if !isOwnFact(param.Get("value_template").Text()) {
				continue
			}
			other, isTaken := first[param.Name()]
			if !isTaken {
				first[param.Name()] = setter{r, param}
			} else if excludeEachOther(other.rule, r) {
				message := fmt.Sprintf("rules %s and %s both set %s, so the machine that registers last wins", other.Name(), r.Name(), param.Name())
				f := o.warn(param, "copied", message, "give each its own parameter, or use node_param")
				f.Cause, f.AsRelated = "cluster_param "+param.Name(), "rule "+r.Name()+" sets it too"
				relate(f, other.param, "the other rule sets it here")
			}
		}
	}
}

// isOwnFact reports whether a template comes to something else on each machine.
func isOwnFact(template string) bool {
	return strings.Contains(template, "_ip>>") || strings.Contains(template, "<<"+hostnameFact+">>")
}

func excludeEachOther(a, b rule) bool {
	machine := facts{}
	machine.assume(a)
	return machine.judge(b) == never
}
