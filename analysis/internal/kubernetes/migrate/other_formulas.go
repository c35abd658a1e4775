package migrate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/internal/parallel"
)

// proveOtherFormulas fails if a formula other than that for Kubernetes would deploy something else after the migration.
func (m *Migration) proveOtherFormulas(ctx context.Context, before *model.Resolution) error {
	library := formula.OpenForText(before.Model)
	var sections [][]string
	for _, role := range kubernetes.Roles {
		sections = append(sections, kubernetes.Path(role))
	}
	// One that only gathers the Kubernetes formula's own templates changes with that formula, and is no reader.
	readers := slices.DeleteFunc(library.ReadersOf(sections), func(name string) bool { return name == kubernetes.Formula })
	if len(readers) == 0 {
		return nil
	}
	objections := parallel.Map(ctx, model.Pair(before.Machines, m.after.Machines), func(pair model.NodePair) error {
		if pair.Before == nil || pair.After == nil || !formula.CanDeploy(pair.Before) || !formula.CanDeploy(pair.After) {
			return nil
		}
		then, now := library.Deploy(ctx, pair.Before.Pillar), library.Deploy(ctx, pair.After.Pillar)
		for _, reader := range readers {
			if !slices.Equal(textsOf(then, reader), textsOf(now, reader)) {
				return fmt.Errorf("the formula %s reads the network section, and would deploy something else to %s after the migration; "+
					"make it read both layouts first", reader, pair.Before.ID)
			}
		}
		return nil
	})
	return cmp.Or(ctx.Err(), cmp.Or(objections...))
}

func textsOf(deployment *formula.Deployment, owner string) (texts []string) {
	for _, text := range slices.Concat(deployment.States, deployment.Files) {
		if text.Formula == owner {
			texts = append(texts, text.Name, text.Text)
		}
	}
	return texts
}
