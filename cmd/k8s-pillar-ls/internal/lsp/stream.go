package lsp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// maxMessageSize bounds one message from the client, well above the largest file that is analysed.
const maxMessageSize = 64 << 20

// A stream reads messages with a size limit and skips the ones that make no sense.
// The library's own would allocate any announced length, and hang up on bad JSON.
type stream struct {
	jsonrpc2.Stream
	in *bufio.Reader
	// unanswered counts the requests that have been read, and whose reply is not written yet.
	unanswered atomic.Int32
}

type writeOnly struct{ io.Writer }

func (writeOnly) Read([]byte) (int, error) { return 0, io.EOF }
func (writeOnly) Close() error             { return nil }

func newStream(in io.Reader, out io.Writer) *stream {
	return &stream{Stream: jsonrpc2.NewHeaderStream(writeOnly{out}), in: bufio.NewReaderSize(in, 64<<10)}
}

// Read implements jsonrpc2.Stream.
func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		body, err := s.readBody(ctx)
		if err != nil {
			s.awaitReplies(0)
			return nil, 0, err
		}
		message, err := jsonrpc2.DecodeMessage(body)
		if err == nil {
			if _, isCall := message.(*jsonrpc2.Call); isCall {
				s.unanswered.Add(1)
			}
			return message, int64(len(body)), nil
		}
		s.refuse(ctx, jsonrpc2.NewError(jsonrpc2.ParseError, "the message is not JSON-RPC 2.0"))
	}
}

// ownMessage marks the context of the server's requests and notifications. The library hides the type of what it writes.
type ownMessage struct{}

// Write implements jsonrpc2.Stream.
func (s *stream) Write(ctx context.Context, message jsonrpc2.Message) (int64, error) {
	if ctx.Value(ownMessage{}) == nil {
		defer s.unanswered.Add(-1)
	}
	return s.Stream.Write(ctx, message)
}

// awaitReplies gives all but so many requests a moment to finish, so that a client that does not wait still gets them.
func (s *stream) awaitReplies(allBut int32) {
	for end := time.Now().Add(2 * time.Second); s.unanswered.Load() > allBut && time.Now().Before(end); {
		time.Sleep(time.Millisecond)
	}
}

func (s *stream) readBody(ctx context.Context) ([]byte, error) {
	length := -1
	for {
		// A header line longer than the buffer is an error.
		line, err := s.in.ReadSlice('\n')
		if err != nil {
			return nil, err
		}
		name, value, _ := strings.Cut(strings.TrimSpace(string(line)), ":")
		switch {
		case strings.EqualFold(name, "Content-Length"):
			if length, err = strconv.Atoi(strings.TrimSpace(value)); err != nil || length < 0 {
				return nil, errors.New("bad Content-Length")
			}
		case name != "" || length < 0:
		case length <= maxMessageSize:
			body := make([]byte, length)
			_, err := io.ReadFull(s.in, body)
			return body, err
		default:
			s.refuse(ctx, jsonrpc2.NewError(jsonrpc2.InvalidRequest, fmt.Sprintf("limit-exceeded: a message may have at most %d MiB", maxMessageSize>>20)))
			if _, err := s.in.Discard(length); err != nil {
				return nil, err
			}
			length = -1
		}
	}
}

// refuse answers a message whose id is not known.
func (s *stream) refuse(ctx context.Context, reason error) {
	_, _ = s.Stream.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, reason)) // a closed pipe shows at the next read
}

// codec is the protocol package's, which it does not export.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error)      { return protocol.Marshal(value) }
func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }
