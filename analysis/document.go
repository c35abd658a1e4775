package analysis

import (
	"context"

	"k8s-pillar-ls/analysis/internal/ide"
	"k8s-pillar-ls/analysis/internal/model"
)

type (
	// An Action is an edit on offer, which is worked out when it is chosen.
	Action = ide.Action
	// An Edit is what an action comes to.
	Edit = ide.Edit
	// Completions are the items for one place.
	Completions = ide.Completions
	// An Item is one completion.
	Item = ide.Item
	// A Hover is a text about a span.
	Hover = ide.Hover
	// A Markup spells a hover for one kind of client.
	Markup = ide.Markup
	// An Includer is a file that names a class.
	Includer = ide.Includer
	// An InlayHint is a label at an offset.
	InlayHint = ide.InlayHint
	// An Occurrence is a place that sets or uses a name.
	Occurrence = ide.Occurrence
	// A Symbol is a class, a node or a key.
	Symbol = ide.Symbol
	// SymbolKind says what a symbol is.
	SymbolKind = ide.SymbolKind
	// A Token is a span to colour.
	Token = ide.Token
)

// The kinds of completion items, of symbols and of tokens.
const (
	KeyItem       = ide.KeyItem
	ValueItem     = ide.ValueItem
	ParameterItem = ide.ParameterItem
	MappingItem   = ide.MappingItem
	ClassItem     = ide.ClassItem
	SnippetItem   = ide.SnippetItem

	KeySymbol       = ide.KeySymbol
	MappingSymbol   = ide.MappingSymbol
	ListSymbol      = ide.ListSymbol
	ParameterSymbol = ide.ParameterSymbol
	ClassSymbol     = ide.ClassSymbol
	NodeSymbol      = ide.NodeSymbol

	PunctuationToken = ide.Punctuation
	PathPartToken    = ide.PathPart
	PathEndToken     = ide.PathEnd
	ClassNameToken   = ide.ClassName
)

// A Document is one class, node file or pillar of a snapshot.
type Document struct {
	project Project
	file    *model.File
}

// A View answers questions about a document from the checked model.
type View interface {
	Guide
	Occurrences(offset int, everywhere bool) []Occurrence
	Complete(offset int) *Completions
	InlayHints(ctx context.Context, start, end int) []InlayHint
	Reach() (text string, hasNodes bool)
	PinnedNode() (name string, includesFile bool)
	QuickFixes(start, end int) []Action
	FixAll() []Action
	Overrides(offset int) []Action
	Extractions(start, end int) []Action
	FilesAt(offset int) []Symbol
	Includers() []Includer
	ClassAt(offset int) (span Span, class string, err error)
	ParameterAt(offset int) (span Span, name string, err error)
	Rename(ctx context.Context, offset int, newName string) ([]Rewrite, error)
}

// Document returns nil for a file that is no class, node or pillar of the model.
func (p Project) Document(path string) *Document {
	file := p.file(path)
	if file == nil || file.Content().Entity == nil || !p.IsModel() {
		return nil
	}
	return &Document{p, file}
}

// HasPinnedNode reports whether a machine had the pinned name when the model was last checked.
func (p Project) HasPinnedNode() bool {
	latest := p.Snapshot.latest.Load()
	return latest != nil && latest.Machine(p.Pinned) != nil
}

// File returns the document's text.
func (d *Document) File() *File { return d.file.Source() }

// Tokens returns the references and class names, for colouring.
func (d *Document) Tokens() []Token { return ide.Tokens(d.file.Content()) }

// Outline returns the tree of the document's keys.
func (d *Document) Outline() []Symbol { return ide.Outline(d.file.Content()) }

// Includes returns the classes that the document itself lists, in order.
func (d *Document) Includes(ctx context.Context) ([]*Include, error) {
	result, err := d.project.Snapshot.check(ctx, nil)
	if err != nil {
		return nil, err
	}
	var name string
	switch nodes := result.Including(d.file.Path); {
	case d.file.Role == model.ClassFile:
		name = d.file.Path
	case d.file.Role == model.NodeFile && len(nodes) > 0:
		name = nodes[0].ID
	default:
		return nil, nil
	}
	graph, _, err := d.project.Snapshot.Graph(ctx, name)
	if err != nil {
		return nil, err
	}
	return graph.Root.Includes, nil
}

// View waits until the model is checked.
func (d *Document) View(ctx context.Context) (View, error) {
	result, err := d.project.Snapshot.check(ctx, nil)
	if err != nil {
		return nil, err
	}
	snapshot := d.project.Snapshot
	result = result.With(snapshot.deployed.Load().Deployments)
	return &ide.View{Result: result, Open: d.file, Pinned: d.project.Pinned, Keys: snapshot.schemas}, nil
}

// ViewWithFixes is View with the findings of the templates and schemas up to date. It does not wait for their first check.
func (d *Document) ViewWithFixes(ctx context.Context) (View, error) {
	if snapshot := d.project.Snapshot; snapshot.deployed.Load().model != nil {
		if _, _, err := snapshot.checkDeployed(ctx, nil); err != nil {
			return nil, err
		}
	}
	return d.View(ctx)
}

// FindSymbols returns the classes, nodes and parameters that match a query.
func (s *Snapshot) FindSymbols(ctx context.Context, query string) ([]Symbol, error) {
	result, err := s.check(ctx, nil)
	if err != nil {
		return nil, err
	}
	return ide.FindSymbols(result.Resolution, query), nil
}
