package rules

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/network"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/words"
	"k8s-pillar-ls/analysis/yamldoc"
	"k8s-pillar-ls/schema"
)

// A validator remembers its verdicts, since most nodes of a cluster have equal network sections.
type validator struct{ verdicts sync.Map }

func (v *validator) validate(pillar schema.Pillar) []schema.Violation {
	key, _ := json.Marshal(pillar) // instance makes only what JSON can hold
	verdict, known := v.verdicts.Load(string(key))
	if !known {
		verdict = schema.Validate(pillar)
		v.verdicts.Store(string(key), verdict)
	}
	return verdict.([]schema.Violation)
}

// checkSchema validates what the sections mean, so that a key which is merely in an old place is not also missing.
func checkSchema(checks []*roleCheck, validator *validator) {
	networks, views := map[string]map[string]any{}, map[string]*network.Setting{}
	for _, c := range checks {
		networks[c.role] = nil
		c.checkSwitchTypes()
		if c.section.Kind() == reclass.Map {
			views[c.role], networks[c.role] = c.view()
		}
	}
	if len(views) == 0 {
		return
	}
	usesPolicy := checks[0].node.Pillar.Get(network.Formula, network.Common, "addons", "calico_policy", schema.EnabledKey)
	for _, violation := range validator.validate(schema.Pillar{Networks: networks, HasCalicoPolicy: usesPolicy.Kind().IsScalar() && usesPolicy.IsTrue()}) {
		c := checks[slices.IndexFunc(checks, func(c *roleCheck) bool { return c.role == violation.Role })]
		setting := views[c.role]
		for _, name := range violation.Path {
			setting = setting.Member(name)
		}
		switch {
		case setting == nil || setting.Value.Kind().IsUnsure():
		case violation.Missing == nil && c.isIdlePlaceholder(setting.Value, violation.Path):
		case violation.Missing == nil:
			c.reportWrongValue(setting.Value, schema.Network().At(violation.Path...), setting.Path)
		case c.isComplete() && !c.switches.Engine.Exists():
			c.reportMissing(setting, violation)
		}
	}
}

// isIdlePlaceholder reports whether a value is left empty in the section of a CNI that the formula does not look at.
func (c *roleCheck) isIdlePlaceholder(value reclass.Value, path []string) bool {
	if len(path) == 0 || value.Kind() != reclass.Null && (value.Kind() != reclass.String || value.Text() != "") {
		return false
	}
	// The formulas that read flags look into every section.
	return c.chosen && !slices.Contains(c.active, schema.Network().Member(path[0]).CNI) && (c.layout == schema.CNIs || len(path) > 1)
}

// view returns the section as it would be written in the node's layout, as settings and as a JSON instance.
func (c *roleCheck) view() (*network.Setting, map[string]any) {
	view, instance := new(network.Setting), map[string]any{}
	listed := []any{}
	for _, key := range schema.Network().Members {
		if key.CNI == "" || !key.IsIn(c.layout) && schema.Section(key.CNI, c.layout) != nil {
			continue
		}
		settings := c.settings(key.CNI)
		settings.Name = key.Name
		view.Members, instance[key.Name] = append(view.Members, settings), toJSON(settings, key)
		section, isMapping := instance[key.Name].(map[string]any)
		if flag, isFlag := section[schema.EnabledKey].(bool); isFlag && flag {
			delete(section, schema.EnabledKey)
		}
		switch runs := c.chosen && slices.Contains(c.active, key.CNI) && key.IsIn(c.layout); {
		case runs && c.layout == schema.CNIs:
			listed = append(listed, key.CNI)
		case runs && isMapping && section[schema.EnabledKey] == nil:
			section[schema.EnabledKey] = true
		}
	}
	instance[schema.CNIsKey] = listed
	return view, instance
}

