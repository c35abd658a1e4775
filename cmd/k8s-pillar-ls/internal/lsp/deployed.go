package lsp

import (
	"context"
	"slices"

	"k8s-pillar-ls/analysis"
)

// A templateCheck renders the formulas of some models, once their other diagnostics are out.
type templateCheck struct {
	projects []analysis.Project
	cancel   context.CancelFunc
}

func (c *templateCheck) isAt(projects []analysis.Project) bool {
	return slices.EqualFunc(c.projects, projects, func(a, b analysis.Project) bool { return a.Snapshot == b.Snapshot })
}

// dropStaleTemplateCheck frees the processors for the diagnostics of an edit. The caller holds the mutex.
func (p *publisher) dropStaleTemplateCheck(projects []analysis.Project) {
	if p.templates != nil && !p.templates.isAt(projects) {
		p.templates.cancel()
		p.templates = nil
	}
}

// checkTemplates starts a check unless these versions have had one. It asks for another round if there is news.
func (p *publisher) checkTemplates(projects []analysis.Project) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.dropStaleTemplateCheck(projects)
	if p.templates != nil || len(p.wanted) > 0 {
		return
	}
	ctx, cancel := context.WithCancel(p.lifetime)
	p.templates = &templateCheck{projects, cancel}
	go func() {
		defer cancel()
		defer func() {
			if cause := recover(); cause != nil {
				p.logPanic("templates", cause)
			}
		}()
		for _, project := range projects {
			if project.CheckTemplates(ctx) {
				p.hasTemplateNews.Store(true)
				p.wake()
			}
		}
	}()
}

func (o order) listDeployed(ctx context.Context) (any, error) {
	files, err := o.project.Snapshot.DeployedFiles(ctx, o.argument)
	return map[string]any{"files": files}, err
}

func (o order) renderDeployed(ctx context.Context) (any, error) {
	text, err := o.project.Snapshot.DeployedFile(ctx, o.argument, o.secondArgument)
	return map[string]string{"text": text}, err
}
