package model

import (
	"path/filepath"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/schema"
)

// A Dialect holds the conventions of one way to keep a model: which nodes exist, and how files are read.
type Dialect interface {
	// Schemas returns those that hold without any formula.
	Schemas() *schema.Set
	// Mounts returns the folders outside the tree of classes that supply classes too.
	Mounts(fsys source.FS, settings *config.Config) []Mount
	// Read says what a file states.
	Read(text Text) Reading
	// Absence is asked about a class that does not exist.
	Absence(m *Model, class string) reclass.Absence
	// AbsenceGoesByNames reports whether that answer stays the same while no file comes or goes.
	AbsenceGoesByNames() bool

	// FindMachines admits every machine of the model.
	FindMachines(c *Census)
	// Describe fills in what follows from a node's pillar. earlier is nil unless the node is a revision of it.
	Describe(c *Census, node, earlier *Node)
	// StandsAlone reports whether a node with a file has come out as it would among all machines.
	StandsAlone(m *Model, node *Node) bool
}

// A Mount is a folder of classes, with the slash-separated path that it stands for. The tree's own classes there win.
type Mount struct{ Folder, As string }

// A Text is a file that is about to be read.
type Text struct {
	File *source.File
	// Name and Role are the file's in the model.
	Name     string
	Role     Role
	Settings *config.Config
	// Import returns another file that this one draws on, or nil. When that changes, this one is read again.
	Import func(path string) *source.File

	fsys source.FS
}

// ImportAll draws on each file below a folder that fits a slash-separated pattern.
func (t Text) ImportAll(folder, pattern string) {
	first, rest, hasMore := strings.Cut(pattern, "/")
	children, _ := t.fsys.ReadDir(folder) // without the folder nothing fits
	for _, child := range children {
		switch path := filepath.Join(folder, child.Name()); {
		case !reclass.Fits(first, child.Name()):
		case hasMore:
			t.ImportAll(path, rest)
		case !child.IsDir() && path != t.File.Path:
			t.Import(path)
		}
	}
}

// A Reading is what a file states.
type Reading struct {
	Doc *yamldoc.Doc
	// Entity is nil for a loose file that is none of the model's business.
	Entity *reclass.Entity
	// IsPillar is set for a plain pillar, which has no sections, references or prefixes.
	IsPillar bool
	// IsTemplate is set where Doc is what Jinja makes of the file. An element's span then need not hold its text.
	IsTemplate bool
	// Doubtful holds the keys and values that are there on some machines only.
	Doubtful map[*yamldoc.Element]bool
	// Unsettled, if set, returns the lines that may change what a machine gets while no known value changes.
	Unsettled func() []source.Span
	// Skipped completes the sentence "the file was skipped: …".
	Skipped string
	// Options are those under which the file is read.
	Options *reclass.Options
	// Detail belongs to the dialect.
	Detail any
}

// AsClass reads the text as a class or a node file.
func (t Text) AsClass() Reading {
	options := t.Settings.Reclass
	doc := options.Engine.Loader().Parse(t.File)
	return Reading{Doc: doc, Entity: options.Compile(t.Name, doc), Options: options}
}

// A Setup is what the layers above know of every model.
type Setup struct {
	Dialects  map[config.Kind]Dialect
	RuleNames []string
}

// HasJinjaIn reports whether a part of the file has a tag in it.
func (r Reading) HasJinjaIn(span source.Span) bool { return r.IsTemplate && jinja.HasTag(span.Text()) }
