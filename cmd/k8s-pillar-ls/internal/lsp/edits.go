package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"k8s-pillar-ls/analysis/ide"
)

// A codeAction is the protocol's, with the product's kind of edit.
type codeAction struct {
	Title       string                      `json:"title"`
	Kind        protocol.CodeActionKind     `json:"kind"`
	Diagnostics []protocol.Diagnostic       `json:"diagnostics,omitzero"`
	IsPreferred bool                        `json:"isPreferred,omitzero"`
	Disabled    protocol.CodeActionDisabled `json:"disabled,omitzero"`
	Edit        *workspaceEdit              `json:"edit,omitzero"`
	Command     protocol.Command            `json:"command,omitzero"`
}

func (s *server) codeActions(params *protocol.CodeActionParams) reply {
	wants := func(kind protocol.CodeActionKind) bool {
		return slices.ContainsFunc(params.Context.Only, func(only protocol.CodeActionKind) bool { return strings.HasPrefix(string(kind)+".", string(only)+".") })
	}
	wantsAll := len(params.Context.Only) == 0
	return s.askChecked(params.TextDocument.URI, func(ctx context.Context, q *question, view *ide.View) (any, error) {
		offered := []codeAction{}
		if wantsAll || wants(protocol.CodeActionKindQuickFix) {
			fixes, err := view.QuickFixes(ctx, q.at(params.Range.Start), q.at(params.Range.End))
			if err != nil {
				return nil, err
			}
			for _, fix := range fixes {
				offered = append(offered, s.codeAction(q, fix, protocol.CodeActionKindQuickFix))
			}
		}
		// Editors ask at every move of the cursor, and then show no source actions.
		if wantsAll && params.Context.TriggerKind != protocol.CodeActionTriggerKindAutomatic || wants(protocol.CodeActionKindSourceFixAll) {
			all, err := view.FixAll(ctx)
			if err != nil {
				return nil, err
			} else if all != nil {
				offered = append(offered, s.codeAction(q, *all, protocol.CodeActionKindSourceFixAll))
			}
		}
		return offered, nil
	})
}

func (s *server) codeAction(q *question, action ide.Action, kind protocol.CodeActionKind) codeAction {
	result := codeAction{Title: withoutLinks.Replace(action.Title), Kind: kind}
	for _, f := range action.Mends {
		result.Diagnostics = append(result.Diagnostics, q.diagnostic(f))
	}
	switch {
	case action.Refusal == "":
		result.Edit = s.workspaceEdit(q.positions, action.Rewrites)
		result.IsPreferred = action.IsPreferred
		if action.Summary != nil {
			result.Command = command("Show the summary", showMessage, strings.Join(action.Summary, "\n"))
		}
	case s.client.TextDocument.CodeAction.DisabledSupport:
		result.Disabled.Reason = withoutLinks.Replace(action.Refusal)
	default:
		result.Title = "Why not: " + result.Title
		result.Command = command(result.Title, showMessage, action.Refusal)
	}
	return result
}

func (s *server) prepareRename(params *protocol.PrepareRenameParams) reply {
	return s.askChecked(params.TextDocument.URI, func(_ context.Context, q *question, view *ide.View) (any, error) {
		name, err := view.PrepareRename(q.at(params.Position))
		if err != nil {
			return nil, err
		}
		return &protocol.PrepareRenamePlaceholder{Range: q.span(name), Placeholder: name.Text()}, nil
	})
}

func (s *server) rename(params *protocol.RenameParams) reply {
	return s.askChecked(params.TextDocument.URI, func(ctx context.Context, q *question, view *ide.View) (any, error) {
		rewrites, err := view.Rename(ctx, q.at(params.Position), params.NewName)
		return s.workspaceEdit(q.positions, rewrites), err
	})
}
