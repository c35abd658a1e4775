package lint

import (
	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// Rules lists every rule, in the order of the docs.
var Rules = []*Rule{
	problemRule(reclass.YAMLSyntax, "a file is not YAML that reclass can load"),
	problemRule(reclass.UnreadableFile, "a file or folder cannot be read"),
	problemRule(reclass.InvalidClass, "a file is YAML but not a class or node"),
	classNotFound,
	problemRule(reclass.ClassCycle, "classes include each other in a circle"),
	problemRule(reclass.DuplicateClass, "two files have one class name"),
	problemRule(reclass.DuplicateNode, "two files, entries or clusters have one node name"),
	unresolvedReference,
	problemRule(reclass.ReferenceCycle, "a value depends on itself"),
	problemRule(reclass.ReferenceSyntax, "a reference or query cannot be parsed"),
	problemRule(reclass.MergeConflict, "two classes give one key types that do not merge"),
	problemRule(reclass.ConstantChanged, "a class sets a key that an earlier one made constant"),
	problemRule(reclass.LimitExceeded, "input is past one of the checker's limits"),
	problemRule(salt.InvalidNodeEntry, "Salt cannot make a node from a reclass:storage entry as it is meant"),
	templateError,
	deprecatedEngine,
	movedKey,
	unknownKey,
	networkConflict,
	noCNI,
	unknownCNI,
	networkSchema,
	pillarSchema,
	duplicateKey,
	unknownSection,
	malformedReference,
	surprisingScalar,
	invalidAddress,
	duplicateAddress,
	wrongInterface,
	foreignCluster,
	missingApplication,
	keyOrder,
	invalidSuppression,
	unusedParam,
	unusedClass,
	missingClasses,
}
