package analysis

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/lint"
	"k8s-pillar-ls/analysis/internal/model"
)

// errNoFormulas is for a command that is about nothing else.
var errNoFormulas = errors.New("no formula is at hand; k8s-pillar-ls formulas says how to get them")

// A secondPhase is what the formulas make of one version of a model.
type secondPhase struct {
	model *model.Model
	*lint.Deployments
}

// checkDeployed is check, with the findings of the formulas' templates.
func (s *Snapshot) checkDeployed(ctx context.Context, progress Progress) (*lint.Result, *lint.Deployments, error) {
	result, err := s.check(ctx, progress)
	if err != nil {
		return nil, nil, err
	}
	known := s.deployed.Load()
	if known.model != s.model {
		deployments, err := result.Deploy(ctx, s.schemas(), known.Deployments)
		if err != nil {
			return nil, nil, err
		}
		known = &secondPhase{s.model, deployments}
		s.deployed.Store(known)
	}
	return result.With(known.Deployments), known.Deployments, nil
}

// CheckTemplates renders the formulas, after which Diagnostics has their findings for this version.
// It reports whether that may be news, which it is not when ctx ends.
func (p Project) CheckTemplates(ctx context.Context) (isNews bool) {
	if p.Snapshot == nil || !p.Snapshot.IsChecked() {
		return false
	}
	before := p.Snapshot.shown.Load()
	_, after, err := p.Snapshot.checkDeployed(ctx, nil)
	return err == nil && after != before && (after.HasFindings() || before.HasFindings())
}

// A Formula is one that a model needs.
type Formula struct {
	formula.Use
	// Folder holds its templates. It is empty if they are not at hand.
	Folder string
}

// FormulasFolder returns where a checkout of a formula would be found.
func (s *Snapshot) FormulasFolder() string {
	if folders := s.model.Config.Formulas; len(folders) > 0 {
		return folders[0]
	}
	return filepath.Join(s.Root(), config.FormulasFolder)
}

// Formulas returns the formulas that the model's machines need.
func (s *Snapshot) Formulas(ctx context.Context) (formulas []Formula, err error) {
	machines, err := s.model.ResolveMachines(ctx, nil)
	if err != nil {
		return nil, err
	}
	if len(machines) == 0 {
		return nil, s.noNodes()
	}
	roots := formula.Find(s.model)
	for _, use := range formula.Uses(machines) {
		formulas = append(formulas, Formula{use, roots.Folder(use.Name)})
	}
	return formulas, nil
}

// A Deployed is what the formulas make of one node, secrets included.
type Deployed struct {
	// States is by their names, and Files by their paths on the machine.
	States, Files map[string]string
	// Errors are the pillar's faults, at the template's line. Skipped says what could not be rendered for other reasons.
	Errors, Skipped []Remark
}

// A Deployer renders the formulas for the nodes of one snapshot. It is safe for concurrent use.
type Deployer struct {
	model   *model.Model
	library *formula.Library
}

// Deployer fails if no formula is at hand.
func (s *Snapshot) Deployer() (*Deployer, error) {
	library := formula.OpenForText(s.model)
	if len(library.Roots) == 0 {
		return nil, errNoFormulas
	}
	return &Deployer{s.model, library}, nil
}

// Deploy renders one node of the snapshot's Rendering.
func (d *Deployer) Deploy(ctx context.Context, rendered RenderedNode) Deployed {
	return d.deploy(ctx, rendered.node)
}

func (d *Deployer) deploy(ctx context.Context, node *model.Node) Deployed {
	result := Deployed{States: map[string]string{}, Files: map[string]string{}}
	if failure := d.model.Failure(node); failure != nil {
		result.Errors = []Remark{{Span: failure.Span, Text: failure.Message}}
		return result
	}
	if !formula.CanDeploy(node) {
		result.Skipped = []Remark{{Span: node.Place, Text: "the node lacks a class that might set anything"}}
		return result
	}
	deployment := d.library.Deploy(ctx, node.Pillar)
	for _, state := range deployment.States {
		result.States[state.Name] = state.Text
	}
	for _, file := range deployment.Files {
		result.Files[file.Name] = file.Text
	}
	for _, f := range lint.TemplateErrors(d.library, node, deployment) {
		result.Errors = append(result.Errors, Remark{Span: f.Related[0].Span, Text: f.Message})
	}
	for _, reason := range deployment.Skipped {
		result.Skipped = append(result.Skipped, Remark{Span: reason.Span, Text: reason.Message})
	}
	for _, name := range deployment.Absent {
		result.Skipped = append(result.Skipped, Remark{Span: node.Place, Text: fmt.Sprintf("the formula %s is not at hand", name)})
	}
	return result
}
