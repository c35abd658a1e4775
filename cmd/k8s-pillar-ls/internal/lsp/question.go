package lsp

import (
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/analysis/ide"
	"k8s-pillar-ls/analysis/model"
)

// A question is about one file, as it was when the request came.
type question struct {
	positions
	project analysis.Project
	// file is nil when the request is about something that is no class, node or pillar.
	file *model.File
}

func (s *server) questionAbout(address uri.URI) *question {
	projects, at := s.moment()
	q := &question{positions: at}
	path := pathOf(address)
	q.project = analysis.ProjectOf(projects, path)
	if q.project.Snapshot != nil {
		q.file = q.project.Snapshot.File(path)
	}
	return q
}

// ask returns the reply that answer gives, or null for a file that is none of the server's business.
func (s *server) ask(address uri.URI, answer func(context.Context, *question) (any, error)) reply {
	q := s.questionAbout(address)
	return func(ctx context.Context) (any, error) {
		if q.file == nil || q.file.Content().Entity == nil || !q.project.Snapshot.IsModel() {
			return nil, nil
		}
		return answer(ctx, q)
	}
}

// askChecked is ask for an answer that needs the model to be checked.
func (s *server) askChecked(address uri.URI, answer func(context.Context, *question, *ide.View) (any, error)) reply {
	return s.ask(address, func(ctx context.Context, q *question) (any, error) {
		view, err := q.view(ctx)
		if err != nil {
			return nil, err
		}
		return answer(ctx, q, view)
	})
}

// askAtOnce is askChecked for an answer that can often be given from the report before the latest edits,
// while those are still being checked. The answer says whether it could.
func (s *server) askAtOnce(address uri.URI, answer func(*question, *ide.View) (any, bool)) reply {
	return s.ask(address, func(ctx context.Context, q *question) (any, error) {
		if snapshot, earlier := q.project.Snapshot, q.project.Earlier; snapshot.Checked() == nil && earlier != nil {
			if drift := snapshot.DriftFrom(earlier); drift != nil {
				if result, holds := answer(q, &ide.View{Report: earlier, Open: q.file, Pinned: q.project.Pinned, Drift: drift}); holds {
					return result, nil
				}
			}
		}
		view, err := q.view(ctx)
		if err != nil {
			return nil, err
		}
		result, _ := answer(q, view)
		return result, nil
	})
}

func (q *question) view(ctx context.Context) (*ide.View, error) {
	report, err := q.project.Snapshot.Check(ctx, nil)
	return &ide.View{Report: report, Open: q.file, Pinned: q.project.Pinned}, err
}

func (q *question) at(position protocol.Position) int { return q.offset(q.file.Source(), position) }
