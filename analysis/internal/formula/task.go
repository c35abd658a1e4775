package formula

import (
	"path"
	"slices"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/source"
)

// A task is one template to render for some nodes.
type task struct {
	template *jinja.Template
	// sls is empty for a template that another one includes.
	sls string
	// file is set for a managed file.
	file *managedFile
}

func (t task) isState() bool { return t.sls != "" && t.file == nil }

// An outcome is what a task comes to. It holds nothing of the node that it was rendered for but what that has answered.
type outcome struct {
	*jinja.Result
	// start is that of the template.
	start      source.Span
	blocks     []*block
	hasTickets bool
}

// The bytes that the parts of an outcome take, roughly.
const (
	outcomeSize = 400
	readSize    = 100
	markSize    = 40
)

func (d *deployer) outcomeOf(t task) *outcome {
	known := d.renders.get(t, d.hasRoom(), func() *decisions { return new(decisions) })
	result := known.find(d.ask)
	if result != nil {
		return result
	}
	reads := d.node.record(func() { result = d.render(t) })
	if d.hasRoom() {
		kept := known.add(reads, result)
		d.size.Add(int64(outcomeSize + kept*readSize + (len(result.Origins)+len(result.Marks))*markSize + len(result.Text)))
	}
	return result
}

func (d *deployer) ask(q question) answer {
	if q.included == nil {
		return d.node.ask(q)
	}
	if _, isKnown := d.included[q.included]; !isKnown && d.node.canNest() {
		d.included[q.included] = nil
		d.included[q.included] = d.outcomeOf(task{template: q.included})
	}
	return answer{outcome: d.included[q.included]}
}

func (d *deployer) render(t task) *outcome {
	result := d.renderWith(t, !d.wantsText)
	// A ticket does not fit everywhere that YAML does.
	if result.hasTickets && (result.Err != nil || slices.ContainsFunc(result.Faults, isAboutText)) {
		result = d.renderWith(t, false)
	}
	if !d.wantsText && t.isState() {
		result.Text, result.Marks = "", nil
	}
	return result
}

func isAboutText(fault jinja.Fault) bool { return fault.Kind == jinja.BreaksText }

func (d *deployer) renderWith(t task, mayUseTickets bool) *outcome {
	h := newHost(d.Library, d.node)
	h.mayUseTickets = mayUseTickets
	request := jinja.Request{Template: t.template, Globals: h.globals, Variables: t.variables(), WantsText: d.wantsText || t.file == nil, Host: h}
	if mayUseTickets || d.wantsText {
		request.RenderAlone = func(template *jinja.Template) *jinja.Result { return d.include(template, h) }
	}
	result := &outcome{Result: d.environment.Render(request), start: t.template.File.Span(0, 0)}
	result.hasTickets = h.hasUsedTickets
	if t.isState() && result.Err == nil {
		d.readState(result)
	}
	return result
}

// include makes the render of a host depend on the outcome of a template, rather than on all that this reads.
func (d *deployer) include(template *jinja.Template, h *host) *jinja.Result {
	q := question{included: template}
	a := d.ask(q)
	d.node.reads = append(d.node.reads, read{q, a})
	if a.outcome == nil {
		return nil
	}
	h.hasUsedTickets = h.hasUsedTickets || a.outcome.hasTickets
	return a.outcome.Result
}

func (t task) variables() *jinja.Dict {
	if t.sls == "" {
		return nil
	}
	variables := jinja.NewDict(nil)
	if t.file != nil {
		variables = t.file.variables.Thawed().Dict()
	}
	folder := path.Dir(t.template.Name)
	places := [][2]string{{"sls", t.sls}, {"slspath", folder}, {"tpldir", folder}, {"tplfile", t.template.Name}}
	variables.Reserve(len(places))
	for _, place := range places {
		variables.Set(jinja.Name(place[0]), jinja.NewString(place[1]))
	}
	return variables
}
