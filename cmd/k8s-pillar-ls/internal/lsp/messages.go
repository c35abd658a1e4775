package lsp

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"
)

func asMessage(lines []string) string {
	plain := make([]string, len(lines))
	for i, line := range lines {
		plain[i] = withoutLinks.Replace(line)
	}
	// The space is for the editors that drop line breaks.
	return strings.Join(plain, " \n")
}

func (s *server) tellUser(kind protocol.MessageType, lines ...string) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: asMessage(lines)})
}

func (s *server) showMessage(text string) {
	s.tellUser(protocol.MessageTypeInfo, strings.Split(text, "\n")...)
}

// choose asks the user, and returns "" if they decline.
func (s *server) choose(ctx context.Context, prompt string, choices ...string) (string, error) {
	question := &protocol.ShowMessageRequestParams{Type: protocol.MessageTypeInfo, Message: prompt}
	for _, choice := range choices {
		question.Actions = append(question.Actions, protocol.MessageActionItem{Title: choice})
	}
	var answer *protocol.MessageActionItem
	if _, err := s.conn.Call(ctx, protocol.MethodWindowShowMessageRequest, question, &answer); err != nil || answer == nil {
		return "", err
	}
	return answer.Title, nil
}
