package lsp

import (
	"context"
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis"

	"go.lsp.dev/protocol"
)

var itemKinds = [...]protocol.CompletionItemKind{
	analysis.KeyItem: protocol.CompletionItemKindProperty, analysis.ValueItem: protocol.CompletionItemKindEnumMember,
	analysis.ParameterItem: protocol.CompletionItemKindVariable, analysis.MappingItem: protocol.CompletionItemKindModule,
	analysis.ClassItem: protocol.CompletionItemKindClass, analysis.SnippetItem: protocol.CompletionItemKindSnippet,
}

func (s *server) completion(params *protocol.CompletionParams) reply {
	return s.askChecked(params.TextDocument.URI, func(_ context.Context, q *question, view analysis.View) (any, error) {
		result := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
		trigger := ""
		if params.Context.TriggerCharacter != nil {
			trigger = *params.Context.TriggerCharacter
		}
		list := view.Complete(q.at(params.Position))
		if list == nil || !list.SuitsTrigger(trigger) {
			return result, nil
		}
		result.IsIncomplete = list.IsPartial
		span := q.span(list.Span)
		for i, item := range list.Items {
			result.Items = append(result.Items, s.completionItem(item, span, i))
		}
		return result, nil
	})
}

func (s *server) completionItem(item analysis.Item, span protocol.Range, rank int) protocol.CompletionItem {
	supports := s.client.TextDocument.Completion.CompletionItem
	edit := &protocol.TextEdit{Range: span, NewText: item.Text}
	result := protocol.CompletionItem{Label: item.Label, Kind: itemKinds[item.Kind], TextEdit: edit, SortText: protocol.NewOptional(fmt.Sprintf("%04d", rank))}
	// A client that lists no kinds knows only those of the protocol's first version.
	if result.Kind == protocol.CompletionItemKindEnumMember && s.client.TextDocument.Completion.CompletionItemKind.ValueSet == nil {
		result.Kind = protocol.CompletionItemKindValue
	}
	if item.Detail != "" {
		result.Detail = protocol.NewOptional(item.Detail)
	}
	if item.Preview != "" && supports.LabelDetailsSupport {
		result.LabelDetails = &protocol.CompletionItemLabelDetails{Description: &item.Preview}
	}
	if item.Documentation != "" && slices.Contains(supports.DocumentationFormat, string(protocol.MarkupKindPlainText)) {
		result.Documentation = &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: item.Documentation}
	} else if item.Documentation != "" {
		result.Documentation = protocol.String(item.Documentation)
	}
	if suggest := s.client.Experimental.PillarSuggest; item.LeadsOn && suggest != "" {
		result.Command = protocol.Command{Title: "Suggest", Command: suggest}
	}
	if item.Snippet != "" && supports.SnippetSupport {
		edit.NewText, result.InsertTextFormat = item.Snippet, protocol.InsertTextFormatSnippet
	}
	return result
}