func toJSON(setting *network.Setting, key *schema.Key) any {
	switch kind, text := setting.Value.Kind(), setting.Value.Text(); {
	case setting.IsMapping():
		mapping := map[string]any{}
		for _, member := range setting.Members {
			if known := key.Member(member.Name); known != nil {
				mapping[member.Name] = toJSON(member, known)
			}
		}
		return mapping
	case kind == reclass.List:
		items := []any{}
		for _, item := range setting.Members {
			if key.Item != nil {
				items = append(items, toJSON(item, key.Item))
			}
		}
		return items
	case kind == reclass.Null || kind.IsUnsure():
		return nil
	case kind == reclass.Bool:
		return setting.Value.IsTrue()
	case (kind == reclass.Int || kind == reclass.Float || key.TakesDigits && strings.Trim(text, "0123456789") == "") && json.Valid([]byte(text)):
		return json.Number(text)
	default:
		return text
	}
}

// checkSwitchTypes checks the keys that stand beside the CNIs' sections.
func (c *roleCheck) checkSwitchTypes() {
	keys := schema.Network()
	isWrong := func(value reclass.Value, kind reclass.Kind) bool {
		return value.Exists() && value.Kind() != kind && !value.Kind().IsUnsure()
	}
	if isWrong(c.section, reclass.Map) && (c.section.Kind() != reclass.Null || c.isComplete()) {
		c.reportWrongValue(c.section, keys, []string{network.Key})
	}
	if c.section.Kind() != reclass.Map {
		return
	}
	for _, key := range keys.Members {
		value, path := c.section.Get(key.Name), []string{key.Name}
		switch {
		case key.CNI != "":
		case key.Item == nil && isWrong(value, reclass.String), key.Item != nil && isWrong(value, reclass.List):
			c.reportWrongValue(value, key, path)
		case key.Item != nil:
			for item := range value.Items() {
				if isWrong(item, reclass.String) {
					c.reportWrongValue(item, key.Item, []string{"an item of " + key.Name})
				}
			}
		}
	}
}

func (c *roleCheck) reportWrongValue(value reclass.Value, key *schema.Key, path []string) {
	if key.Name == defaultPlugin && value.Kind() == reclass.String {
		return // unknown-cni
	}
	name := strings.Join(path, ":")
	f := c.reportValue(finding.NetworkSchema, value, fmt.Sprintf("%s must be %s, but is %s", name, key.Expects, show(value)), "")
	written := value.Origin().Written().Value
	switch lower := strings.ToLower(value.Text()); {
	case value.Kind() != reclass.String || written == nil || written.Text != value.Text():
		f.Message += ", so the formula may fail or write a broken configuration"
	case key.Name == schema.CNIsKey:
		f.Remedy = "it works only by accident, and does not merge as a list"
		if yamldoc.IsWord(value.Text()) && value.Origin() == value {
			f.Fixes = finding.Replace("Make it a list", f.Span, "["+f.Span.Text()+"]", finding.ChangesNetwork)
		}
	case slices.Contains(key.Values, "true") && slices.Contains(key.Values, lower):
		f.Message += ", and the formula takes any text for true"
		f.Remedy, f.Fixes = "remove the quotes", finding.Replace("Remove the quotes", f.Span, lower, finding.ChangesNetwork)
	default:
		f.Message += ", so the formula may fail or write a broken configuration"
	}
}

func (c *roleCheck) reportMissing(parent *network.Setting, violation schema.Violation) {
	if len(violation.Path) == 0 {
		return
	}
	cni := schema.Network().Member(violation.Path[0]).CNI
	var names []string
	for _, path := range violation.Missing {
		names = append(names, strings.Join(slices.Concat(violation.Path, path), ":"))
	}
	span := c.switches.Place(c.layout, cni).Written().Span()
	if parent.Value.Exists() {
		span = c.lastWritten(parent.Path...)
		if parent.Value.Name() == "" {
			span = parent.Value.Written().KeySpan()
			span.End = min(span.End, span.File.LineAt(span.Start).End)
		}
	}
	f := c.report(finding.NetworkSchema, span,
		fmt.Sprintf("%s on a %s needs %s, which the formula reads without a default, so its state fails", cni, c.role, words.List(names, len(names))), "")
	f.Subject = c.role + " " + strings.Join(names, " ")
}
