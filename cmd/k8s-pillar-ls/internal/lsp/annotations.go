package lsp

import (
	"context"

	"k8s-pillar-ls/analysis"

	"go.lsp.dev/protocol"
)

func (s *server) inlayHints(params *protocol.InlayHintParams) reply {
	return s.askChecked(params.TextDocument.URI, func(ctx context.Context, q *question, view analysis.View) (any, error) {
		hints := []protocol.InlayHint{}
		for _, hint := range view.InlayHints(ctx, q.at(params.Range.Start), q.at(params.Range.End)) {
			hints = append(hints, protocol.InlayHint{
				Position: q.position(q.document.File(), hint.Offset), Label: protocol.String(hint.Label), PaddingLeft: new(true), PaddingRight: &hint.InText,
			})
		}
		return hints, ctx.Err()
	})
}

func (s *server) codeLenses(params *protocol.CodeLensParams) reply {
	return s.askChecked(params.TextDocument.URI, func(_ context.Context, _ *question, view analysis.View) (any, error) {
		lenses := []protocol.CodeLens{}
		add := func(title, name string, arguments ...string) {
			lenses = append(lenses, protocol.CodeLens{Command: command(title, name, append([]string{string(params.TextDocument.URI)}, arguments...)...)})
		}
		reach, hasNodes := view.Reach()
		if !hasNodes {
			if reach != "" {
				add(reach, "")
			}
			return lenses, nil
		}
		add(reach, pinNode)
		switch pinned, includesFile := view.PinnedNode(); {
		case pinned == "":
			add("Pin a node", pinNode)
		case includesFile:
			add("Unpin "+pinned, pinNode, "")
		default:
			add("Unpin "+pinned+", which does not include this", pinNode, "")
		}
		add("Show rendered pillar", showPillar)
		return lenses, nil
	})
}

var tokenTypes = [...]string{analysis.PunctuationToken: "macro", analysis.PathPartToken: "namespace", analysis.PathEndToken: "variable", analysis.ClassNameToken: "class"}

func (s *server) semanticTokens(params *protocol.SemanticTokensParams) reply {
	return s.ask(params.TextDocument.URI, func(_ context.Context, q *question) (any, error) {
		data := []uint32{}
		var previous protocol.Position
		for _, token := range q.document.Tokens() {
			span := q.span(token.Span)
			if span.Start.Line != previous.Line {
				previous.Character = 0
			}
			data = append(data, span.Start.Line-previous.Line, span.Start.Character-previous.Character, span.End.Character-span.Start.Character, uint32(token.Kind), 0)
			previous = span.Start
		}
		return &protocol.SemanticTokens{Data: data}, nil
	})
}
