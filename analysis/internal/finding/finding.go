// Package finding defines what the rules report.
package finding

import (
	"cmp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
)

// Severity says how much a finding matters. Greater is worse.
type Severity uint8

// The severities. A rule that is Off reports nothing.
const (
	Off Severity = iota
	Hint
	Info
	Warning
	Error
)

// SeverityNames spells each severity, in order.
var SeverityNames = []string{"off", "hint", "info", "warning", "error"}

func (s Severity) String() string { return SeverityNames[s] }

// ParseSeverity is the inverse of String.
func ParseSeverity(name string) (Severity, bool) {
	index := slices.Index(SeverityNames, name)
	return Severity(max(index, 0)), index >= 0
}

// A Finding is one cause of trouble, at the place that causes it.
type Finding struct {
	Rule string
	// Severity is Off until the rule gives it its own.
	Severity Severity
	Span     source.Span
	// Message names the culprit and the consequence, and Remedy what to do. Neither holds a secret.
	Message, Remedy string
	// Subject tells apart the findings of one rule at one key, and stays the same when lines move.
	Subject string
	// Former is set where an earlier release had another rule or subject for the same fault, which its baselines hold.
	Former Name
	// Cause is the same for the findings that one edit would mend, and AsRelated is the finding as a place of another. See Fold.
	Cause, AsRelated string

	Related []Related
	// Fixes are proposals. They are verified before anyone is offered them.
	Fixes []Fix
	// Migrates is set when the fix is the migration of the network sections.
	Migrates bool
	// Lacks is the path of a key that is needed and not set.
	Lacks []string
	// MeantKey is the name that the key at the span is a slip for.
	MeantKey string
	// IsUnneeded marks text that could go.
	IsUnneeded bool
	// BreaksNodes is set for a finding that is an error by default.
	BreaksNodes bool
	// MayWorsen is set for a warning that another formula would turn into an error.
	MayWorsen bool
	// IsEverywhere marks a finding that is reported whichever paths are checked.
	IsEverywhere bool

	nodes []NodeSet
}

// A Name tells a finding from the others at its key.
type Name struct{ Rule, Subject string }

// A Related is another place that has a part in a finding.
type Related struct {
	Span    source.Span
	Message string
}

// A Fix is an edit that mends a finding.
type Fix struct {
	Title string
	Edits []source.Edit
	// Deletes is set in place of Edits for a fix that removes a file.
	Deletes *source.File
	// Effect is what the fix may do to rendered values.
	Effect Effect
}

// Effect says what a fix is meant to change.
type Effect uint8

// The effects.
const (
	// ChangesValue fixes correct the value at the finding, and so whatever is built from it.
	ChangesValue Effect = iota
	// ChangesNetwork fixes alter nothing outside the network sections.
	ChangesNetwork
	// ChangesNothing fixes leave every node as it is.
	ChangesNothing
	// Tidies fixes also lose no text that says anything, so they may run unasked.
	Tidies
)

// Text returns the message and the remedy as one sentence.
func (f *Finding) Text() string {
	if f.Remedy == "" {
		return f.Message
	}
	return f.Message + "; " + f.Remedy
}

// Compare orders findings by path, offset and rule.
func Compare(a, b *Finding) int {
	if order := a.Span.Compare(b.Span); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(a.Rule, b.Rule), strings.Compare(a.Message, b.Message))
}

// Replace returns the fix that writes text over a span.
func Replace(title string, span source.Span, text string, effect Effect) []Fix {
	return []Fix{{Title: title, Edits: []source.Edit{{Span: span, NewText: text}}, Effect: effect}}
}

// New returns a finding that has yet to get its rule's severity.
func New(rule string, span source.Span, message, remedy string) *Finding {
	return &Finding{Rule: rule, Span: span, Message: message, Remedy: remedy}
}

// A NodeSet is some of the nodes that a finding affects. Their names are only gathered when someone asks.
type NodeSet interface {
	AppendIDs(ids []string) []string
}

// NodeIDs is a NodeSet that is spelled out.
type NodeIDs []string

// AppendIDs implements NodeSet.
func (n NodeIDs) AppendIDs(ids []string) []string { return append(ids, n...) }

// Affects adds to the finding's nodes.
func (f *Finding) Affects(nodes NodeSet) { f.nodes = append(f.nodes, nodes) }

// Nodes returns the machines that the finding affects, sorted. One in a class that no node includes has none.
func (f *Finding) Nodes() []string {
	var ids []string
	for _, set := range f.nodes {
		ids = set.AppendIDs(ids)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Copy returns a finding that can be changed and joined, while this one is kept.
func (f *Finding) Copy() *Finding {
	copied := *f
	copied.nodes = slices.Clip(f.nodes)
	return &copied
}

// Join takes in another report of the same cause. What breaks one node is an error, however it reads on the others.
func (f *Finding) Join(other *Finding) {
	f.nodes = append(f.nodes, other.nodes...)
	if other.Severity > f.Severity {
		f.Severity, f.Message, f.Remedy = other.Severity, other.Message, other.Remedy
	}
}
