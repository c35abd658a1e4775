package lint

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/internal/words"
	"k8s-pillar-ls/schema"
)

var networkSchema = &Rule{
	Name:     "network-schema",
	Severity: finding.Error,
	Summary:  "a network value has the wrong type, or a needed one is missing",
	Kinds:    withSalt,
	Node:     checkSchema,
}

// checkSchema validates what the sections mean, so that a key which is merely in an old place is not also missing.
func checkSchema(p *NodePass) {
	sections := rolesOf(p)
	roles, views := map[string]any{}, map[string]*kubernetes.Setting{}
	for _, c := range sections {
		c.checkSwitchTypes()
		c.checkSwitchesExist()
		c.checkVersionFolder()
		role := map[string]any{}
		if c.value.Kind() == reclass.Map {
			views[c.role], role[kubernetes.Key] = c.view()
		}
		roles[c.role] = role
	}
	if len(views) == 0 {
		return
	}
	policy := p.Get(kubernetes.Formula, kubernetes.Common, "addons", "calico_policy", kubernetes.EnabledKey)
	if policy.Kind().IsScalar() && policy.IsTrue() {
		roles[kubernetes.Common] = map[string]any{"addons": map[string]any{"calico_policy": map[string]any{kubernetes.EnabledKey: true}}}
	}
	for _, violation := range p.run.validate(map[string]any{kubernetes.Formula: roles}) {
		role, path, inNetwork := kubernetes.Split(violation.Path)
		if inNetwork {
			c := sections[slices.IndexFunc(sections, func(c *section) bool { return c.role == role })]
			c.reportViolation(views[role], path, violation.Missing)
		}
	}
}

// validate remembers its verdicts, since most nodes of a cluster have equal network sections.
func (r *run) validate(pillar map[string]any) []schema.Violation {
	key, _ := json.Marshal(pillar) // toJSON makes only what JSON can hold
	verdict, known := r.verdicts.Load(string(key))
	if !known {
		verdict = r.Schemas.Validate(pillar)
		r.verdicts.Store(string(key), verdict)
	}
	return verdict.([]schema.Violation)
}

func (c *section) reportViolation(setting *kubernetes.Setting, path []string, missing [][]string) {
	for _, name := range path {
		setting = setting.Member(name)
	}
	switch {
	case setting == nil || setting.Value.Kind().IsUnsure():
	case missing == nil && c.isIdlePlaceholder(setting.Value, path):
	case missing == nil:
		c.reportWrongValue(setting.Value, c.keys().At(path...), setting.Path)
	case c.isComplete() && !c.switches.Engine.Exists():
		c.reportMissing(setting, path, missing)
	}
}

// checkSwitchesExist leaves a section that has settings for a CNI to no-cni.
func (c *section) checkSwitchesExist() {
	switch {
	case c.switches.Exist() || !c.runsNoCNI():
	case c.lacksList():
		c.Report(c.lastWritten(), fmt.Sprintf("the %s's network has no cnis, without which its state fails", c.role),
			"list the CNIs to run, as in cnis: [calico]").Subject = c.role
	case c.configuredCNIs() == nil:
		c.Report(c.lastWritten(), fmt.Sprintf("the %s's network enables no CNI, so pods get no network", c.role),
			"set enabled in a CNI's section").Subject = c.role
	}
}

// checkVersionFolder tells 4 from 4.0, which JSON Schema cannot.
func (c *section) checkVersionFolder() {
	if c.role != kubernetes.Master || !c.chosen || !slices.Contains(c.active, kubernetes.OpenContrail) {
		return
	}
	if version := c.settings(kubernetes.OpenContrail).Get("version"); version.Kind() == reclass.Int && version.Text() == "4" {
		c.reportValue(version, "a master's version names a folder of the formula, and there is none for 4, so its state fails", "write 4.0")
	}
}

