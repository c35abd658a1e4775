package lsp

import (
	"context"
	"errors"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"encoding/json"

	"k8s-pillar-ls/analysis"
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
	Data        *ticket                     `json:"data,omitzero"`
}

// A ticket finds a listed action again. The server keeps nothing between the list and the edit.
type ticket struct {
	URI uri.URI `json:"uri"`
	// Text is the digest of the file, in which Start and End are offsets.
	Text  string                  `json:"text"`
	Start int                     `json:"start"`
	End   int                     `json:"end"`
	Kind  protocol.CodeActionKind `json:"kind"`
	// Position and Title are the action's in the list of its kind.
	Position int    `json:"position"`
	Title    string `json:"title"`
}

// actionKinds are in the order in which they are listed.
var actionKinds = []protocol.CodeActionKind{
	protocol.CodeActionKindQuickFix, protocol.CodeActionKindRefactorRewrite, protocol.CodeActionKindRefactorExtract, protocol.CodeActionKindSourceFixAll,
}

func (t ticket) list(view analysis.View) []analysis.Action {
	switch t.Kind {
	case protocol.CodeActionKindSourceFixAll:
		return view.FixAll()
	case protocol.CodeActionKindRefactorRewrite:
		return view.Overrides(t.Start)
	case protocol.CodeActionKindRefactorExtract:
		return view.Extractions(t.Start, t.End)
	default:
		return view.QuickFixes(t.Start, t.End)
	}
}

func isWanted(kind protocol.CodeActionKind, asked protocol.CodeActionContext) bool {
	if len(asked.Only) > 0 {
		return slices.ContainsFunc(asked.Only, func(only protocol.CodeActionKind) bool { return strings.HasPrefix(string(kind)+".", string(only)+".") })
	}
	// Editors ask at every move of the cursor, and a light bulb on every value would say nothing.
	return kind == protocol.CodeActionKindQuickFix || asked.TriggerKind != protocol.CodeActionTriggerKindAutomatic
}

func (s *server) codeActions(params *protocol.CodeActionParams) reply {
	return s.ask(params.TextDocument.URI, func(ctx context.Context, q *question) (any, error) {
		view, err := q.document.ViewWithFixes(ctx)
		if err != nil {
			return nil, err
		}
		offered := []any{}
		t := ticket{URI: params.TextDocument.URI, Text: digest(q.document.File().Text), Start: q.at(params.Range.Start), End: q.at(params.Range.End)}
		for _, kind := range actionKinds {
			if !isWanted(kind, params.Context) {
				continue
			}
			t.Kind = kind
			for i, action := range t.list(view) {
				t.Position, t.Title = i, action.Title
				if offer := s.offer(ctx, q, action, t); offer != nil {
					offered = append(offered, offer)
				}
			}
		}
		return offered, nil
	})
}

// offer returns an action in the best form that the client takes, or nil if it turns out to do nothing.
func (s *server) offer(ctx context.Context, q *question, action analysis.Action, t ticket) any {
	result := s.describeAction(q, action, t.Kind)
	// A client that declares neither way to make an edit is most likely to take a literal.
	if !s.client.takesActionLiterals() && s.client.Workspace.ApplyEdit {
		encoded, _ := json.Marshal(t) // strings and numbers always encode
		return command(action.Title, applyAction, string(t.URI), string(encoded))
	}
	if s.client.resolves("edit") {
		result.Data = &t
		return result
	}
	edit, summary, err := s.work(ctx, q, action)
	switch {
	case err != nil:
		return s.refuse(result, err)
	case edit == nil:
		return nil
	}
	result.Edit, result.Command = edit, summaryCommand(summary)
	if summary.extent != "" {
		result.Title += " (" + summary.extent + ")"
	}
	return result
}

func (s *server) describeAction(q *question, action analysis.Action, kind protocol.CodeActionKind) codeAction {
	result := codeAction{Title: withoutLinks.Replace(action.Title), Kind: kind}
	result.IsPreferred = action.IsPreferred && s.client.TextDocument.CodeAction.IsPreferredSupport
	for _, f := range action.Mends {
		result.Diagnostics = append(result.Diagnostics, s.diagnostic(q.positions, f))
	}
	return result
}

