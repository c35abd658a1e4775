package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"k8s-pillar-ls/analysis"
)

func (s *server) prepareRename(params *protocol.PrepareRenameParams) reply {
	return s.askChecked(params.TextDocument.URI, func(_ context.Context, q *question, view analysis.View) (any, error) {
		name, err := view.PrepareRename(q.at(params.Position))
		if err != nil {
			return nil, err
		}
		return &protocol.PrepareRenamePlaceholder{Range: q.span(name), Placeholder: name.Text()}, nil
	})
}

func (s *server) rename(params *protocol.RenameParams) reply {
	return s.askChecked(params.TextDocument.URI, func(ctx context.Context, q *question, view analysis.View) (any, error) {
		rewrites, err := view.Rename(ctx, q.at(params.Position), params.NewName)
		if err != nil {
			return nil, err
		}
		return s.workspaceEdit(q.positions, rewrites)
	})
}
