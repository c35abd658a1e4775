package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"k8s-pillar-ls/analysis"
)

// In the call hierarchy a file calls the classes that it includes. An item is known by its URI alone.

func hierarchyItem(name, path string, kind analysis.SymbolKind) protocol.CallHierarchyItem {
	return protocol.CallHierarchyItem{Name: withoutLinks.Replace(name), Kind: symbolKinds[kind], URI: uri.File(path)}
}

func (s *server) prepareCallHierarchy(params *protocol.CallHierarchyPrepareParams) reply {
	return s.askChecked(params.TextDocument.URI, func(_ context.Context, q *question, view analysis.View) (any, error) {
		var items []protocol.CallHierarchyItem
		for _, file := range view.FilesAt(q.at(params.Position)) {
			items = append(items, hierarchyItem(file.Name, file.Span.File.Path, file.Kind))
		}
		if items == nil {
			return nil, nil
		}
		return items, nil
	})
}

func (s *server) incomingCalls(params *protocol.CallHierarchyIncomingCallsParams) reply {
	return s.askChecked(params.Item.URI, func(_ context.Context, q *question, view analysis.View) (any, error) {
		calls := []protocol.CallHierarchyIncomingCall{}
		for _, includer := range view.Includers() {
			call := protocol.CallHierarchyIncomingCall{From: hierarchyItem(includer.Name, includer.Span.File.Path, includer.Kind)}
			for _, entry := range includer.Entries {
				call.FromRanges = append(call.FromRanges, q.span(entry))
			}
			calls = append(calls, call)
		}
		return calls, nil
	})
}

func (s *server) outgoingCalls(params *protocol.CallHierarchyOutgoingCallsParams) reply {
	return s.ask(params.Item.URI, func(ctx context.Context, q *question) (any, error) {
		includes, err := q.document.Includes(ctx)
		calls := []protocol.CallHierarchyOutgoingCall{}
		for _, include := range includes {
			if include.Path == "" {
				continue
			}
			at := slices.IndexFunc(calls, func(call protocol.CallHierarchyOutgoingCall) bool { return call.To.URI == uri.File(include.Path) })
			if at < 0 {
				at = len(calls)
				calls = append(calls, protocol.CallHierarchyOutgoingCall{To: hierarchyItem(include.Name, include.Path, analysis.ClassSymbol), FromRanges: []protocol.Range{}})
			}
			// A class that class_mappings adds has no entry.
			if include.Entry.File != nil {
				calls[at].FromRanges = append(calls[at].FromRanges, q.span(include.Entry))
			}
		}
		return calls, err
	})
}

// listClasses returns a node's classes in merge order.
func (o order) listClasses(ctx context.Context) (any, error) {
	name, err := o.chosenNode(ctx, "List the classes of which node?")
	if name == "" {
		return nil, err
	}
	graph, _, err := o.project.Snapshot.Graph(ctx, name)
	if err != nil {
		return nil, err
	}
	includers := map[*analysis.Include]string{}
	for _, includer := range append([]*analysis.Include{graph.Root}, graph.Merged...) {
		for _, include := range includer.Includes {
			includers[include] = includer.Name
		}
	}
	classes := []map[string]any{}
	for _, class := range graph.Merged {
		classes = append(classes, map[string]any{"name": class.Name, "uri": uri.File(class.Path), "includedBy": includers[class]})
	}
	return map[string]any{"classes": classes}, nil
}
