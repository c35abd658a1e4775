// Package baseline stores the findings that a team has accepted for now, so that only new ones fail its checks.
package baseline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// Version is the latest format. Version 2 adds an entry's model, so a file that names none is still written as version 1.
const Version = 2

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
	return identify(m, f, display.Reveal)
}

// storedIdentity leaves out the keys that are secrets themselves.
func storedIdentity(m *model.Model, f *finding.Finding) Identity {
	identity := identify(m, f, display.Public(nil))
	hidden := m.SecretKeysAt(f.Span)
	identity.Key, identity.Subject = display.Without(identity.Key, hidden), display.Without(identity.Subject, hidden)
	return identity
}

func identify(m *model.Model, f *finding.Finding, secrecy display.Secrecy) Identity {
	var keys []string
	if file := m.File(f.Span.File.Path); file != nil && len(file.Content().Doc.Errors) == 0 {
		for i, step := range file.Content().Doc.Root.StepsTo(f.Span.Start) {
			if step.Key != nil {
				keys = append(keys, secrecy.Key(step.Key.Text))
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
	// Model is the model's root from the baseline's folder, with slashes. An entry without one is for any model.
	Model string `json:"model,omitempty"`
	Identity
	Count int `json:"count"`
	// Nodes lists the nodes that an error is known to break, so that breaking one more is new. It is empty, and not
	// nil, for a warning that may become such an error.
	Nodes []string `json:"nodes,omitzero"`
}

// A Baseline is a set of known findings.
type Baseline struct {
	Version  int     `json:"version"`
	Findings []entry `json:"findings"`

	// folder is where the file is.
	folder string
}

// New returns an empty baseline for the file at an absolute path.
func New(path string) *Baseline { return &Baseline{folder: filepath.Dir(path)} }

// Parse reads the baseline file at an absolute path.
func Parse(path, text string) (*Baseline, error) {
	b := *New(path)
	switch err := json.Unmarshal([]byte(strings.TrimPrefix(text, source.BOM)), &b); {
	case b.Version > Version:
		return nil, fmt.Errorf("it has format version %d, and this release reads up to %d; upgrade k8s-pillar-ls", b.Version, Version)
	case err != nil:
		return nil, fmt.Errorf("it is not valid JSON: %w", err)
	case b.Version < 1:
		return nil, errors.New("it has no version, so it is no baseline")
	case slices.ContainsFunc(b.Findings, func(e entry) bool { return e.Rule == "" }):
		return nil, errors.New("it has an entry without a rule, so it is no baseline")
	}
	return &b, nil
}

func (b *Baseline) nameOf(root string) string {
	relative, _ := filepath.Rel(b.folder, root) // it fails only between two drives, which leaves the entry for any model
	return filepath.ToSlash(relative)
}

// isFor reports whether an entry is about a model. One that was written elsewhere is about the model that it is now in.
func (b *Baseline) isFor(e *entry, m *model.Model) bool {
	return e.Model == "" || e.Model == b.nameOf(m.Config.Root) || source.Within(m.Config.Root, b.folder) && b.isOrphan(e, m)
}

func (b *Baseline) isOrphan(e *entry, m *model.Model) bool {
	return e.Model != "" && !source.IsFolder(m.FS, filepath.Join(b.folder, e.Model))
}

// mayServeOthers reports whether the baseline lies where other models can share it: outside this one, and in its repository.
func (b *Baseline) mayServeOthers(m *model.Model) bool {
	repository := source.RepositoryOf(m.FS, m.Config.Root)
	return !source.Within(m.Config.Root, b.folder) && (repository == "" || source.Within(repository, b.folder))
}

// Assign gives the entries that name no model to the one at root.
func (b *Baseline) Assign(root string) {
	for i := range b.Findings {
		b.Findings[i].Model = cmp.Or(b.Findings[i].Model, b.nameOf(root))
	}
}

// Replace records the findings of a model, in place of what the baseline had on the files for which isChecked holds.
// amongOthers is set when the baseline takes several models.
func (b *Baseline) Replace(m *model.Model, findings []*finding.Finding, isChecked func(path string) bool, amongOthers bool) {
	b.Findings = slices.DeleteFunc(b.Findings, func(e entry) bool {
		return b.isFor(&e, m) && isChecked(filepath.Join(m.Config.Root, fileFromRoot(m, e.File)))
	})
	name := ""
	if amongOthers || b.mayServeOthers(m) {
		name = b.nameOf(m.Config.Root)
	}
	// An error in another file may break a node that is checked, and have its entry already.
	positions, counts := map[Identity]int{}, map[Identity]int{}
	for i := range b.Findings {
		if e := &b.Findings[i]; b.isFor(e, m) {
			positions[e.Identity] = i
		}
	}
	for _, f := range findings {
		identity := storedIdentity(m, f)
		if _, known := positions[identity]; !known {
			positions[identity] = len(b.Findings)
			b.Findings = append(b.Findings, entry{Model: name, Identity: identity})
		}
		counts[identity]++
		e := &b.Findings[positions[identity]]
		e.Count = max(e.Count, counts[identity])
		if f.MayWorsen && e.Nodes == nil {
			e.Nodes = []string{}
		}
		if f.BreaksNodes {
			e.Nodes = append(e.Nodes, f.Nodes()...)
			slices.Sort(e.Nodes)
			e.Nodes = slices.Compact(e.Nodes)
		}
	}
}

// Text returns the baseline as a file: sorted, so that it changes only when findings do.
func (b *Baseline) Text() string {
	sorted := Baseline{Version: 1, Findings: append([]entry{}, b.Findings...)}
	if slices.ContainsFunc(b.Findings, func(e entry) bool { return e.Model != "" }) {
		sorted.Version = Version
	}
	slices.SortFunc(sorted.Findings, func(x, y entry) int {
		return cmp.Or(cmp.Compare(x.Model, y.Model), cmp.Compare(x.File, y.File), cmp.Compare(x.Key, y.Key), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Subject, y.Subject))
	})
	text, _ := json.MarshalIndent(sorted, "", "  ") // strings and numbers always encode
	return string(text) + "\n"
}

// Filter returns the findings that the baseline does not know. b may be nil.
// Each finding that it knows uses up a count, so that an entry does not serve a second model as well.
func (b *Baseline) Filter(m *model.Model, findings []*finding.Finding) []*finding.Finding {
	if b == nil {
		return findings
	}
	entries := map[Identity][]*entry{}
	for i := range b.Findings {
		if e := &b.Findings[i]; b.isFor(e, m) {
			slices.Sort(e.Nodes)
			identity := e.Identity
			identity.File = fileFromRoot(m, e.File)
			entries[identity] = append(entries[identity], e)
		}
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f *finding.Finding) bool {
		identity := Identify(m, f)
		former := Identity{File: identity.File, Key: identity.Key, Rule: f.Former.Rule, Subject: f.Former.Subject}
		return useUp(m, entries[identity], f) || useUp(m, entries[former], f) || useUp(m, entries[storedIdentity(m, f)], f)
	})
}

// fileFromRoot allows for an entry from the time when the root of plain pillars was the folder that was checked.
func fileFromRoot(m *model.Model, file string) string {
	if m.Config.Kind != config.Pillars {
		return file
	}
	for dir := m.Config.Root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if path := filepath.Join(dir, file); m.File(path) != nil {
			return m.Config.Relative(path)
		}
	}
	return file
}

