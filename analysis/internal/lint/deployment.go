package lint

import (
	"context"
	"maps"
	"slices"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/internal/parallel"
	"k8s-pillar-ls/schema"
)

// This file is the second phase of a check. Rendering the formulas is dear, so the other findings do not wait for it.

// A DeploymentPass is about what the formulas make of one machine. Its findings affect that machine.
type DeploymentPass struct {
	*NodePass
	*formula.Deployment
	Library *formula.Library
	// Set holds the schemas of the formulas too.
	Set *schema.Set
}

// Deployments holds what the formulas make of each machine of one version of a model.
type Deployments struct {
	library *formula.Library
	keys    *keyIndex
	byNode  map[*model.Node]*deployed
	// findings are in order, and have passed the config and the ignore comments.
	findings []*finding.Finding
}

type deployed struct {
	*formula.Deployment
	findings []*finding.Finding
}

// Deploy renders the formulas for each machine that reclass renders. It takes over what still holds from earlier, which
// may be nil. It fails only when ctx ends.
func (r *Result) Deploy(ctx context.Context, schemas *schema.Set, earlier *Deployments) (*Deployments, error) {
	if earlier == nil {
		earlier = new(Deployments)
	}
	d := &Deployments{library: formula.Open(r.Model, earlier.library), byNode: map[*model.Node]*deployed{}}
	d.keys = r.indexKeys(ctx, schemas, earlier.keys)
	machines := r.Machines
	if len(d.library.Roots)+len(schemas.Roles) == 0 {
		machines = nil
	}
	results := parallel.Map(ctx, machines, func(node *model.Node) *deployed {
		if known := earlier.byNode[node]; known != nil && d.library.Continues(earlier.library) && earlier.keys.schemas == schemas {
			return known
		}
		return r.deployNode(ctx, d.library, schemas, node)
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	reports := r.checkKeys(d.keys)
	for i, result := range results {
		if result != nil {
			d.byNode[r.Machines[i]] = result
			reports = appendReports(reports, result.findings, r.Machines[i])
		}
	}
	d.findings = r.run.settle(reports)
	return d, nil
}

func (r *Result) deployNode(ctx context.Context, library *formula.Library, schemas *schema.Set, node *model.Node) *deployed {
	if !formula.CanDeploy(node) {
		return nil
	}
	p := &DeploymentPass{&NodePass{pass: &pass{run: r.run}, node: node}, library.Deploy(ctx, node.Pillar), library, schemas}
	for _, rule := range r.run.rules {
		if rule.Deployment != nil {
			p.rule = rule
			rule.Deployment(p)
		}
	}
	return &deployed{p.Deployment, p.findings}
}

// With returns the result with the findings of a second phase, which may be nil. If that is of an earlier version, they
// are those that stand in files which have not changed since.
func (r *Result) With(d *Deployments) *Result {
	if d == nil {
		return r
	}
	with := *r
	with.keys = d.keys
	with.findings = mergeInOrder(slices.Clone(r.findings), slices.DeleteFunc(slices.Clone(d.findings), func(f *finding.Finding) bool {
		file := r.File(f.Span.File.Path)
		return file == nil || file.Source() != f.Span.File
	}))
	return &with
}

// HasFindings counts hints too, and accepts nil.
func (d *Deployments) HasFindings() bool {
	return d != nil && (len(d.findings) > 0 || slices.ContainsFunc(d.keys.files, func(keys *fileKeys) bool { return keys != nil && keys.unread != nil }))
}

// Of returns nil for a node that was not rendered.
func (d *Deployments) Of(node *model.Node) *formula.Deployment {
	if known := d.byNode[node]; known != nil {
		return known.Deployment
	}
	return nil
}

// Failures returns the findings that keep Salt from rendering a node, whatever the config and the ignore comments say.
func (d *Deployments) Failures(node *model.Node) []*finding.Finding {
	known := d.byNode[node]
	if known == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(known.findings), func(f *finding.Finding) bool { return !f.BreaksNodes })
}

// Coverage says how far the templates of some nodes were checked.
type Coverage struct {
	// Unusable holds the schemas that could not be used.
	Unusable []*schema.UnusableError
	Rendered int
	// Skipped has each reason once, in order of place.
	Skipped []jinja.Error
	// Absent lists the formulas that are needed and not at hand, sorted.
	Absent []string
}

// CoverageOf returns the zero Coverage where none of the nodes' formulas is at hand.
func (d *Deployments) CoverageOf(nodes []*model.Node) (c Coverage) {
	c.Unusable = d.keys.schemas.Unusable
	skipped, absent := map[jinja.Error]bool{}, map[string]bool{}
	for _, node := range nodes {
		deployment := d.Of(node)
		if deployment == nil {
			continue
		}
		c.Rendered += deployment.Rendered
		for _, reason := range deployment.Skipped {
			skipped[*reason] = true
		}
		for _, name := range deployment.Absent {
			absent[name] = true
		}
	}
	if c.Rendered == 0 {
		return c
	}
	c.Skipped = slices.SortedFunc(maps.Keys(skipped), jinja.Error.Compare)
	c.Absent = slices.Sorted(maps.Keys(absent))
	return c
}
