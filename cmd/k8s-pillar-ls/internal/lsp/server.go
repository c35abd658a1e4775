// Package lsp is the only code that knows the Language Server Protocol.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"k8s-pillar-ls/analysis"
)

const serverName = "k8s-pillar-ls"

// A phase is a stretch of the server's life.
type phase int32

const (
	starting phase = iota
	running
	shutDown
)

type server struct {
	afterWork func()
	version   string
	stream    *stream
	conn      jsonrpc2.Conn
	// lifetime ends when the server does.
	lifetime context.Context
	exit     context.CancelFunc
	phase    atomic.Int32
	// cancels holds the way to stop each request that is being answered, by id.
	cancels sync.Map

	// client is set by initialize, before anything reads it.
	client    capabilities
	workspace *analysis.Workspace
	documents documents
	publisher *publisher
	watcher   *watcher
	scratch   scratchFolder
	// lastMove is the last edit that the client got with a move in it.
	lastMove atomic.Pointer[[]analysis.Rewrite]
}

// A handler reads a message's parameters and takes what it needs of the server's state, in the order of the messages.
// The function that it returns, if any, works out the reply while later messages are handled.
type handler func(s *server, params []byte) (reply, error)

type reply func(ctx context.Context) (any, error)

// Serve speaks the protocol until the client leaves. It reports whether the client asked it to shut down first.
// afterWork is called after each round of diagnostics.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string, afterWork func()) bool {
	s := &server{version: version, afterWork: afterWork, watcher: newWatcher()}
	s.workspace = analysis.NewWorkspace(s.watcher)
	s.lifetime, s.exit = context.WithCancel(context.WithValue(ctx, ownMessage{}, true))
	s.stream = newStream(in, out)
	s.conn = jsonrpc2.NewConn(s.stream, jsonrpc2.WithCodec(codec{}))
	s.publisher = newPublisher(s)
	var background sync.WaitGroup
	background.Go(s.publisher.run)

	s.conn.Go(ctx, func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		result, err := s.dispatch(ctx, request)
		// The library hangs up on an error from a notification.
		if !request.IsCall() {
			return nil, nil
		}
		return result, err
	})
	select {
	case <-s.conn.Done():
	case <-s.lifetime.Done():
	}
	s.exit()
	background.Wait()
	s.scratch.remove()
	return phase(s.phase.Load()) == shutDown
}

func (s *server) dispatch(pooled context.Context, request *jsonrpc2.Request) (result any, err error) {
	// The request's own bytes are reused once the next message is read.
	method := strings.Clone(request.Method())
	defer func() {
		if cause := recover(); cause != nil {
			s.logPanic(method, cause)
			result, err = nil, jsonrpc2.Errorf(jsonrpc2.InternalError, "internal error in %s; the server's log has the details", method)
		}
	}()
	handle := handlers[method]
	switch now := phase(s.phase.Load()); {
	case method == protocol.MethodExit:
		s.exit()
		return nil, nil
	case now == starting && method != protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "the server is not initialized yet")
	case now == shutDown || now == running && method == protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized or shut down")
	case handle == nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "%s is not supported", method)
	}
	answer, err := handle(s, slices.Clone(request.Params()))
	if answer == nil || err != nil || !request.IsCall() {
		return nil, err
	}
	// The library recycles a request's context while a child may still watch it, which crashes; so does its
	// CancelHandler, which makes such a child.
	ctx, cancel := context.WithCancel(s.lifetime)
	defer cancel()
	if id := request.ID(); method != protocol.MethodInitialize {
		s.cancels.Store(id, cancel)
		defer s.cancels.Delete(id)
		jsonrpc2.Async(pooled)
	}
	result, err = answer(ctx)
	switch {
	case ctx.Err() != nil:
		return nil, protocol.ErrRequestCancelled
	case err != nil && !errors.As(err, new(*jsonrpc2.Error)):
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
	}
	return result, err
}

func (s *server) cancelRequest(params *protocol.CancelParams) {
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	}
	if cancel, isPending := s.cancels.Load(id); isPending {
		cancel.(context.CancelFunc)()
	}
}

