// Package lint finds what is wrong with a resolved model. Each rule has a file of its own, and a line in rules.go.
package lint

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
)

// A Rule is a kind of finding. Its name is also its key in the config, in ignore comments and in the docs.
//
// The functions that it sets are its scope. Each reads through its pass, which records what was read, and is called
// again after an edit only if that has changed.
type Rule struct {
	Name     string
	Severity finding.Severity
	Summary  string
	// Kinds lists the kinds of model that the rule is for. Without any, it is for all.
	Kinds []config.Kind

	// File is called for each class, node file and pillar.
	File func(*FilePass)
	// Node is called for each machine, and for each class and pillar that is resolved alone.
	Node func(*NodePass)
	// Cluster is called for the nodes of each cluster, and once for those that have none.
	Cluster func(*ClusterPass)
	// Model is called at every check, and so remembers for itself what is dear to work out.
	Model func(*ModelPass)
	// Deployment is called for each machine whose formulas are rendered, in the second phase of a check.
	Deployment func(*DeploymentPass)
	// Keys is called in the second phase, with what the formulas read.
	Keys func(*KeysPass)
	// Hints is called for a file only when its hints are wanted.
	Hints func(*ModelPass, *model.File)
}

// Names returns the name of every rule.
func Names() []string { return namesOf(Rules) }

func namesOf(rules []*Rule) []string {
	names := make([]string, len(rules))
	for i, rule := range rules {
		names[i] = rule.Name
	}
	return names
}

var (
	// withSalt are the kinds of model that Salt's formulas read.
	withSalt = []config.Kind{config.Salt, config.Library, config.Pillars}
	// withClusters are those that have _param, clusters and applications.
	withClusters = []config.Kind{config.Salt, config.Library}
	// withClasses are those that have sections and references.
	withClasses = []config.Kind{config.Salt, config.Library, config.Kapitan}
)

func rulesFor(kind config.Kind) []*Rule {
	return slices.DeleteFunc(slices.Clone(Rules), func(rule *Rule) bool { return rule.Kinds != nil && !slices.Contains(rule.Kinds, kind) })
}
