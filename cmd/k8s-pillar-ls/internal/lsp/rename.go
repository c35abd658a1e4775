package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"k8s-pillar-ls/analysis"
)

func (s *server) prepareRename(params *protocol.PrepareRenameParams) reply {
	return s.askChecked(params.TextDocument.URI, func(_ context.Context, q *question, view analysis.View) (any, error) {
		span, name, err := view.ClassAt(q.at(params.Position))
		if name == "" && err == nil {
			span, name, err = view.ParameterAt(q.at(params.Position))
		}
		if err != nil {
			return nil, err
		}
		return &protocol.PrepareRenamePlaceholder{Range: q.span(span), Placeholder: name}, nil
	})
}

func (s *server) rename(params *protocol.RenameParams) reply {
	return s.askChecked(params.TextDocument.URI, func(ctx context.Context, q *question, view analysis.View) (any, error) {
		_, class, err := view.ClassAt(q.at(params.Position))
		if err != nil {
			return nil, err
		}
		if class != "" {
			return s.renameClass(ctx, q, class, params.NewName)
		}
		rewrites, err := view.Rename(ctx, q.at(params.Position), params.NewName)
		if err != nil {
			return nil, err
		}
		return s.workspaceEdit(q.positions, rewrites)
	})
}
