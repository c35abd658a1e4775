package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"k8s-pillar-ls/analysis"
)

// movablePaths is what the client is to ask about before it renames.
var movablePaths = protocol.FileOperationRegistrationOptions{Filters: []protocol.FileOperationFilter{
	{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**/*.{yml,yaml,sls}", Matches: protocol.FileOperationPatternKindFile}},
	{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**", Matches: protocol.FileOperationPatternKindFolder}},
}}

// renameClass returns null if the user does not want the values that a cluster's new name changes.
func (s *server) renameClass(ctx context.Context, q *question, old, name string) (any, error) {
	if old == name {
		return nil, nil
	}
	snapshot := q.project.Snapshot
	move, err := snapshot.MoveClass(ctx, old, name)
	if err != nil {
		return nil, err
	}
	edit, err := s.workspaceEdit(q.positions, move.Rewrites)
	if err != nil {
		return nil, err
	}
	if len(move.Changes) == 0 {
		s.remarkOn(move, snapshot)
		return edit, nil
	}
	const consent = "Move and Change the Values"
	answer, err := s.choose(ctx, asMessage(move.Summary(snapshot.Relative, false)), consent, "Cancel")
	if answer != consent {
		return nil, err
	}
	return edit, nil
}

// remarkOn shows the summary of a move that takes more along than one class, or leaves them something to do.
func (s *server) remarkOn(move *analysis.ClassMove, snapshot *analysis.Snapshot) {
	if len(move.Classes) > 1 || len(move.Changes)+len(move.Notes)+len(move.Mentions) > 0 {
		s.tellUser(protocol.MessageTypeInfo, move.Summary(snapshot.Relative, false)...)
	}
}

// willRenameFiles makes the includes follow. The client moves the files whatever the answer, so a refusal is a warning.
func (s *server) willRenameFiles(params *protocol.RenameFilesParams) reply {
	projects, at := s.moment()
	byRoot := map[string][]analysis.PathMove{}
	for _, file := range params.Files {
		path := analysis.PathMove{From: pathOf(uri.URI(file.OldURI)), To: pathOf(uri.URI(file.NewURI))}
		if project := analysis.ProjectOf(projects, path.From); project.IsModel() && path.To != "" && !s.isOwnMove(path, at) {
			byRoot[project.Root] = append(byRoot[project.Root], path)
		}
	}
	return func(ctx context.Context) (any, error) {
		var rewrites []analysis.Rewrite
		for _, project := range projects {
			if byRoot[project.Root] == nil {
				continue
			}
			move, err := project.Snapshot.MovePaths(ctx, byRoot[project.Root])
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if err != nil {
				s.tellUser(protocol.MessageTypeWarning, "The includes do not follow, so you may want to undo this move: "+err.Error())
				return nil, nil
			}
			s.remarkOn(move, project.Snapshot)
			rewrites = append(rewrites, move.TextEdits()...)
		}
		if rewrites == nil {
			return nil, nil
		}
		return s.workspaceEdit(at, rewrites)
	}
}

// isOwnMove reports whether the client asks about a step of the server's last edit, whose includes have followed already.
func (s *server) isOwnMove(path analysis.PathMove, at positions) bool {
	last := s.lastMove.Load()
	if last == nil || !slices.ContainsFunc(*last, func(r analysis.Rewrite) bool { return r.File.Path == path.From && r.NewPath == path.To }) {
		return false
	}
	// The user may have only looked at that edit.
	return !slices.ContainsFunc(*last, func(r analysis.Rewrite) bool {
		return len(r.Edits) > 0 && digest(at.open[r.File.Path].text) != digest(r.NewText) && digest(at.open[r.Target()].text) != digest(r.NewText)
	})
}
