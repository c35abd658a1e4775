package lsp

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A workspaceEdit is the protocol's, with one more member for the product's own plugins.
type workspaceEdit struct {
	Changes         map[uri.URI][]protocol.TextEdit `json:"changes,omitzero"`
	DocumentChanges []any                           `json:"documentChanges,omitzero"`
	// Texts holds a digest of each file as the edit expects it. The protocol's versions cover only open files.
	Texts map[uri.URI]string `json:"texts,omitzero"`
}

type documentEdit struct {
	TextDocument struct {
		URI     uri.URI `json:"uri"`
		Version *int32  `json:"version"`
	} `json:"textDocument"`
	Edits []protocol.TextEdit `json:"edits"`
}

// A fileOperation is the protocol's CreateFile, RenameFile or DeleteFile.
type fileOperation struct {
	Kind   string  `json:"kind"`
	URI    uri.URI `json:"uri,omitzero"`
	OldURI uri.URI `json:"oldUri,omitzero"`
	NewURI uri.URI `json:"newUri,omitzero"`
}

var operationKinds = [...]string{analysis.Modify: "", analysis.Create: "create", analysis.Move: "rename", analysis.Delete: "delete"}

// workspaceEdit fails if the client cannot do all that the rewrites need.
func (s *server) workspaceEdit(at positions, rewrites []analysis.Rewrite) (*workspaceEdit, error) {
	supports := s.client.Workspace.WorkspaceEdit
	result := new(workspaceEdit)
	// Neovim declares the operations, which only documentChanges can hold, and not those.
	inOrder := supports.DocumentChanges || slices.ContainsFunc(rewrites, func(r analysis.Rewrite) bool { return r.Operation != analysis.Modify })
	if !inOrder {
		result.Changes = map[uri.URI][]protocol.TextEdit{}
	}
	if s.client.Experimental.PillarTexts {
		result.Texts = map[uri.URI]string{}
	}
	for _, rewrite := range rewrites {
		address, kind := uri.File(rewrite.File.Path), operationKinds[rewrite.Operation]
		if kind != "" && !slices.Contains(supports.ResourceOperations, kind) {
			return nil, fmt.Errorf("this editor does not let a server %s files", kind)
		}
		if result.Texts != nil && rewrite.Operation != analysis.Create {
			result.Texts[address] = digest(rewrite.File.Text)
		}
		if inOrder {
			result.DocumentChanges = append(result.DocumentChanges, at.documentChanges(rewrite)...)
		} else {
			result.Changes[address] = at.textEdits(rewrite)
		}
	}
	// The moves come last, so that all includes have followed when the client asks about them.
	for _, rewrite := range rewrites {
		if rewrite.Operation == analysis.Move {
			move := fileOperation{Kind: operationKinds[analysis.Move], OldURI: uri.File(rewrite.File.Path), NewURI: uri.File(rewrite.NewPath)}
			result.DocumentChanges = append(result.DocumentChanges, move)
			s.lastMove.Store(&rewrites)
		}
	}
	return result, nil
}

func (p positions) documentChanges(rewrite analysis.Rewrite) (changes []any) {
	address, kind := uri.File(rewrite.File.Path), operationKinds[rewrite.Operation]
	if rewrite.Operation == analysis.Create || rewrite.Operation == analysis.Delete {
		changes = append(changes, fileOperation{Kind: kind, URI: address})
	}
	if len(rewrite.Edits) > 0 {
		change := documentEdit{Edits: p.textEdits(rewrite)}
		change.TextDocument.URI = address
		if open, isOpen := p.open[rewrite.File.Path]; isOpen {
			change.TextDocument.Version = &open.version
		}
		changes = append(changes, change)
	}
	return changes
}

func (p positions) textEdits(rewrite analysis.Rewrite) []protocol.TextEdit {
	var edits []protocol.TextEdit
	for _, edit := range rewrite.Edits {
		if edit.Span.Start == 0 && p.line(edit.Span.File, 0).Start > 0 {
			edit.NewText = strings.TrimPrefix(edit.NewText, analysis.BOM)
		}
		edits = append(edits, protocol.TextEdit{Range: p.span(edit.Span), NewText: edit.NewText})
	}
	return edits
}

func digest(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(analysis.AsEditorsShow(text))))
}
