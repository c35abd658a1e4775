package migrate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/internal/parallel"
)

// proveOtherFormulas fails if a formula other than that for Kubernetes would deploy something else after the migration.
func (m *Migration) proveOtherFormulas(ctx context.Context) error {
	library := formula.OpenForText(m.before.Model)
	var sections [][]string
	for _, role := range kubernetes.Roles {
		sections = append(sections, kubernetes.Path(role))
	}
	// One that only gathers the Kubernetes formula's own templates changes with that formula, and is no reader.
	readers := library.ReadersOf(sections)
	delete(readers, kubernetes.Formula)
	if len(readers) == 0 {
		return nil
	}
	objections := parallel.Map(ctx, model.Pair(m.before.Machines, m.after.Machines), func(pair model.NodePair) error {
		if pair.Before == nil || pair.After == nil || !formula.CanDeploy(pair.Before) || !formula.CanDeploy(pair.After) {
			return nil
		}
		then, now := library.Deploy(ctx, pair.Before.Pillar), library.Deploy(ctx, pair.After.Pillar)
		for _, reader := range slices.Sorted(maps.Keys(readers)) {
			texts := textsOf(then, reader)
			// Two texts that look the same may differ in what is unknown.
			mayDiffer := slices.ContainsFunc(texts, jinja.HasPlaceholder) && readsOnlyOldPlace(pair, readers[reader])
			if mayDiffer || !slices.Equal(texts, textsOf(now, reader)) {
				return fmt.Errorf("the formula %s reads the network section, and would deploy something else to %s after the migration; "+
					"make it read both layouts first", reader, pair.Before.ID)
			}
		}
		return nil
	})
	return cmp.Or(ctx.Err(), cmp.Or(objections...))
}

// readsOnlyOldPlace reports whether a formula can read a key that a node loses, and none that it gains.
func readsOnlyOldPlace(pair model.NodePair, reads func(path []string) bool) bool {
	readsOld, readsNew := false, false
	for change := range pair.Changes() {
		readsOld = readsOld || !change.After.Exists() && reads(change.Path)
		readsNew = readsNew || !change.Before.Exists() && reads(change.Path)
	}
	return readsOld && !readsNew
}

func textsOf(deployment *formula.Deployment, owner string) (texts []string) {
	for _, text := range slices.Concat(deployment.States, deployment.Files) {
		if text.Formula == owner {
			texts = append(texts, text.Name, text.Text)
		}
	}
	return texts
}
