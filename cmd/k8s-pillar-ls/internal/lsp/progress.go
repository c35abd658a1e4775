package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"

	"k8s-pillar-ls/analysis"
)

var progressTokens atomic.Int32

// showProgress reports on the first check of a model, and on any later one that takes a while.
// The check never waits for the client.
func (s *server) showProgress(project analysis.Project) (update func(done, total int), finish func()) {
	if !s.client.Window.WorkDoneProgress || !project.IsModel() || project.Snapshot.IsChecked() {
		return nil, func() {}
	}
	var done, total atomic.Int64
	finished := make(chan struct{})
	token := protocol.Integer(progressTokens.Add(1))
	send := func(value map[string]any) {
		encoded, _ := json.Marshal(value) // strings and numbers always encode
		s.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: token, Value: encoded})
	}
	isOverAfter := func(wait time.Duration) bool {
		select {
		case <-finished:
			return true
		case <-time.After(wait):
			return false
		}
	}
	isLoaded := project.Snapshot.IsLoaded()
	go func() {
		if isLoaded && isOverAfter(time.Second) {
			return
		}
		ctx, cancel := context.WithTimeout(s.lifetime, time.Minute)
		defer cancel()
		if _, err := s.conn.Call(ctx, protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token}, nil); err != nil {
			return
		}
		send(map[string]any{"kind": "begin", "title": withoutLinks.Replace("Checking " + filepath.Base(project.Root))})
		for !isOverAfter(200 * time.Millisecond) {
			if all := total.Load(); all > 0 {
				send(map[string]any{"kind": "report", "message": fmt.Sprintf("%d of %d nodes", done.Load(), all)})
			}
		}
		send(map[string]any{"kind": "end"})
	}()
	return func(now, all int) { done.Store(int64(now)); total.Store(int64(all)) }, func() { close(finished) }
}
