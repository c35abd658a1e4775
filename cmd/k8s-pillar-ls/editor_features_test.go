package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	lsp "k8s-pillar-ls/internal/lspclient"
)

// The script commands for the language features. Each takes a file, and most then the text at the cursor.

func (e *editor) hover(args []string) error {
	var hover struct{ Contents struct{ Value string } }
	err := e.client.Call("textDocument/hover", e.at(args), &hover)
	for line := range strings.Lines(hover.Contents.Value) {
		e.printf("%s", strings.TrimRight(line, " \n"))
	}
	return err
}

func locations(method string) func(*editor, []string) error {
	return func(e *editor, args []string) error {
		var found []lsp.Location
		params := e.at(args)
		params["context"] = lsp.Object{"includeDeclaration": true}
		err := e.client.Call("textDocument/"+method, params, &found)
		for _, location := range found {
			path := e.ts.MkAbs(args[0])
			if location.URI != "" {
				path = location.URI.FsPath()
			}
			e.printf("%s", e.describe(path, location.Range))
		}
		return err
	}
}

type textEdit struct {
	Range   lsp.Range
	NewText string
}

type completionItem struct {
	Label, Detail, Documentation string
	TextEdit                     textEdit
}

func (e *editor) completions(args []string) ([]completionItem, error) {
	var list struct{ Items []completionItem }
	err := e.client.Call("textDocument/completion", e.at(args), &list)
	return list.Items, err
}

// complete prints the labels on one line, and then each item.
func (e *editor) complete(args []string) error {
	items, err := e.completions(args)
	var labels []string
	for _, item := range items {
		labels = append(labels, item.Label)
	}
	e.printf("labels: %s.", strings.Join(labels, " "))
	for _, item := range items {
		e.printf("%s | %s | %s | %q", item.Label, item.Detail, item.Documentation, item.TextEdit.NewText)
	}
	return err
}

// accept takes a completion and prints the buffer: accept FILE TEXT LABEL
func (e *editor) accept(args []string) error {
	items, err := e.completions(args)
	at := slices.IndexFunc(items, func(item completionItem) bool { return item.Label == args[2] })
	if at < 0 {
		return errors.Join(err, errors.New("no such item"))
	}
	err = e.replace(e.ts.MkAbs(args[0]), items[at].TextEdit.Range, items[at].TextEdit.NewText)
	e.printf("%s", e.text(e.ts.MkAbs(args[0])))
	return err
}

// hints prints the file with its inlay hints in it.
func (e *editor) hints(args []string) error {
	var hints []struct {
		Position lsp.Position
		Label    string
	}
	path := e.ts.MkAbs(args[0])
	params, text := lsp.At(path, nil), e.text(path)
	params["range"] = lsp.Range{End: lsp.Position{Line: 1000}}
	err := e.client.Call("textDocument/inlayHint", params, &hints)
	for _, hint := range slices.Backward(hints) {
		at := e.units.offset(text, hint.Position)
		text = text[:at] + "«" + hint.Label + "»" + text[at:]
	}
	e.printf("%s", text)
	return err
}

func (e *editor) lenses(args []string) error {
	var lenses []struct {
		Command struct {
			Title, Command string
			Arguments      []string
		}
	}
	err := e.client.Call("textDocument/codeLens", lsp.At(e.ts.MkAbs(args[0]), nil), &lenses)
	for _, lens := range lenses {
		e.printf("%s: %s %q", lens.Command.Title, lens.Command.Command, lens.Command.Arguments)
	}
	return err
}

// tokens prints each semantic token as TYPE:TEXT.
func (e *editor) tokens(args []string) error {
	var result struct{ Data []int }
	path := e.ts.MkAbs(args[0])
	err := e.client.Call("textDocument/semanticTokens/full", lsp.At(path, nil), &result)
	var at lsp.Position
	var tokens []string
	for token := range slices.Chunk(result.Data, 5) {
		if token[0] > 0 {
			at.Character = 0
		}
		at = lsp.Position{Line: at.Line + token[0], Character: at.Character + token[1]}
		text, end := e.text(path), lsp.Position{Line: at.Line, Character: at.Character + token[2]}
		tokens = append(tokens, fmt.Sprintf("%d:%s", token[3], text[e.units.offset(text, at):e.units.offset(text, end)]))
	}
	e.printf("%s", strings.Join(tokens, " "))
	return err
}

type workspaceEdit struct {
	Changes         map[uri.URI][]textEdit
	DocumentChanges []struct {
		TextDocument struct{ URI uri.URI }
		Edits        []textEdit
		// These are for an operation on a file.
		Kind                string
		URI, OldURI, NewURI uri.URI
	}
}

func (e *editor) applyEdit(edit workspaceEdit) {
	for _, change := range edit.DocumentChanges {
		switch change.Kind {
		case "rename":
			// As VS Code does, it asks about the server's own moves too.
			e.ts.Check(e.drag([]string{change.OldURI.FsPath(), change.NewURI.FsPath()}))
		case "delete":
			e.ts.Check(errors.Join(e.close([]string{change.URI.FsPath()}), os.Remove(change.URI.FsPath())))
			e.ts.Check(e.reportFiles(lsp.Object{"uri": change.URI, "type": fileDeleted}))
		default:
			e.applyEdit(workspaceEdit{Changes: map[uri.URI][]textEdit{change.TextDocument.URI: change.Edits}})
		}
	}
	for address, edits := range edit.Changes {
		for _, edit := range slices.Backward(edits) {
			e.ts.Check(e.replace(address.FsPath(), edit.Range, edit.NewText))
		}
	}
}

