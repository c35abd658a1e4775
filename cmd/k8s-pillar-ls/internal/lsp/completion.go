package lsp

import (
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"k8s-pillar-ls/analysis/ide"
)

var itemKinds = [...]protocol.CompletionItemKind{
	ide.KeyItem: protocol.CompletionItemKindProperty, ide.ValueItem: protocol.CompletionItemKindEnumMember,
	ide.ParameterItem: protocol.CompletionItemKindVariable, ide.MappingItem: protocol.CompletionItemKindModule,
	ide.ClassItem: protocol.CompletionItemKindClass, ide.SnippetItem: protocol.CompletionItemKindSnippet,
}

func (s *server) completion(params *protocol.CompletionParams) reply {
	return s.askAtOnce(params.TextDocument.URI, func(q *question, view *ide.View) (any, bool) {
		result := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
		trigger := ""
		if params.Context.TriggerCharacter != nil {
			trigger = *params.Context.TriggerCharacter
		}
		list, holds := view.Complete(q.at(params.Position))
		if list == nil || !list.SuitsTrigger(trigger) {
			return result, holds
		}
		result.IsIncomplete, result.Items = list.IsPartial, slices.Grow(result.Items, len(list.Items))
		span := q.span(list.Span)
		for i, item := range list.Items {
			result.Items = append(result.Items, s.completionItem(item, span, i))
		}
		return result, true
	})
}

func (s *server) completionItem(item ide.Item, span protocol.Range, rank int) protocol.CompletionItem {
	supports := s.client.TextDocument.Completion.CompletionItem
	edit := &protocol.TextEdit{Range: span, NewText: item.Text}
	result := protocol.CompletionItem{Label: item.Label, Kind: itemKinds[item.Kind], TextEdit: edit, SortText: protocol.NewOptional(fmt.Sprintf("%04d", rank))}
	if item.Detail != "" {
		result.Detail = protocol.NewOptional(item.Detail)
	}
	if item.Preview != "" && supports.LabelDetailsSupport {
		result.LabelDetails = &protocol.CompletionItemLabelDetails{Description: &item.Preview}
	}
	if item.Documentation != "" {
		result.Documentation = &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: item.Documentation}
	}
	if item.Snippet != "" && supports.SnippetSupport {
		edit.NewText, result.InsertTextFormat = item.Snippet, protocol.InsertTextFormatSnippet
	}
	return result
}
