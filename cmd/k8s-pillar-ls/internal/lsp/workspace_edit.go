package lsp

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"k8s-pillar-ls/analysis/source"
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

func (s *server) workspaceEdit(at positions, rewrites []source.Rewrite) *workspaceEdit {
	result := new(workspaceEdit)
	isVersioned := s.client.Workspace.WorkspaceEdit.DocumentChanges
	if !isVersioned {
		result.Changes = map[uri.URI][]protocol.TextEdit{}
	}
	if s.client.Experimental.PillarTexts {
		result.Texts = map[uri.URI]string{}
	}
	for _, rewrite := range rewrites {
		address := uri.File(rewrite.File.Path)
		if result.Texts != nil {
			result.Texts[address] = digest(rewrite.File.Text)
		}
		if !isVersioned {
			result.Changes[address] = at.textEdits(rewrite)
			continue
		}
		change := documentEdit{Edits: at.textEdits(rewrite)}
		change.TextDocument.URI = address
		if open, isOpen := at.open[rewrite.File.Path]; isOpen {
			change.TextDocument.Version = &open.version
		}
		result.DocumentChanges = append(result.DocumentChanges, change)
	}
	return result
}

func (p positions) textEdits(rewrite source.Rewrite) []protocol.TextEdit {
	var edits []protocol.TextEdit
	for _, edit := range rewrite.Edits {
		if edit.Span.Start == 0 && p.line(edit.Span.File, 0).Start > 0 {
			edit.NewText = strings.TrimPrefix(edit.NewText, source.BOM)
		}
		edits = append(edits, protocol.TextEdit{Range: p.span(edit.Span), NewText: edit.NewText})
	}
	return edits
}

func digest(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(source.AsEditorsShow(text))))
}