type codeAction struct {
	Title, Kind string
	IsPreferred bool
	Disabled    struct{ Reason string }
	Edit        *workspaceEdit
	Data        json.RawMessage
	// Command is a name, with Arguments, for a client that takes only commands.
	Command   any
	Arguments []string
}

func (e *editor) codeActions(args []string) (actions []codeAction, err error) {
	// A second ^ ends a selection.
	first, last := strings.Index(args[1], "^"), strings.LastIndex(args[1], "^")
	cursorAt := func(at int) lsp.Object {
		return e.at([]string{args[0], strings.ReplaceAll(args[1][:max(at, 0)], "^", "") + "^" + strings.ReplaceAll(args[1][max(at, 0):], "^", "")})
	}
	params := cursorAt(first)
	params["range"], params["context"] = lsp.Object{"start": params["position"], "end": cursorAt(last)["position"]}, lsp.Object{"diagnostics": []any{}}
	err = e.client.Call("textDocument/codeAction", params, &actions)
	e.listed = actions
	return actions, err
}

func (e *editor) actions(args []string) error {
	actions, err := e.codeActions(args)
	for _, action := range actions {
		e.printf("%s | %s | preferred=%t | %s", action.Kind, action.Title, action.IsPreferred, action.Disabled.Reason)
	}
	return err
}

// apply makes the edit of the action whose title starts as given, and saves: apply FILE TEXT TITLE
func (e *editor) apply(args []string) error {
	actions, err := e.codeActions(args)
	at := slices.IndexFunc(actions, func(action codeAction) bool { return strings.HasPrefix(action.Title, args[2]) && action.Edit != nil })
	if at < 0 {
		return errors.Join(err, fmt.Errorf("no such action among %+v", actions))
	}
	e.applyEdit(*actions[at].Edit)
	return e.save(nil)
}

// choose takes one of the actions that were last listed, whose edit is yet to be worked out: choose TITLE
func (e *editor) choose(args []string) error {
	at := slices.IndexFunc(e.listed, func(action codeAction) bool { return strings.HasPrefix(action.Title, args[0]) && action.Edit == nil })
	if at < 0 {
		e.ts.Fatalf("no such action among %+v", e.listed)
	}
	action := e.listed[at]
	if name, isCommand := action.Command.(string); isCommand {
		return e.client.Call("workspace/executeCommand", lsp.Object{"command": name, "arguments": action.Arguments}, new(any))
	}
	if err := e.client.Call("codeAction/resolve", lsp.Object{"title": action.Title, "data": action.Data}, &action); err != nil {
		return err
	}
	e.applyEdit(*action.Edit)
	return e.save(nil)
}

// rename renames and saves: rename FILE TEXT NAME
func (e *editor) rename(args []string) error {
	var edit workspaceEdit
	var prepared struct{ Placeholder string }
	params := e.at(args)
	if err := e.client.Call("textDocument/prepareRename", params, &prepared); err != nil {
		return err
	}
	e.printf("renaming %s", prepared.Placeholder)
	params["newName"] = args[2]
	if err := e.client.Call("textDocument/rename", params, &edit); err != nil {
		return err
	}
	e.applyEdit(edit)
	return e.save(nil)
}

// drag moves a file or folder as an explorer does, and saves: drag OLD NEW
func (e *editor) drag(args []string) error {
	var edit workspaceEdit
	from, to := e.ts.MkAbs(args[0]), e.ts.MkAbs(args[1])
	if err := e.client.Call("workspace/willRenameFiles", lsp.Object{"files": []any{lsp.Object{"oldUri": uri.File(from), "newUri": uri.File(to)}}}, &edit); err != nil {
		return err
	}
	e.applyEdit(edit)
	e.ts.Check(errors.Join(e.save(nil), os.MkdirAll(filepath.Dir(to), 0o755), os.Rename(from, to)))
	for path := range e.buffers {
		if strings.HasPrefix(path+"/", from+"/") {
			e.ts.Check(errors.Join(e.close([]string{path}), e.open([]string{to + path[len(from):]})))
		}
	}
	return e.reportFiles(lsp.Object{"uri": uri.File(from), "type": fileDeleted}, lsp.Object{"uri": uri.File(to), "type": fileCreated})
}

const fileCreated, fileDeleted = 1, 3

// reportFiles tells of changes on disk, so that the next request does not race with the server's watcher.
func (e *editor) reportFiles(changes ...lsp.Object) error {
	return e.client.Notify("workspace/didChangeWatchedFiles", lsp.Object{"changes": changes})
}

// calls prints each item of the call hierarchy at the cursor, with those that call it and that it calls: calls FILE TEXT
func (e *editor) calls(args []string) error {
	type item struct {
		Name string  `json:"name"`
		URI  uri.URI `json:"uri"`
	}
	var items []item
	err := e.client.Call("textDocument/prepareCallHierarchy", e.at(args), &items)
	for _, own := range items {
		var incoming, outgoing []struct {
			From, To   item
			FromRanges []lsp.Range
		}
		params := lsp.Object{"item": own}
		err = errors.Join(err, e.client.Call("callHierarchy/incomingCalls", params, &incoming), e.client.Call("callHierarchy/outgoingCalls", params, &outgoing))
		e.printf("%s", own.Name)
		for _, call := range incoming {
			e.printf("  from %s at %s", call.From.Name, e.describe(call.From.URI.FsPath(), call.FromRanges[0]))
		}
		for _, call := range outgoing {
			e.printf("  to %s at %s", call.To.Name, e.describe(own.URI.FsPath(), call.FromRanges[0]))
		}
	}
	return err
}
