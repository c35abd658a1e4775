package lsp

import (
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"k8s-pillar-ls/analysis"
)

// A question is about one file, as it was when the request came.
type question struct {
	positions
	path string
	// project is the one among projects that has the file.
	project  analysis.Project
	projects []analysis.Project
	// document is set by ask.
	document *analysis.Document
}

func (s *server) questionAbout(address uri.URI) *question {
	projects, at := s.moment()
	path := pathOf(address)
	return &question{positions: at, path: path, project: analysis.ProjectOf(projects, path), projects: projects}
}

// ask returns the reply that answer gives, or null for a file that is none of the server's business.
func (s *server) ask(address uri.URI, answer func(context.Context, *question) (any, error)) reply {
	q := s.questionAbout(address)
	return func(ctx context.Context) (any, error) {
		q.document = q.project.Document(q.path)
		if q.document == nil {
			return nil, nil
		}
		return answer(ctx, q)
	}
}

// askChecked is ask for an answer that needs the model to be checked.
func (s *server) askChecked(address uri.URI, answer func(context.Context, *question, analysis.View) (any, error)) reply {
	return s.ask(address, func(ctx context.Context, q *question) (any, error) {
		view, err := q.document.View(ctx)
		if err != nil {
			return nil, err
		}
		return answer(ctx, q, view)
	})
}

// askGuide is askChecked for a question that a formula's template can be asked too.
func (s *server) askGuide(at protocol.TextDocumentPositionParams, answer func(q *question, guide analysis.Guide, offset int) any) reply {
	q := s.questionAbout(at.TextDocument.URI)
	return func(ctx context.Context) (any, error) {
		file, guide, err := q.guide(ctx)
		if file == nil || err != nil {
			return nil, err
		}
		return answer(q, guide, q.offset(file, at.Position)), nil
	}
}

// guide takes a formula's state for a template, though its name is a pillar's. The file is nil if it is neither.
func (q *question) guide(ctx context.Context) (*analysis.File, analysis.Guide, error) {
	if template := analysis.TemplateOf(q.projects, q.path); template != nil {
		guide, err := template.Guide(ctx)
		return template.File(), guide, err
	}
	if document := q.project.Document(q.path); document != nil {
		view, err := document.View(ctx)
		return document.File(), view, err
	}
	return nil, nil, nil
}

func (q *question) at(position protocol.Position) int { return q.offset(q.document.File(), position) }