func (s *server) logPanic(where string, cause any) {
	fmt.Fprintf(os.Stderr, "%s: internal error in %s: %v\n%s\n", serverName, where, cause, debug.Stack())
}

func (s *server) notify(method string, params any) {
	_ = s.conn.Notify(s.lifetime, method, params) // if the client is gone, the read loop ends the server
}

// tell sends a request whose answer does not matter.
func (s *server) tell(method string, params any) {
	go func() {
		ctx, cancel := context.WithTimeout(s.lifetime, time.Minute)
		defer cancel()
		_, _ = s.conn.Call(ctx, method, params, nil)
	}()
}

func decode[P any](data []byte) (*P, error) {
	params := new(P)
	if len(data) == 0 {
		return params, nil
	}
	if err := protocol.Unmarshal(data, params); err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	return params, nil
}

// onRequest adapts a method that takes a request's parameters.
func onRequest[P any](begin func(*server, *P) reply) handler {
	return func(s *server, data []byte) (reply, error) {
		params, err := decode[P](data)
		if err != nil {
			return nil, err
		}
		return begin(s, params), nil
	}
}

// onNotification adapts a method that is done when it returns.
func onNotification[P any](handle func(*server, *P)) handler {
	return onRequest(func(s *server, params *P) reply {
		handle(s, params)
		return nil
	})
}

var handlers = map[string]handler{
	protocol.MethodInitialize:                         onRequest((*server).initialize),
	protocol.MethodInitialized:                        onNotification((*server).initialized),
	protocol.MethodCancelRequest:                      onNotification((*server).cancelRequest),
	protocol.MethodShutdown:                           onNotification((*server).shutdown),
	protocol.MethodTextDocumentDidOpen:                onNotification((*server).didOpen),
	protocol.MethodTextDocumentDidChange:              onNotification((*server).didChange),
	protocol.MethodTextDocumentDidSave:                onNotification((*server).didSave),
	protocol.MethodTextDocumentDidClose:               onNotification((*server).didClose),
	protocol.MethodWorkspaceDidChangeWatchedFiles:     onNotification((*server).didChangeWatchedFiles),
	protocol.MethodWorkspaceDidChangeWorkspaceFolders: onNotification((*server).didChangeWorkspaceFolders),
	protocol.MethodTextDocumentHover:                  onRequest((*server).hover),
	protocol.MethodTextDocumentDefinition:             onRequest((*server).definition),
	protocol.MethodTextDocumentReferences:             onRequest((*server).references),
	protocol.MethodTextDocumentDocumentHighlight:      onRequest((*server).highlights),
	protocol.MethodTextDocumentCompletion:             onRequest((*server).completion),
	protocol.MethodTextDocumentInlayHint:              onRequest((*server).inlayHints),
	protocol.MethodTextDocumentCodeLens:               onRequest((*server).codeLenses),
	protocol.MethodTextDocumentSemanticTokensFull:     onRequest((*server).semanticTokens),
	protocol.MethodTextDocumentDocumentSymbol:         onRequest((*server).documentSymbols),
	protocol.MethodWorkspaceSymbol:                    onRequest((*server).workspaceSymbols),
	protocol.MethodTextDocumentCodeAction:             onRequest((*server).codeActions),
	protocol.MethodCodeActionResolve:                  onRequest((*server).resolveCodeAction),
	protocol.MethodTextDocumentPrepareRename:          onRequest((*server).prepareRename),
	protocol.MethodTextDocumentRename:                 onRequest((*server).rename),
	protocol.MethodTextDocumentPrepareCallHierarchy:   onRequest((*server).prepareCallHierarchy),
	protocol.MethodCallHierarchyIncomingCalls:         onRequest((*server).incomingCalls),
	protocol.MethodCallHierarchyOutgoingCalls:         onRequest((*server).outgoingCalls),
	protocol.MethodWorkspaceWillRenameFiles:           onRequest((*server).willRenameFiles),
	protocol.MethodWorkspaceExecuteCommand:            onRequest((*server).executeCommand),
}
