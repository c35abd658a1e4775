package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// initializeParams is read leniently, so that one odd capability does not cost the whole session.
type initializeParams struct {
	ProcessID        int
	RootURI          string
	RootPath         string
	WorkspaceFolders []struct{ URI string }
	Capabilities     capabilities
}

func (s *server) initialize(raw *protocol.LSPAny) reply {
	var params initializeParams
	_ = json.Unmarshal(*raw, &params) // a member of the wrong type stays unset
	s.client = params.Capabilities
	encoding := protocol.PositionEncodingKindUTF16
	s.client.utf8 = slices.Contains(s.client.General.PositionEncodings, string(protocol.PositionEncodingKindUTF8))
	if s.client.utf8 {
		encoding = protocol.PositionEncodingKindUTF8
	}
	var roots []uri.URI
	for _, folder := range params.WorkspaceFolders {
		roots = append(roots, uri.URI(folder.URI))
	}
	if roots == nil && params.RootURI != "" {
		roots = append(roots, uri.URI(params.RootURI))
	} else if roots == nil && params.RootPath != "" {
		roots = append(roots, uri.File(params.RootPath))
	}
	s.workspace.ChangeFolders(pathsOf(roots), nil)
	s.phase.Store(int32(running))
	// A client in another container has a number that means nothing here.
	if params.ProcessID > 0 && isRunning(params.ProcessID) {
		go s.endWithClient(params.ProcessID)
	}
	return func(context.Context) (any, error) {
		return &protocol.InitializeResult{
			Capabilities: s.client.offer(encoding),
			ServerInfo:   protocol.ServerInfo{Name: serverName, Version: protocol.NewOptional(s.version)},
		}, nil
	}
}

func (s *server) initialized(*protocol.LSPAny) {
	go s.watcher.run(s.lifetime, s.filesChanged, s.reportRefusal)
	// The server watches by itself too, but the client may see a network share that it cannot.
	if s.client.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		s.tell(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: []protocol.Registration{{
			ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
			RegisterOptions: protocol.LSPAny(`{"watchers": [{"globPattern": "**/*.{yml,yaml,sls}"}]}`),
		}}})
	}
	s.publisher.wake()
}

func (s *server) shutdown(*protocol.LSPAny) {
	s.stream.awaitReplies(1) // that one is this request
	s.phase.Store(int32(shutDown))
}

func (s *server) didChangeWorkspaceFolders(params *protocol.DidChangeWorkspaceFoldersParams) {
	paths := func(folders []protocol.WorkspaceFolder) (paths []string) {
		for _, folder := range folders {
			paths = append(paths, pathsOf([]uri.URI{folder.URI})...)
		}
		return paths
	}
	s.workspace.ChangeFolders(paths(params.Event.Added), paths(params.Event.Removed))
	s.publisher.wake()
}

func (s *server) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) {
	var changed []uri.URI
	for _, change := range params.Changes {
		changed = append(changed, change.URI)
	}
	paths := pathsOf(changed)
	s.filesChanged(paths, slices.ContainsFunc(paths, func(path string) bool { return s.watcher.impactOf(path, false) == changesAnything }))
}

func (s *server) filesChanged(paths []string, rescan bool) {
	s.workspace.Touch(paths, rescan)
	s.publisher.wake()
}

func (s *server) reportRefusal(reason error) {
	message := fmt.Sprintf("The system refuses to watch more files (%v), so changes on disk are noticed only every few seconds. "+
		"On Linux, raise fs.inotify.max_user_watches and fs.inotify.max_user_instances.", reason)
	s.tellUser(protocol.MessageTypeWarning, message)
}

// endWithClient ends the server once the client's process is gone, since a child of that may keep the pipe open.
func (s *server) endWithClient(id int) {
	for isRunning(id) {
		select {
		case <-s.lifetime.Done():
			return
		case <-time.After(2 * time.Second):
		}
	}
	s.exit()
}

func isRunning(id int) bool {
	process, err := os.FindProcess(id)
	if err != nil {
		return false
	}
	defer process.Release() //nolint:errcheck // it only frees a handle
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
