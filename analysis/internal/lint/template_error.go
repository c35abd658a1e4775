package lint

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

var templateError = &Rule{
	Name:       string(reclass.TemplateError),
	Severity:   finding.Error,
	Summary:    "a template of the formula fails because of this pillar, or the pillar's own Jinja does",
	Model:      func(p *ModelPass) { reportProblems(p, nil) },
	Deployment: checkTemplates,
}

func checkTemplates(p *DeploymentPass) {
	for _, fault := range p.Faults {
		if formula.IsFailure(fault) {
			reportTemplateFault(p, fault)
		}
	}
}

// TemplateErrors returns the rule's findings for one deployment, outside any check. Each relates the template's line.
func TemplateErrors(library *formula.Library, node *model.Node, deployment *formula.Deployment) []*finding.Finding {
	p := &DeploymentPass{&NodePass{pass: &pass{rule: templateError}, node: node}, deployment, library, nil}
	checkTemplates(p)
	return p.findings
}

func reportTemplateFault(p *DeploymentPass, fault jinja.Fault) {
	path := fault.Path.Names()
	isNamed := true
	if fault.Kind == jinja.Missing {
		// A key that the template does not spell out is some value of the pillar.
		name := fault.Detail
		if !strings.Contains(fault.Span.File.Text, name) {
			name = display.Hide.Masker(p.node.Pillar).Name(name)
		}
		path, isNamed = append(path, name), name == fault.Detail
	}
	key, value := p.spellKey(path), p.Get(path...)
	var problem, remedy string
	use := "the template reads it here"
	switch {
	case !value.Exists():
		problem, remedy = "is not set", "set it"
	case fault.Kind == jinja.WrongKind:
		problem, remedy = fmt.Sprintf("is %s where the formula needs %s", value.Kind(), fault.Detail), "make it "+fault.Detail
	case fault.Kind == jinja.RepeatsKey:
		problem, remedy, use = "repeats a state's ID or key", "remove it, or give it another name", "the template writes the key here"
	default:
		problem, remedy, use = "breaks the YAML that it is written into", `quote it twice, as in "'…'", or change it`, "the template writes it here"
	}
	message := fmt.Sprintf("%s %s, so Salt cannot render %s", key, problem, p.Library.NameOf(fault.Span.File))
	f := p.Report(p.placeToMend(path), message, remedy)
	f.Subject = key
	if !value.Exists() && isNamed {
		f.Lacks = path
	}
	f.Related = []finding.Related{{Span: fault.Span, Message: use}}
}

func (p *DeploymentPass) spellKey(path []string) string {
	shown := make([]string, len(path))
	for i, name := range path {
		shown[i] = display.Public(nil).Key(name)
	}
	return p.Options().JoinPath(shown)
}

// placeToMend returns where a value is written or, for one that is not set, the nearest mapping that would hold it.
func (p *DeploymentPass) placeToMend(path []string) source.Span {
	if value := p.Get(path...); value.Kind().IsScalar() && value.Origin().Written().Value != nil {
		return value.Origin().Written().Span()
	}
	for len(path) > 0 && !p.Get(path...).Exists() {
		path = path[:len(path)-1]
	}
	var formulasOwn *reclass.Entity
	for _, definition := range slices.Backward(p.Definitions(path...)) {
		switch {
		case definition.Status == reclass.Overridden || definition.Place.Value == nil || len(path) == 0:
		case salt.FormulaOf(definition.Entity.Name) == "":
			return definition.KeySpan()
		case formulasOwn == nil:
			formulasOwn = definition.Entity
		}
	}
	if formulasOwn == nil {
		return p.node.Place
	}
	// A service class is the formula's, so the mend belongs where the model includes it.
	includes := p.node.Pillar.IncludePath(formulasOwn)
	if at := slices.IndexFunc(includes, func(include reclass.Include) bool { return salt.FormulaOf(include.Name) != "" }); at >= 0 {
		return p.node.SpanOf(includes[at])
	}
	return p.node.Place
}

// checkTestedTexts reports a text such as "false" that a template takes for true.
func checkTestedTexts(p *DeploymentPass) {
	for _, fault := range p.Faults {
		path := fault.Path.Names()
		value := p.Get(path...)
		if formula.IsFailure(fault) || value.Kind() != reclass.String || value.IsSecret() {
			continue
		}
		message := fmt.Sprintf("%s is the text %q, which %s takes for true", p.spellKey(path), value.Text(), p.Library.NameOf(fault.Span.File))
		f := p.Report(p.placeToMend(path), message, "write false without quotes")
		f.Subject = "tested"
		f.Related = []finding.Related{{Span: fault.Span, Message: "the template tests it here"}}
		if strings.Trim(f.Span.Text(), `"'`) != value.Text() {
			f.Remedy = "make it the boolean false"
		}
	}
}
