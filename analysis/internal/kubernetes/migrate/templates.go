package migrate

import (
	"context"
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/lint"
	"k8s-pillar-ls/internal/parallel"
	"k8s-pillar-ls/internal/words"
)

// renderTemplates renders the migrated nodes, if the formula at hand is the target's. What fails is still to supply,
// and its nodes are not verified.
func (m *Migration) renderTemplates(ctx context.Context, layouts *kubernetes.Layouts) error {
	library := formula.Open(m.after.Model, nil)
	if library.Roots[kubernetes.Formula] == "" || layouts.Fixed != "" && !slices.Contains(m.Targets, layouts.Fixed) {
		return nil
	}
	failures := parallel.Map(ctx, m.Verified, func(id string) []*finding.Finding {
		node := m.after.Machine(id)
		if node == nil || !formula.CanDeploy(node) {
			return nil
		}
		return lint.TemplateErrors(library, node, library.Deploy(ctx, node.Pillar))
	})
	// A formula that still asks for engine is the one that the model is leaving.
	if ctx.Err() != nil || slices.ContainsFunc(slices.Concat(failures...), m.isAboutEngine) {
		return ctx.Err()
	}
	var verified, failing []string
	for i, id := range m.Verified {
		if failures[i] == nil {
			verified = append(verified, id)
			continue
		}
		failing = append(failing, id)
		for _, f := range failures[i] {
			if remark := (Remark{Span: f.Span, Text: f.Text()}); !slices.Contains(m.ToSupply, remark) {
				m.ToSupply = append(m.ToSupply, remark)
			}
		}
	}
	m.Verified = verified
	m.Failing = append(m.Failing, failing...)
	if failing != nil {
		m.caveats = append(m.caveats, fmt.Sprintf("Not verified, because the formulas fail on them: %s.", words.List(failing, 3)))
	}
	return nil
}

func (m *Migration) isAboutEngine(f *finding.Finding) bool {
	return slices.ContainsFunc(kubernetes.Roles, func(role string) bool {
		return f.Subject == m.before.Config.Reclass.JoinPath(kubernetes.Path(role, kubernetes.EngineKey))
	})
}
