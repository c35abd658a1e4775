package lsp

import (
	"maps"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"k8s-pillar-ls/analysis"
)

// A document is a file that the editor has open.
type document struct {
	text    string
	version int32
	// opening tells one time that the file is open from the next.
	opening int
}

// documents holds the open files by path. Its lock also covers their change in the workspace, so that text and
// version are always read together.
type documents struct {
	sync.Mutex
	open     map[string]document
	openings int
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	s.editDocument(params.TextDocument.URI, func(document, bool) (document, bool) {
		s.documents.openings++
		return document{params.TextDocument.Text, params.TextDocument.Version, s.documents.openings}, true
	})
}

// didChangeParams stands in for the protocol package's, which takes "range": null for the start of the file.
type didChangeParams struct {
	TextDocument   protocol.VersionedTextDocumentIdentifier `json:"textDocument"`
	ContentChanges []struct {
		Range *protocol.Range `json:"range"`
		Text  string          `json:"text"`
	} `json:"contentChanges"`
}

func (s *server) didChange(params *didChangeParams) {
	s.editDocument(params.TextDocument.URI, func(d document, isOpen bool) (document, bool) {
		for _, change := range params.ContentChanges {
			start, end := 0, len(d.text)
			if change.Range != nil {
				file, at := analysis.NewFile("", d.text), positions{utf8: s.client.utf8, open: map[string]document{"": d}}
				start, end = at.offset(file, change.Range.Start), at.offset(file, change.Range.End)
			}
			d.text = d.text[:min(start, end)] + change.Text + d.text[max(start, end):]
		}
		d.version = params.TextDocument.Version
		return d, isOpen
	})
}

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) {
	s.workspace.Saved(pathOf(params.TextDocument.URI))
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	s.editDocument(params.TextDocument.URI, func(document, bool) (document, bool) { return document{}, false })
}

func (s *server) editDocument(address uri.URI, edit func(d document, isOpen bool) (document, bool)) {
	path := pathOf(address)
	if path == "" {
		return
	}
	s.documents.Lock()
	defer s.documents.Unlock()
	before, wasOpen := s.documents.open[path]
	after, isOpen := edit(before, wasOpen)
	// Requests in hand keep the map that they have.
	open := map[string]document{}
	maps.Copy(open, s.documents.open)
	s.documents.open = open
	if isOpen {
		open[path] = after
		s.workspace.SetText(path, after.text)
	} else if wasOpen {
		delete(open, path)
		s.workspace.Close(path)
	}
	s.publisher.wake()
}

// moment returns the models and the open files as they are now.
func (s *server) moment() ([]analysis.Project, positions) {
	s.documents.Lock()
	defer s.documents.Unlock()
	return s.workspace.Projects(), positions{utf8: s.client.utf8, open: s.documents.open}
}
