package lsp

import (
	"context"
	"slices"

	"k8s-pillar-ls/analysis"

	"go.lsp.dev/protocol"
)

func (s *server) hover(params *protocol.HoverParams) reply {
	kind, markup := protocol.MarkupKindPlainText, analysis.Markup(plainText{})
	if slices.Contains(s.client.TextDocument.Hover.ContentFormat, string(protocol.MarkupKindMarkdown)) {
		kind, markup = protocol.MarkupKindMarkdown, markdown{}
	}
	return s.askGuide(params.TextDocumentPositionParams, func(q *question, guide analysis.Guide, offset int) any {
		hover := guide.Hover(offset, markup)
		if hover == nil {
			return nil
		}
		return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: kind, Value: hover.Text}, Range: new(q.span(hover.Span))}
	})
}

func (s *server) definition(params *protocol.DefinitionParams) reply {
	return s.askGuide(params.TextDocumentPositionParams, func(q *question, guide analysis.Guide, offset int) any {
		origin, places := guide.Definition(offset)
		locations, links := []protocol.Location{}, []protocol.LocationLink{}
		for _, place := range places {
			if to := q.location(place); s.client.TextDocument.Definition.LinkSupport {
				links = append(links, protocol.LocationLink{OriginSelectionRange: new(q.span(origin)), TargetURI: to.URI, TargetRange: to.Range, TargetSelectionRange: to.Range})
			} else {
				locations = append(locations, to)
			}
		}
		if len(links) > 0 {
			return links
		}
		return locations
	})
}

func (s *server) references(params *protocol.ReferenceParams) reply {
	return s.askChecked(params.TextDocument.URI, func(_ context.Context, q *question, view analysis.View) (any, error) {
		locations := []protocol.Location{}
		for _, found := range view.Occurrences(q.at(params.Position), true) {
			if params.Context.IncludeDeclaration || !found.IsDefinition {
				locations = append(locations, q.location(found.Span))
			}
		}
		return locations, nil
	})
}

func (s *server) highlights(params *protocol.DocumentHighlightParams) reply {
	return s.askChecked(params.TextDocument.URI, func(_ context.Context, q *question, view analysis.View) (any, error) {
		highlights := []protocol.DocumentHighlight{}
		for _, found := range view.Occurrences(q.at(params.Position), false) {
			kind := protocol.DocumentHighlightKindRead
			if found.IsDefinition {
				kind = protocol.DocumentHighlightKindWrite
			}
			highlights = append(highlights, protocol.DocumentHighlight{Range: q.span(found.Span), Kind: kind})
		}
		return highlights, nil
	})
}

var symbolKinds = [...]protocol.SymbolKind{
	analysis.KeySymbol: protocol.SymbolKindProperty, analysis.MappingSymbol: protocol.SymbolKindNamespace, analysis.ListSymbol: protocol.SymbolKindArray,
	analysis.ParameterSymbol: protocol.SymbolKindVariable, analysis.ClassSymbol: protocol.SymbolKindClass, analysis.NodeSymbol: protocol.SymbolKindModule,
}

func (s *server) documentSymbols(params *protocol.DocumentSymbolParams) reply {
	return s.ask(params.TextDocument.URI, func(_ context.Context, q *question) (any, error) {
		outline := q.document.Outline()
		if s.client.TextDocument.DocumentSymbol.HierarchicalDocumentSymbolSupport {
			return q.symbolTree(outline), nil
		}
		return q.appendSymbols([]protocol.SymbolInformation{}, outline), nil
	})
}

func (p positions) symbolTree(symbols []analysis.Symbol) []protocol.DocumentSymbol {
	tree := make([]protocol.DocumentSymbol, len(symbols))
	for i, symbol := range symbols {
		tree[i] = protocol.DocumentSymbol{
			Name: symbol.Name, Kind: symbolKinds[symbol.Kind], Range: p.span(symbol.Span), SelectionRange: p.span(symbol.NameSpan), Children: p.symbolTree(symbol.Children),
		}
	}
	return tree
}

func (p positions) appendSymbols(list []protocol.SymbolInformation, symbols []analysis.Symbol) []protocol.SymbolInformation {
	for _, symbol := range symbols {
		base := protocol.BaseSymbolInformation{Name: symbol.Name, Kind: symbolKinds[symbol.Kind], ContainerName: &symbol.Container}
		list = p.appendSymbols(append(list, protocol.SymbolInformation{BaseSymbolInformation: base, Location: p.location(symbol.Span)}), symbol.Children)
	}
	return list
}

func (s *server) workspaceSymbols(params *protocol.WorkspaceSymbolParams) reply {
	projects, at := s.moment()
	return func(ctx context.Context) (any, error) {
		symbols := []protocol.SymbolInformation{}
		for _, project := range projects {
			if !project.IsModel() {
				continue
			}
			found, err := project.Snapshot.FindSymbols(ctx, params.Query)
			if err != nil {
				return nil, err
			}
			symbols = at.appendSymbols(symbols, found)
		}
		return symbols, nil
	}
}
