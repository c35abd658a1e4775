package model

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/source"
	"k8s-pillar-ls/analysis/yamldoc"
)

// Role says what a file is to the model.
type Role uint8

// The roles.
const (
	ClassFile Role = iota
	NodeFile
	// LooseFile is outside the class and node trees: a plain pillar, or a class without its model.
	LooseFile
)

// A File is one version of a file of the model. It is read and parsed when it is first needed.
type File struct {
	entry
	fsys    source.FS
	options *reclass.Options
	// earlier is a parse that still holds if the text turns out to be the same.
	earlier *Content

	load    sync.Once
	content atomic.Pointer[Content]
}

// An entry is what a scan knows of a file without reading it.
type entry struct {
	Path string
	// Name is the class's or node's name, and Relative the slash-separated path that gives it.
	Name, Relative string
	Role           Role
	isEncrypted    bool
}

// Content is what a file holds.
type Content struct {
	Doc    *yamldoc.Doc
	Entity *reclass.Entity
	// IsPillar is set for a plain pillar, which has no classes, references or prefixes.
	IsPillar bool
	// Skipped says why a loose file is not checked. Its Entity is then nil.
	Skipped SkipReason
	// Options are those under which the file is read.
	Options *reclass.Options

	unreadable bool
	footprint  int
}

// A SkipReason completes the sentence "the file was skipped: …".
type SkipReason string

// The reasons.
const (
	NeedsJinja SkipReason = "it needs Jinja to be YAML"
	NotAPillar SkipReason = "it is no pillar of the kubernetes formula"
)

// Content reads the file, once.
func (f *File) Content() *Content {
	f.load.Do(func() {
		f.content.Store(f.read())
		f.fsys, f.earlier = nil, nil
	})
	return f.content.Load()
}

// Source returns the file's text.
func (f *File) Source() *source.File { return f.Content().Doc.File }

func (f *File) asNode() *reclass.Node {
	if f.Role != NodeFile {
		return &reclass.Node{Name: f.Name, Entity: f.Content().Entity, Alone: true}
	}
	return &reclass.Node{Name: f.Name, PathName: f.options.NodePathName(f.Relative), Entity: f.Content().Entity}
}

// Parameters returns the mapping that holds the file's parameters as they are written, or nil.
func (c *Content) Parameters() *yamldoc.Node {
	if c.IsPillar {
		return c.Doc.Root
	}
	return c.Doc.Root.Get("parameters")
}

var (
	pillarTop = regexp.MustCompile(`(?m)^\x{FEFF}?(?:\{\s*)?["']?kubernetes["']?\s*:`)
	roleKey   = regexp.MustCompile(`\b(?:master|pool|common)["']?\s*:`)
	classTop  = regexp.MustCompile(`(?m)^\x{FEFF}?parameters:`)
	jinja     = regexp.MustCompile(`\{[{%#]`)
)

func (f *File) read() *Content {
	text, err := f.fsys.ReadFile(f.Path)
	if err == nil && f.earlier != nil && !f.earlier.unreadable && f.earlier.Doc.File.Text == text {
		return f.earlier
	}
	file := source.NewFile(f.Path, text)
	file.IsSecret = f.isEncrypted
	content := &Content{Doc: yamldoc.Parse(file), Options: f.options, unreadable: err != nil}
	switch {
	case errors.Is(err, source.ErrTooLarge):
		content.Entity = reclass.Unreadable(f.Name, reclass.LimitExceeded, file, err.Error())
	case err != nil:
		content.Entity = reclass.Unreadable(f.Name, reclass.UnreadableFile, file, "the file cannot be read: "+source.Reason(err))
	case f.Role != LooseFile || !strings.HasSuffix(f.Path, ".sls") && content.Doc.Root.Get("parameters", "kubernetes") != nil:
		content.Entity = f.options.Compile(f.Name, content.Doc)
	case len(content.Doc.Errors) > 0 && jinja.MatchString(text) && !classTop.MatchString(text):
		content.Skipped = NeedsJinja
	case !isPillar(content.Doc):
		content.Skipped = NotAPillar
	default:
		content.IsPillar, content.Options = true, reclass.PillarOptions
		content.Entity = reclass.CompilePillar(f.Name, content.Doc)
	}
	content.footprint = content.estimateFootprint()
	return content
}

// isPillar asks more of a YAML file than of a .sls, since many tools have a kubernetes key in their settings.
func isPillar(doc *yamldoc.Doc) bool {
	text, formula := doc.File.Text, doc.Root.Get("kubernetes")
	isState := strings.HasSuffix(doc.File.Path, ".sls")
	if len(doc.Errors) > 0 {
		return pillarTop.MatchString(text) && (isState || roleKey.MatchString(text))
	}
	return formula != nil && (isState || cmp.Or(formula.Get("master"), formula.Get("pool"), formula.Get("common")) != nil)
}