// isIdlePlaceholder reports whether a value is left empty in the section of a CNI that the formula does not look at.
func (c *section) isIdlePlaceholder(value reclass.Value, path []string) bool {
	if len(path) == 0 || value.Kind() != reclass.Null && (value.Kind() != reclass.String || value.Text() != "") {
		return false
	}
	// The formulas that read flags look into every section.
	return c.chosen && !slices.Contains(c.active, c.keys().Member(path[0]).CNI) && (c.layout == kubernetes.CNIs || len(path) > 1)
}

// view returns the section as it would be written in the node's layout, as settings and as a JSON instance.
func (c *section) view() (*kubernetes.Setting, map[string]any) {
	view, instance := new(kubernetes.Setting), map[string]any{}
	listed := []any{}
	for _, key := range c.keys().Members {
		if key.CNI == "" || !c.layout.Reads(key) && kubernetes.Section(key.CNI, c.layout) != nil {
			continue
		}
		settings := c.settings(key.CNI)
		settings.Name = key.Name
		view.Members, instance[key.Name] = append(view.Members, settings), toJSON(settings, key)
		section, isMapping := instance[key.Name].(map[string]any)
		if flag, isFlag := section[kubernetes.EnabledKey].(bool); isFlag && flag {
			delete(section, kubernetes.EnabledKey)
		}
		switch runs := c.chosen && slices.Contains(c.active, key.CNI) && c.layout.Reads(key); {
		case runs && c.layout == kubernetes.CNIs:
			listed = append(listed, key.CNI)
		case runs && isMapping && section[kubernetes.EnabledKey] == nil:
			section[kubernetes.EnabledKey] = true
		}
	}
	instance[kubernetes.CNIsKey] = listed
	return view, instance
}

func toJSON(setting *kubernetes.Setting, key *schema.Key) any {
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
func (c *section) checkSwitchTypes() {
	keys := c.keys()
	isWrong := func(value reclass.Value, kind reclass.Kind) bool {
		return value.Exists() && value.Kind() != kind && !value.Kind().IsUnsure()
	}
	if isWrong(c.value, reclass.Map) && (c.value.Kind() != reclass.Null || c.isComplete()) {
		c.reportWrongValue(c.value, keys, []string{kubernetes.Key})
	}
	if c.value.Kind() != reclass.Map {
		return
	}
	for _, key := range keys.Members {
		value, path := c.value.Get(key.Name), []string{key.Name}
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

func (c *section) reportWrongValue(value reclass.Value, key *schema.Key, path []string) {
	if key.Name == defaultPlugin && value.Kind() == reclass.String {
		return // unknown-cni
	}
	name := strings.Join(path, ":")
	f := c.reportValue(value, fmt.Sprintf("%s must be %s, but is %s", name, key.Expects, show(value)), "")
	written := value.Origin().Written().Value
	switch lower := strings.ToLower(value.Text()); {
	case value.Kind() != reclass.String || written == nil || written.Text != value.Text():
		f.Message += ", so the formula may fail or write a broken configuration"
	case key.Name == kubernetes.CNIsKey:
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

func (c *section) reportMissing(parent *kubernetes.Setting, path []string, missing [][]string) {
	if len(path) == 0 {
		return
	}
	cni := c.keys().Member(path[0]).CNI
	var names []string
	for _, below := range missing {
		names = append(names, strings.Join(slices.Concat(path, below), ":"))
	}
	span := c.switches.Place(c.layout, cni).Written().Span()
	if parent.Value.Exists() {
		span = c.lastWritten(parent.Path...)
		if parent.Value.Name() == "" {
			span = parent.Value.Written().KeySpan()
			span.End = min(span.End, span.File.LineAt(span.Start).End)
		}
	}
	f := c.Report(span,
		fmt.Sprintf("%s on a %s needs %s, which the formula reads without a default, so its state fails", cni, c.role, words.List(names, len(names))), "")
	f.Subject = c.role + " " + strings.Join(names, " ")
}
