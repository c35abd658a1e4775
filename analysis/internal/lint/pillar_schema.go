package lint

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/schema"
)

var pillarSchema = &Rule{
	Name:       "pillar-schema",
	Severity:   finding.Error,
	Summary:    "a value outside the network section does not fit a schema",
	Node:       checkFormats,
	Deployment: checkRoles,
}

// checkFormats holds the addresses and ports of the roles that are enabled to the built-in schema.
func checkFormats(p *NodePass) {
	top, described := p.Get(kubernetes.Formula), p.Schemas().At(kubernetes.Formula)
	if described == nil {
		return
	}
	for _, role := range described.Members {
		if value := top.Get(role.Name); value.Exists() {
			checkFormatsIn(p, value, role, []string{kubernetes.Formula, role.Name})
		}
	}
}

func checkFormatsIn(p *NodePass, value reclass.Value, key *schema.Key, path []string) {
	switch kind := value.Kind(); {
	case kind == reclass.Null || kind.IsUnsure() || kind == reclass.String && value.Text() == "":
	case key.HasFormat():
		if !p.run.fits(key, value) {
			reportMisfit(p, value, path, "must be "+key.Expects)
		}
	case kind == reclass.List && key.Item != nil:
		for item := range value.Items() {
			checkFormatsIn(p, item, key.Item, path)
		}
	case value.Get(kubernetes.EnabledKey).Kind() != reclass.Bool || value.Get(kubernetes.EnabledKey).IsTrue():
		for _, member := range key.Members {
			if !member.HoldsFormats || member.Name == kubernetes.Key {
				continue
			}
			if below := value.Get(member.Name); below.Exists() {
				checkFormatsIn(p, below, member, append(path, member.Name))
			}
		}
	}
}

// fits remembers its verdicts, since nodes share most addresses and ports.
func (r *run) fits(key *schema.Key, value reclass.Value) bool {
	type question struct {
		format, text string
		kind         reclass.Kind
	}
	asked := question{key.Format, value.Text(), value.Kind()}
	verdict, known := r.verdicts.Load(asked)
	if !known {
		instance := valueAsJSON(value)
		if _, err := strconv.Atoi(value.Text()); err == nil && key.TakesDigits && json.Valid([]byte(value.Text())) {
			instance = json.Number(value.Text())
		}
		verdict = r.Schemas.Fits(key, instance)
		r.verdicts.Store(asked, verdict)
	}
	return verdict.(bool)
}

func reportMisfit(p *NodePass, value reclass.Value, path []string, problem string) {
	at := value.Written().KeySpan()
	if value.Kind().IsScalar() {
		at = value.Origin().Written().Span()
	}
	key := spellPath(p.Options(), path)
	f := p.Report(at, key+" "+problem, "")
	f.Subject = path[len(path)-1]
	if written := value.Written().Span(); value.Kind().IsScalar() && written != at && written.File != nil {
		f.Related = []finding.Related{{Span: written, Message: key + " gets the value here"}}
	}
}

func valueAsJSON(value reclass.Value) any {
	switch kind, text := value.Scalar(); {
	case kind == reclass.Map:
		members := map[string]any{}
		for member := range value.Items() {
			members[member.Name()] = valueAsJSON(member)
		}
		return members
	case kind == reclass.List:
		items := []any{}
		for item := range value.Items() {
			items = append(items, valueAsJSON(item))
		}
		return items
	case kind.IsScalar():
		return formula.ScalarJSON(yamldoc.Kind(kind), text)
	}
	return nil
}

// checkRoles holds a machine to the schemas that its formulas ship, and those that the config names.
func checkRoles(p *DeploymentPass) {
	for _, role := range p.Set.Roles {
		value := p.Get(role.Path...)
		if enabled := value.Get(kubernetes.EnabledKey); !value.Exists() || enabled.Kind() == reclass.Bool && !enabled.IsTrue() {
			continue
		}
		for _, misfit := range role.Validate(valueAsJSON(value)) {
			if culprit := valueAt(value, misfit.Path); !isExcused(p, role, misfit, culprit) {
				reportMisfit(p.NodePass, culprit, slices.Concat(role.Path, misfit.Path), spellMisfit(role, misfit))
			}
		}
	}
}

func valueAt(value reclass.Value, path []string) reclass.Value {
	for _, name := range path {
		if index, err := strconv.Atoi(name); err == nil && value.Kind() == reclass.List {
			value = slices.Collect(value.Items())[index]
		} else {
			value = value.Get(name)
		}
	}
	return value
}

// isExcused holds for what is not known, and for a scalar that a template prints just as it would the right one.
func isExcused(p *DeploymentPass, role *schema.Role, misfit schema.Misfit, value reclass.Value) bool {
	kind, expects := value.Kind(), ""
	if misfit.Key != nil {
		expects = misfit.Key.Expects
	}
	switch {
	case kind.IsUnsure() || !value.Exists() || misfit.Keyword == "required" && p.MayLack(role.Path...):
		return true
	case misfit.Keyword != "type" || !role.HasTemplates:
		return false
	case !kind.IsScalar():
		return areKeysRead(value, p.Set.At(role.Path...), misfit.Path)
	}
	_, err := strconv.ParseFloat(value.Text(), 64)
	return kind == reclass.Null || strings.Contains(expects, "text") || err == nil && (strings.Contains(expects, "integer") || strings.Contains(expects, "number"))
}

// areKeysRead reports whether the templates read a key of the value at a path, whatever a shipped schema says of it.
func areKeysRead(value reclass.Value, key *schema.Key, path []string) bool {
	if key == nil {
		return false
	}
	if len(path) > 0 {
		return areKeysRead(value, cmp.Or(key.Member(path[0]), key.Any), path[1:])
	}
	return slices.ContainsFunc(key.Members, func(member *schema.Key) bool { return member.Uses != nil && value.Get(member.Name).Exists() })
}

func spellMisfit(role *schema.Role, misfit schema.Misfit) string {
	name := filepath.Base(role.File)
	switch key := misfit.Key; {
	case misfit.Keyword == "type" && key != nil && key.Expects != "":
		return fmt.Sprintf("must be %s, as %s says", key.Expects, name)
	case misfit.Keyword == "enum" && key != nil && key.Values != nil:
		return fmt.Sprintf("must be one of %s, as %s says", strings.Join(key.Values, ", "), name)
	case misfit.Keyword == "required":
		return "lacks a key that " + name + " requires"
	case misfit.Keyword == "additionalProperties":
		return "has a key that " + name + " does not allow"
	}
	return fmt.Sprintf("breaks the rule %s of %s", misfit.Keyword, name)
}
