// Package reclass resolves a model exactly as reclass 1.7.0 does, and remembers where each value was written.
// It knows nothing of Kubernetes or Salt, and reads no files.
package reclass

import "k8s-pillar-ls/analysis/internal/source"

// A ProblemKind is a way in which reclass fails. Its text is the name of the rule that reports it.
type ProblemKind string

// The kinds of problem.
const (
	YAMLSyntax          ProblemKind = "yaml-syntax"
	UnreadableFile      ProblemKind = "unreadable-file"
	InvalidClass        ProblemKind = "invalid-class"
	ClassNotFound       ProblemKind = "class-not-found"
	ClassCycle          ProblemKind = "class-cycle"
	DuplicateClass      ProblemKind = "duplicate-class"
	DuplicateNode       ProblemKind = "duplicate-node"
	UnresolvedReference ProblemKind = "unresolved-reference"
	ReferenceCycle      ProblemKind = "reference-cycle"
	ReferenceSyntax     ProblemKind = "reference-syntax"
	MergeConflict       ProblemKind = "merge-conflict"
	ConstantChanged     ProblemKind = "constant-changed"
	LimitExceeded       ProblemKind = "limit-exceeded"
	// DuplicateKey and TemplateError stop only some engines.
	DuplicateKey  ProblemKind = "duplicate-key"
	TemplateError ProblemKind = "template-error"
	// KeyOrder is a value that reclass gets wrong, without failing, because of the order of keys.
	KeyOrder ProblemKind = "key-order"
)

// A Problem is one cause for which reclass fails on a node.
type Problem struct {
	Kind    ProblemKind
	Span    source.Span
	Message string
	Related []Related
	// Reference and Path are set for an UnresolvedReference; Class is set for a ClassNotFound.
	Reference *Reference
	Path      []string
	Class     string
	// HeldBack marks a problem that follows from another, or that classes absent from the checkout may cure.
	HeldBack bool

	// NeedsNode marks a problem that whatever includes the file may cure.
	NeedsNode bool

	// IsEarly marks a reference to what only the node's Late entity has, on a node that is needed before that.
	IsEarly bool
	// deferred is set where reclass notes the problem and goes on, so that any other kind takes precedence.
	deferred bool
	// excused is set where reclass cannot start at all, so that there is no verdict of its own to repeat.
	excused bool
}

// A Related is another place that has a part in a problem.
type Related struct {
	Span    source.Span
	Message string
}

// Limits on one node, far above any real model. reclass itself crashes near the first two.
const (
	MaxIncludeDepth   = 1000
	MaxReferenceDepth = 500
	// MaxExpansion bounds what references may add to a node: values, and bytes of text.
	MaxExpansion = 4_000_000
)
