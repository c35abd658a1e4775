package formula

import (
	"context"
	"path"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// A Deployment is what the formulas at hand make of one node.
type Deployment struct {
	// States and Files are in the order of rendering. They are empty unless the library was opened for text.
	States, Files []Text
	// Faults are those that the pillar causes. Each has a path.
	Faults []jinja.Fault
	// Skipped says why some templates could not be checked to their end.
	Skipped []*jinja.Error
	// Absent lists the formulas that the node needs and that are not at hand.
	Absent []string
	// Rendered counts the states and files.
	Rendered int
}

// A Text is a state by its name, or a file by its path on the machine.
type Text struct {
	Name, Text string
	Marks      []jinja.Mark
	// Formula is the one that the state belongs to.
	Formula string
	// IsSecret is set if a file that git keeps encrypted has had a part in it.
	IsSecret bool
	// HasSecretName is set for a file whose path is from such a state.
	HasSecretName bool
	// HasLiteralName is set for a file whose path is the state's own text, with no value printed into it.
	HasLiteralName bool
}

// IsFailure reports whether a fault stops Salt.
func IsFailure(fault jinja.Fault) bool { return fault.Kind != jinja.TextIsTrue }

// maxRenders bounds the states and files of one node.
const maxRenders = 10_000

type deployer struct {
	*Library
	Deployment
	ctx         context.Context
	node        *reader
	environment jinja.Environment
	isRendered  map[string]bool
	// included holds what each template comes to alone. It has nil for one that is under way.
	included map[*jinja.Template]*outcome
}

// CanDeploy reports whether reclass gives Salt a pillar for a node, and all of its classes that matter are read.
func CanDeploy(node *model.Node) bool {
	return node.Pillar.Failure() == nil && !node.Pillar.IsPartial()
}

// Deploy renders a node's applications, the states that they include, and the files that those manage.
// Where ctx ends, some are left out.
func (l *Library) Deploy(ctx context.Context, pillar *reclass.Pillar) *Deployment {
	d := &deployer{Library: l.forOneNode(), ctx: ctx, node: newReader(pillar), isRendered: map[string]bool{}, included: map[*jinja.Template]*outcome{}}
	d.environment = jinja.Environment{Load: l.load, Filters: saltFilters, Tests: saltTests}
	for _, application := range pillar.Applications() {
		d.state(application, true)
	}
	deployment := d.Deployment
	return &deployment
}

// state renders a state. isSure is false for one that an unknown decides on, whose faults do not count.
func (d *deployer) state(sls string, isSure bool) {
	if wasSure, isRendered := d.isRendered[sls]; isRendered && (wasSure || !isSure) || !d.goesOn(isSure) {
		return
	}
	d.isRendered[sls] = isSure
	template := d.stateTemplate(sls)
	if template == nil {
		if d.Roots[Of(sls)] == "" && isSure && !slices.Contains(d.Absent, Of(sls)) {
			d.Absent = append(d.Absent, Of(sls))
		}
		return
	}
	result := d.outcomeOf(task{template: template, sls: sls})
	d.take(&d.States, sls, result, result, isSure)
	for _, b := range result.blocks {
		for _, name := range b.includes {
			d.state(absoluteName(name.Guess().String(), template), isSure && name.Kind() == jinja.String)
		}
	}
	for _, b := range result.blocks {
		for _, file := range b.files {
			d.file(sls, file, result, isSure && file.isSure)
		}
	}
}

func (d *deployer) goesOn(isSure bool) bool {
	return (isSure || d.wantsText) && d.Rendered <= maxRenders && d.ctx.Err() == nil
}

// absoluteName resolves the dots at the start of an included state's name.
func absoluteName(name string, from *jinja.Template) string {
	rest := strings.TrimLeft(name, ".")
	folder := from.Name
	for range len(name) - len(rest) {
		folder = path.Dir(folder)
	}
	if rest == name {
		return name
	}
	return strings.ReplaceAll(path.Join(folder, rest), "/", ".")
}

func (d *deployer) file(sls string, file *managedFile, state *outcome, isSure bool) {
	for _, name := range file.sources {
		if template := d.template(name); template != nil && d.goesOn(isSure) {
			d.take(&d.Files, file.target, d.outcomeOf(task{template, sls, file}), state, isSure)
			return
		}
	}
}

// hasLiteral reports whether no part of a text has been printed, where the output first has it.
func (o *outcome) hasLiteral(text string) bool {
	start := strings.Index(o.Text, text)
	overlaps := func(mark jinja.Mark) bool { return mark.Start < start+len(text) && start < mark.End }
	return start >= 0 && !slices.ContainsFunc(o.Marks, overlaps)
}

// take adds an outcome to the deployment. state is that of the state which it belongs to.
func (d *deployer) take(texts *[]Text, name string, result, state *outcome, isSure bool) {
	d.Rendered++
	if d.Rendered > maxRenders {
		d.skip(&jinja.Error{Span: state.start, Message: "the node has too many states and files"})
	}
	if d.wantsText && result.Err == nil {
		*texts = slices.DeleteFunc(*texts, func(t Text) bool { return t.Name == name })
		owner := formulaOfFile(d.NameOf(state.start.File))
		*texts = append(*texts, Text{
			Name: name, Text: result.Text, Marks: result.Marks, Formula: owner,
			IsSecret: result.IsSecret || state.IsSecret, HasSecretName: state.IsSecret && result != state,
			HasLiteralName: result != state && state.hasLiteral(name),
		})
	}
	if !isSure {
		return
	}
	for _, fault := range result.Faults {
		for _, printer := range []*outcome{result, state} {
			if fault.Path == nil {
				fault.Path = printer.Origins[fault.Shape]
			}
		}
		if fault.Path == nil || fault.Kind == jinja.Missing && d.node.cellAt(fault.Path).child(fault.Detail).value.Exists() {
			d.skip(&jinja.Error{Span: fault.Span, Message: "the formula reads a key that its own data lacks"})
		} else {
			d.Faults = append(d.Faults, fault)
		}
	}
	if result.Err != nil {
		d.skip(result.Err)
	}
}

func (d *deployer) skip(reason *jinja.Error) {
	if !slices.ContainsFunc(d.Skipped, func(known *jinja.Error) bool { return *known == *reason }) {
		d.Skipped = append(d.Skipped, reason)
	}
}