func (s *server) refuse(action codeAction, reason error) codeAction {
	action.IsPreferred = false
	if s.client.TextDocument.CodeAction.DisabledSupport {
		action.Disabled.Reason = withoutLinks.Replace(reason.Error())
		return action
	}
	action.Title = "Why not: " + action.Title
	action.Command = command(action.Title, showMessage, reason.Error())
	return action
}

// A summary is what the user is told of an edit.
type summary struct{ extent, text string }

func summaryCommand(s summary) protocol.Command {
	if s.text == "" {
		return protocol.Command{}
	}
	return command("Show the summary", showMessage, s.text)
}

// work makes and proves an action's edit, which is nil if there is nothing to do.
func (s *server) work(ctx context.Context, q *question, action analysis.Action) (*workspaceEdit, summary, error) {
	made, err := action.Work(ctx)
	if err != nil || len(made.Rewrites) == 0 {
		return nil, summary{}, err
	}
	edit, err := s.workspaceEdit(q.positions, made.Rewrites)
	return edit, summary{made.Extent, strings.Join(made.Summary, "\n")}, err
}

// redeem finds the action of a ticket in the model as it is now.
func (q *question) redeem(ctx context.Context, t ticket) (analysis.Action, error) {
	stale := errors.New("the model has changed since this action was offered; ask for it again")
	q.document = q.project.Document(q.path)
	if q.document == nil || digest(q.document.File().Text) != t.Text {
		return analysis.Action{}, stale
	}
	view, err := q.document.ViewWithFixes(ctx)
	if err != nil {
		return analysis.Action{}, err
	}
	t.Start = min(max(t.Start, 0), len(q.document.File().Text))
	t.End = min(max(t.End, t.Start), len(q.document.File().Text))
	actions := t.list(view)
	if t.Position < 0 || t.Position >= len(actions) || actions[t.Position].Title != t.Title {
		return analysis.Action{}, stale
	}
	return actions[t.Position], nil
}

func (s *server) resolveCodeAction(raw *protocol.LSPAny) reply {
	var listed struct{ Data ticket }
	// Some clients resolve every action, also one that is complete.
	if json.Unmarshal(*raw, &listed) != nil || listed.Data.URI == "" {
		return func(context.Context) (any, error) { return raw, nil }
	}
	q := s.questionAbout(listed.Data.URI)
	return func(ctx context.Context) (any, error) {
		action, err := q.redeem(ctx, listed.Data)
		if err != nil {
			return nil, err
		}
		edit, summary, err := s.work(ctx, q, action)
		if err != nil {
			return nil, errors.New(withoutLinks.Replace(err.Error()))
		}
		result := s.describeAction(q, action, listed.Data.Kind)
		result.Edit, result.Data = edit, &listed.Data
		if s.client.resolves("command") {
			result.Command = summaryCommand(summary)
		} else if summary.text != "" {
			// The client may only be showing a preview.
			s.showMessage("With this edit: \n" + summary.text)
		}
		return result, nil
	}
}

// applyAction is for a client that takes code actions only as commands. The argument is a ticket.
func (o order) applyAction(ctx context.Context) (any, error) {
	var t ticket
	if err := json.Unmarshal([]byte(o.argument), &t); err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	action, err := o.redeem(ctx, t)
	if err != nil {
		return nil, err
	}
	edit, summary, err := o.work(ctx, o.question, action)
	if edit == nil {
		return nil, err
	}
	var outcome struct {
		Applied bool `json:"applied"`
	}
	if _, err := o.conn.Call(ctx, protocol.MethodWorkspaceApplyEdit, map[string]any{"label": action.Title, "edit": edit}, &outcome); err != nil {
		return nil, err
	}
	if outcome.Applied && summary.text != "" {
		o.showMessage(summary.text)
	}
	return nil, nil
}
