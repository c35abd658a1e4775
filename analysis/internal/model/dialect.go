package model

import (
	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/schema"
)

// A Dialect holds the conventions of one way to keep a model: which nodes exist, and how files are read.
type Dialect interface {
	// Mounts returns the folders outside the tree of classes that supply classes too.
	Mounts(fsys source.FS, settings *config.Config) []Mount
	// ReadLoose reads a file that is neither among the classes nor among the nodes.
	ReadLoose(name string, doc *yamldoc.Doc, options *reclass.Options) Reading
	// Absence is asked about a class that does not exist.
	Absence(m *Model, class string) reclass.Absence

	// FindMachines admits every machine of the model.
	FindMachines(c *Census)
	// Describe fills in what follows from a node's pillar. earlier is nil unless the node is a revision of it.
	Describe(c *Census, node, earlier *Node)
	// StandsAlone reports whether a node with a file has come out as it would among all machines.
	StandsAlone(m *Model, node *Node) bool
}

// A Mount is a folder of classes, with the slash-separated path that it stands for. The tree's own classes there win.
type Mount struct{ Folder, As string }

// A Reading is what a file states.
type Reading struct {
	Entity *reclass.Entity
	// IsPillar is set for a plain pillar, which has no classes, references or prefixes.
	IsPillar bool
	// Skipped completes the sentence "the file was skipped: …". Entity is then nil.
	Skipped string
	// Options are those under which the file is read.
	Options *reclass.Options
}

// A Setup is what the layers above know of every model.
type Setup struct {
	Dialect   Dialect
	Schemas   *schema.Set
	RuleNames []string
}
