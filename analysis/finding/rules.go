package finding

import (
	"iter"
	"slices"

	"k8s-pillar-ls/analysis/source"
)

// A Rule is a kind of finding. Its name is also its key in the config, in suppressions and in the docs.
type Rule struct {
	Name     string
	Severity Severity
	Summary  string
}

// The names of the rules that are not a kind of reclass.Problem.
const (
	InvalidNodeEntry   = "invalid-node-entry"
	DeprecatedEngine   = "deprecated-engine"
	MovedKey           = "moved-key"
	UnknownKey         = "unknown-key"
	NetworkConflict    = "network-conflict"
	NoCNI              = "no-cni"
	UnknownCNI         = "unknown-cni"
	NetworkSchema      = "network-schema"
	DuplicateKey       = "duplicate-key"
	UnknownSection     = "unknown-section"
	MalformedReference = "malformed-reference"
	SurprisingScalar   = "surprising-scalar"
	DuplicateAddress   = "duplicate-address"
	UnusedParam        = "unused-param"
	InvalidSuppression = "invalid-suppression"
	MissingClasses     = "missing-classes"
)

// Rules lists every rule, in the order of the docs.
var Rules = []Rule{
	{"yaml-syntax", Error, "a file is not YAML that reclass can load"},
	{"unreadable-file", Error, "a file or folder cannot be read"},
	{"invalid-class", Error, "a file is YAML but not a class or node"},
	{"class-not-found", Error, "a listed class does not exist"},
	{"class-cycle", Error, "classes include each other in a circle"},
	{"duplicate-class", Error, "two files have one class name"},
	{"duplicate-node", Error, "two files or clusters have one node name"},
	{"unresolved-reference", Error, "a reference names a value that is not set"},
	{"reference-cycle", Error, "a value depends on itself"},
	{"reference-syntax", Error, "a reference or query cannot be parsed"},
	{"merge-conflict", Error, "two classes give one key types that do not merge"},
	{"constant-changed", Error, "a class sets a key that an earlier one made constant"},
	{"limit-exceeded", Error, "input is past one of the checker's limits"},
	{InvalidNodeEntry, Error, "Salt cannot make a node from a reclass:storage entry"},
	{DeprecatedEngine, Warning, "a network section chooses its CNI with engine"},
	{MovedKey, Warning, "a network key is not where the formula reads it"},
	{UnknownKey, Warning, "the formula does not read a network key"},
	{NetworkConflict, Warning, "network settings contradict each other"},
	{NoCNI, Warning, "a master or pool has settings for a CNI, and none runs"},
	{UnknownCNI, Error, "the formula has no CNI of this name"},
	{NetworkSchema, Error, "a network value has the wrong type, or a needed one is missing"},
	{DuplicateKey, Warning, "a key is written twice in one mapping"},
	{UnknownSection, Warning, "a mistyped or misplaced key at the top of a file is dropped"},
	{MalformedReference, Warning, "text looks like a reference but is none"},
	{SurprisingScalar, Warning, "YAML reads a value as something else than it looks"},
	{DuplicateAddress, Warning, "two nodes of a cluster have one address"},
	{"key-order", Warning, "reclass gets a value wrong because of the order of keys"},
	{InvalidSuppression, Warning, "an ignore comment names no rule"},
	{UnusedParam, Hint, "no reference uses a parameter"},
	{MissingClasses, Info, "a whole tree of classes is absent from the checkout"},
}

// RuleNamed returns the rule with the given name.
func RuleNamed(name string) (Rule, bool) {
	index := slices.IndexFunc(Rules, func(rule Rule) bool { return rule.Name == name })
	if index < 0 {
		return Rule{}, false
	}
	return Rules[index], true
}

// RuleNames yields the name of every rule.
func RuleNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, rule := range Rules {
			if !yield(rule.Name) {
				return
			}
		}
	}
}

// New returns a finding with its rule's default severity.
func New(rule string, span source.Span, message, remedy string) *Finding {
	known, _ := RuleNamed(rule)
	return &Finding{Rule: rule, Severity: known.Severity, Span: span, Message: message, Remedy: remedy}
}