// useUp takes one from the count of some entries of one identity, if they cover the finding.
func useUp(m *model.Model, entries []*entry, f *finding.Finding) bool {
	isUnlisted := func(node string) bool {
		return !slices.ContainsFunc(entries, func(e *entry) bool {
			_, listed := slices.BinarySearch(e.Nodes, node)
			// Only the plain errors of Salt's models had nodes in every release.
			return listed || e.Nodes == nil && (m.Config.Kind != config.Salt || f.MayWorsen)
		})
	}
	at := slices.IndexFunc(entries, func(e *entry) bool { return e.Count > 0 })
	if at < 0 || f.BreaksNodes && slices.ContainsFunc(f.Nodes(), isUnlisted) {
		return false
	}
	entries[at].Count--
	return true
}

// Read reads the baseline at an absolute path. It returns nil for the empty path, and for the model's own baseline
// before that is first written.
func Read(m *model.Model, path string) (*Baseline, error) {
	if path == "" {
		return nil, nil
	}
	text, err := m.ReadInput(path)
	if errors.Is(err, fs.ErrNotExist) && path == m.Config.Baseline {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the baseline %s: %s", path, source.Reason(err))
	}
	known, err := Parse(path, text)
	if err != nil {
		return nil, fmt.Errorf("cannot use the baseline %s: %w", path, err)
	}
	return known, nil
}
