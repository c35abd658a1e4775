// Package lspclient is a small editor that the tests and the benchmark drive a language server with.
package lspclient

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os/exec"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
)

// Object is a JSON object.
type Object = map[string]any

// A Position counts from 0, in the units that the client and server agreed on.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// A Range ends before its End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// A Location is a range of a file.
type Location struct {
	URI   uri.URI
	Range Range
}

// A Diagnostic is what the server publishes.
type Diagnostic struct {
	Range              Range
	Severity           int
	Code               any
	Message            string
	Tags               []int
	RelatedInformation []struct {
		Location Location
		Message  string
	}
}

// A Message is a notification or request from the server.
type Message struct {
	Method string
	Params json.RawMessage
}

// State is what the server has sent so far.
type State struct {
	// Diagnostics and Publications, which counts them, are by path.
	Diagnostics  map[string][]Diagnostic
	Publications map[string]int
	// Messages holds everything but diagnostics.
	Messages []Message
}

// A Client talks to one server process.
type Client struct {
	Process *exec.Cmd
	// Answers holds the results for the server's requests, by method. The default is null.
	Answers map[string]any

	conn  jsonrpc2.Conn
	stdin io.WriteCloser

	mutex    sync.Mutex
	state    State
	changed  chan struct{}
	versions map[string]int
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

type codec struct{}

func (codec) Marshal(value any) ([]byte, error)      { return json.Marshal(value) }
func (codec) Unmarshal(data []byte, value any) error { return json.Unmarshal(data, value) }

// Start runs a server.
func Start(process *exec.Cmd, answers map[string]any) (*Client, error) {
	stdin, inErr := process.StdinPipe()
	stdout, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr, process.Start()); err != nil {
		return nil, err
	}
	c := &Client{Process: process, Answers: answers, stdin: stdin, changed: make(chan struct{}), versions: map[string]int{}}
	c.state = State{Diagnostics: map[string][]Diagnostic{}, Publications: map[string]int{}}
	c.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(pipes{stdout, stdin}), jsonrpc2.WithCodec(codec{}))
	c.conn.Go(context.Background(), c.receive)
	return c, nil
}

func (c *Client) receive(_ context.Context, request *jsonrpc2.Request) (any, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	message := Message{string([]byte(request.Method())), slices.Clone(json.RawMessage(request.Params()))}
	if message.Method == "textDocument/publishDiagnostics" {
		var params struct {
			URI         uri.URI
			Diagnostics []Diagnostic
		}
		if err := json.Unmarshal(message.Params, &params); err != nil {
			return nil, err
		}
		c.state.Diagnostics[params.URI.FsPath()] = params.Diagnostics
		c.state.Publications[params.URI.FsPath()]++
	} else {
		c.state.Messages = append(c.state.Messages, message)
	}
	close(c.changed)
	c.changed = make(chan struct{})
	return c.Answers[message.Method], nil
}

// Await waits until what the server has sent meets a condition, and reports whether that happened in time.
func (c *Client) Await(patience time.Duration, holds func(State) bool) bool {
	deadline := time.After(patience)
	for {
		c.mutex.Lock()
		changed, done := c.changed, holds(c.state)
		c.mutex.Unlock()
		if done {
			return true
		}
		select {
		case <-changed:
		case <-deadline:
			return false
		}
	}
}

// State returns a copy of what the server has sent so far.
func (c *Client) State() State {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return State{maps.Clone(c.state.Diagnostics), maps.Clone(c.state.Publications), slices.Clone(c.state.Messages)}
}

// Call sends a request and decodes its result.
func (c *Client) Call(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	_, err := c.conn.Call(ctx, method, params, result)
	return err
}

// Notify sends a notification.
func (c *Client) Notify(method string, params any) error {
	return c.conn.Notify(context.Background(), method, params)
}

// Initialize starts the session with the given folders.
func (c *Client) Initialize(capabilities any, folders ...string) error {
	params := Object{"processId": nil, "rootUri": nil, "capabilities": capabilities}
	var named []Object
	for _, folder := range folders {
		named = append(named, Object{"uri": uri.File(folder), "name": folder})
		params["rootUri"], params["workspaceFolders"] = named[0]["uri"], named
	}
	return errors.Join(c.Call("initialize", params, new(any)), c.Notify("initialized", Object{}))
}

// Open opens a file with the given text.
func (c *Client) Open(path, text string) error {
	c.versions[path] = 1
	return c.Notify("textDocument/didOpen", Object{"textDocument": Object{"uri": uri.File(path), "languageId": "yaml", "version": 1, "text": text}})
}

// Change replaces a range of an open file, or all of it for nil.
func (c *Client) Change(path string, where *Range, text string) error {
	c.versions[path]++
	change := Object{"text": text}
	if where != nil {
		change["range"] = where
	}
	return c.Notify("textDocument/didChange", Object{"textDocument": Object{"uri": uri.File(path), "version": c.versions[path]}, "contentChanges": []Object{change}})
}

// Close closes a file without saving it.
func (c *Client) Close(path string) error { return c.Notify("textDocument/didClose", At(path, nil)) }

// At returns the parameters of a request about a file, and about a position in it unless that is nil.
func At(path string, position *Position) Object {
	params := Object{"textDocument": Object{"uri": uri.File(path)}}
	if position != nil {
		params["position"] = position
	}
	return params
}

// Stop ends the session in good order, and returns an error unless the server exits with 0.
func (c *Client) Stop() error {
	err := errors.Join(c.Call("shutdown", nil, new(any)), c.Notify("exit", nil))
	<-c.conn.Done()
	return errors.Join(err, c.Process.Wait())
}
