// Package analysis is the one door through which the commands and the server ask about a model.
//
// A Snapshot is one version of one model. A Workspace keeps a snapshot of each model that an editor has open, and a Scope
// has those that a command was given. All that they return is plain data, which counts in bytes.
package analysis

import (
	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/dialect/kapitan"
	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/dialect/sls"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/lint"
	"k8s-pillar-ls/analysis/internal/model"
)

// ConfigName is the name of the config file, in a model's root.
const ConfigName = config.FileName

var setup = model.Setup{RuleNames: lint.Names(), Dialects: map[config.Kind]model.Dialect{
	config.Salt:    salt.Dialect{ReadPillar: sls.ReadLoose},
	config.Library: salt.Dialect{ReadPillar: sls.ReadLoose},
	config.Kapitan: kapitan.Dialect{},
	config.Pillars: sls.Dialect{},
}}

// A Rule is a kind of finding.
type Rule struct {
	Name     string
	Severity finding.Severity
	Summary  string
}

// Rules returns every rule, in the order of the docs.
func Rules() []Rule {
	rules := make([]Rule, len(lint.Rules))
	for i, rule := range lint.Rules {
		rules[i] = Rule{rule.Name, rule.Severity, rule.Summary}
	}
	return rules
}
