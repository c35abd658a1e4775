// Package baseline stores the findings that a team has accepted for now, so that only new ones fail its checks.
package baseline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/secret"
	"k8s-pillar-ls/analysis/source"
)

// Version is that of the file format.
const Version = 1

// An Identity is what stays of a finding when lines move. It holds names, and never a value.
type Identity struct {
	// File is from the model's root, with slashes.
	File string `json:"file"`
	// Key is the path of the YAML key at the finding, with [] for a list's item.
	Key     string `json:"key,omitempty"`
	Rule    string `json:"rule"`
	Subject string `json:"subject,omitempty"`
}

// Identify returns the identity of a finding.
func Identify(m *model.Model, f *finding.Finding) Identity {
	var keys []string
	if file := m.File(f.Span.File.Path); file != nil && len(file.Content().Doc.Errors) == 0 {
		for i, step := range file.Content().Doc.Root.StepsTo(f.Span.Start) {
			if step.Key != nil {
				keys = append(keys, step.Key.Text)
			} else if i > 0 {
				keys = append(keys, "[]")
			}
		}
	}
	if f.Span.End == 0 {
		keys = nil
	}
	return Identity{File: m.Config.Relative(f.Span.File.Path), Key: strings.Join(keys, ":"), Rule: f.Rule, Subject: f.Subject}
}

type entry struct {
	Identity
	Count int `json:"count"`
	// Nodes lists the nodes that an error is known to break, so that breaking one more is new.
	Nodes []string `json:"nodes,omitempty"`
}

// A Baseline is a set of known findings.
type Baseline struct {
	Version  int     `json:"version"`
	Findings []entry `json:"findings"`
}

// Parse reads a baseline file.
func Parse(text string) (*Baseline, error) {
	var b Baseline
	switch err := json.Unmarshal([]byte(strings.TrimPrefix(text, source.BOM)), &b); {
	case b.Version > Version:
		return nil, fmt.Errorf("it has format version %d, and this release reads up to %d; upgrade k8s-pillar-ls", b.Version, Version)
	case err != nil:
		return nil, fmt.Errorf("it is not valid JSON: %w", err)
	case b.Version < 1:
		return nil, errors.New("it has no version, so it is no baseline")
	}
	return &b, nil
}

// Add records findings of a model.
func (b *Baseline) Add(m *model.Model, findings []*finding.Finding) {
	positions := map[Identity]int{}
	for _, f := range findings {
		identity := Identify(m, f)
		if _, known := positions[identity]; !known {
			positions[identity], b.Findings = len(b.Findings), append(b.Findings, entry{Identity: identity})
		}
		e := &b.Findings[positions[identity]]
		if e.Count++; breaksNodes(f) {
			e.Nodes = append(e.Nodes, f.Nodes...)
			slices.Sort(e.Nodes)
			e.Nodes = slices.Compact(e.Nodes)
		}
	}
}

func breaksNodes(f *finding.Finding) bool {
	rule, _ := finding.RuleNamed(f.Rule)
	return rule.Severity == finding.Error
}

// Keep drops the entries of the files for which keep is false.
func (b *Baseline) Keep(keep func(file string) bool) {
	b.Findings = slices.DeleteFunc(b.Findings, func(e entry) bool { return !keep(e.File) })
}

// Text returns the baseline as a file: sorted, so that it changes only when findings do.
func (b *Baseline) Text() string {
	sorted := Baseline{Version: Version, Findings: append([]entry{}, b.Findings...)}
	slices.SortFunc(sorted.Findings, func(x, y entry) int {
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Key, y.Key), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Subject, y.Subject))
	})
	text, _ := json.MarshalIndent(sorted, "", "  ") // strings and numbers always encode
	return string(text) + "\n"
}

// Filter returns the findings that the baseline does not know. b may be nil.
func (b *Baseline) Filter(m *model.Model, findings []*finding.Finding) []*finding.Finding {
	if b == nil {
		return findings
	}
	left := map[Identity]*entry{}
	for _, e := range b.Findings {
		if twin := left[e.Identity]; twin != nil {
			e.Count, e.Nodes = e.Count+twin.Count, slices.Concat(e.Nodes, twin.Nodes)
		}
		e.Nodes = slices.Sorted(slices.Values(e.Nodes))
		left[e.Identity] = &e
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f *finding.Finding) bool {
		identity := Identify(m, f)
		known := left[identity]
		// A stored baseline may name the piece of a secret that the finding hides.
		for i := 0; known == nil && identity.Subject == secret.Mask && i < len(b.Findings); i++ {
			if e := left[b.Findings[i].Identity]; e.Count > 0 && e.File == identity.File && e.Key == identity.Key && e.Rule == identity.Rule {
				known = e
			}
		}
		if known == nil || known.Count <= 0 || breaksNodes(f) && slices.ContainsFunc(f.Nodes, func(node string) bool {
			_, listed := slices.BinarySearch(known.Nodes, node)
			return !listed
		}) {
			return false
		}
		known.Count--
		return true
	})
}
