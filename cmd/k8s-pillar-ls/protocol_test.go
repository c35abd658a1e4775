package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/uri"

	lsp "k8s-pillar-ls/internal/lspclient"
)

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func call(id int, method, params string) string {
	return frame(fmt.Sprintf(`{"jsonrpc": "2.0", "id": %d, "method": %q, "params": %s}`, id, method, params))
}

func notification(method, params string) string {
	return frame(fmt.Sprintf(`{"jsonrpc": "2.0", "method": %q, "params": %s}`, method, params))
}

// TestRawStreams pipes whole sessions into the server, without waiting for any reply.
func TestRawStreams(t *testing.T) {
	t.Parallel()
	const master = "parameters: {reclass: {storage: {node: {n: {name: n<<count>>, domain: d, repeat: {count: 10000}}}}}}\n"
	large := files{"nodes/master.yml": master}.write(t, t.TempDir())
	start := func(root string) string {
		return call(1, "initialize", fmt.Sprintf(`{"rootUri": %q, "capabilities": {"textDocument": 7}}`, uri.File(root))) +
			frame(`{"jsonrpc": "2.0", "method": "initialized"}`)
	}
	example, end := start(examplePath(t)), call(9, "shutdown", "null")+notification("exit", "null")
	symbols := call(2, "workspace/symbol", `{"query": "pod_mtu"}`)
	const answered = `"name":"pod_mtu"`

	for name, test := range map[string]struct {
		input  string
		want   []string
		status int
	}{
		"an orderly end":        {example + symbols + end, []string{answered, `"id":9,"result":null`}, 0},
		"exit without shutdown": {example + notification("exit", "null"), nil, 1},
		"the client goes":       {example + symbols, []string{answered}, 1},
		"before initialize":     {symbols + example + end, []string{"-32002"}, 0},
		"after shutdown":        {example + call(3, "shutdown", "null") + symbols + notification("exit", "null"), []string{"-32600"}, 0},
		"no JSON":               {example + frame("{oops") + frame("") + frame(`{"method": "x"}`) + symbols + end, []string{"-32700", answered}, 0},
		"bad parameters":        {example + call(4, "textDocument/hover", "[1]") + symbols + end, []string{"-32602", answered}, 0},
		"too large":             {example + frame(strings.Repeat(" ", 65<<20)) + symbols + end, []string{"limit-exceeded", answered}, 0},
		"an endless header":     {example + strings.Repeat("x", 1<<20), nil, 1},
		"cancelled":             {start(large) + symbols + notification("$/cancelRequest", `{"id": 2}`) + end, []string{"-32800"}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			server := exec.Command(program)
			server.Stdin, server.Stderr = strings.NewReader(test.input), os.Stderr
			output, err := server.Output()
			if !errors.As(err, new(*exec.ExitError)) {
				check(t, err)
			}
			if status := server.ProcessState.ExitCode(); status != test.status {
				t.Errorf("exit status %d, want %d", status, test.status)
			}
			for _, want := range test.want {
				if !bytes.Contains(output, []byte(want)) {
					t.Errorf("no %s in: %.2000s", want, output)
				}
			}
		})
	}
}

// A session edits a model at random, and keeps a second copy on disk that has its unsaved text.
type session struct {
	dice
	t             *testing.T
	client        *lsp.Client
	root, mirror  string
	disk, unsaved files
	everSeen      []string
}

var editPieces = []string{
	"", "", "\n", "  ", "x", "${", "}", "${_param:pod_mtu}", "${_param:gone}", ": ", "- ", "[", "~", "#", "é😀", "engine: flannel\n", "cnis: [calico]\n",
	"- cluster.prod\n", "- cluster.edge.kubernetes.control\n", "10.10.0.11", "22:22", "edge", "prod",
}

func (s *session) text(name string) string {
	if text, isOpen := s.unsaved[name]; isOpen {
		return text
	}
	return s.disk[name]
}

// mutation returns a random edit of a text, between whole characters.
func (s *session) mutation(text string) (start, end int, with string) {
	lines := strings.SplitAfter(text, "\n")
	line := s.IntN(len(lines))
	start = len(strings.Join(lines[:line], ""))
	if s.chance(40) {
		return start, start + len(lines[line]), s.pick("", lines[line]+lines[line], lines[s.IntN(len(lines))])
	}
	characters := []rune(lines[line])
	from := s.IntN(len(characters) + 1)
	to := min(from+s.IntN(4), len(characters))
	return start + len(string(characters[:from])), start + len(string(characters[:to])), s.pick(editPieces...)
}

func (s *session) step() {
	name := s.everSeen[s.IntN(len(s.everSeen))]
	path := filepath.Join(s.root, name)
	_, isOpen := s.unsaved[name]
	start, end, with := s.mutation(s.text(name))
	edited := s.text(name)[:start] + with + s.text(name)[end:]
	switch choice := s.IntN(100); {
	case choice < 60:
		if !isOpen {
			check(s.t, s.client.Open(path, s.text(name)))
		}
		where := lsp.Range{Start: units(false).position(s.text(name), start), End: units(false).position(s.text(name), end)}
		check(s.t, s.client.Change(path, &where, with))
		s.unsaved[name] = edited
		s.askAnything(path, where.Start)
	case choice < 80 && isOpen:
		check(s.t, s.client.Close(path))
		delete(s.unsaved, name)
	case choice < 93:
		s.disk[name] = edited
		files{name: edited}.write(s.t, s.root)
	default:
		delete(s.disk, name)
		check(s.t, os.RemoveAll(path))
	}
}

// askAnything requires only that no request fails on whatever the text has become.
func (s *session) askAnything(path string, position lsp.Position) {
	params := lsp.At(path, &position)
	params["range"], params["context"] = lsp.Range{Start: position, End: position}, lsp.Object{"diagnostics": []any{}, "includeDeclaration": true}
	for _, method := range []string{"hover", "completion", "definition", "references", "inlayHint", "codeAction", "documentSymbol", "semanticTokens/full", "codeLens"} {
		if err := s.client.Call("textDocument/"+method, params, new(any)); err != nil {
			s.t.Fatalf("%s at %v: %v in:\n%s", method, position, err, s.unsaved)
		}
	}
}

func (s *session) requireFreshFindings() {
	check(s.t, os.RemoveAll(s.mirror))
	s.unsaved.write(s.t, s.disk.write(s.t, s.mirror))
	var want, got []string
	for _, f := range runJSON[checkOutput](s.t, s.mirror, "check", "--hints").Findings {
		// The server sends hints only for open files.
		if _, isOpen := s.unsaved[f.File]; isOpen || f.Severity != "hint" {
			want = append(want, fmt.Sprintf("%s:%d %s %s", f.File, f.Line, f.Rule, f.Message))
		}
	}
	slices.Sort(want)
	if !s.client.Await(patience, func(state lsp.State) bool {
		got = nil
		for path, diagnostics := range state.Diagnostics {
			for _, d := range diagnostics {
				got = append(got, fmt.Sprintf("%s:%d %s %s", filepath.ToSlash(path[len(s.root)+1:]), d.Range.Start.Line+1, d.Code, d.Message))
			}
		}
		slices.Sort(got)
		return slices.Equal(got, want)
	}) {
		s.t.Fatalf("the server has:\n%s\ncheck has:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestAnyEditsGiveTheFindingsOfAFreshLoad(t *testing.T) {
	t.Parallel()
	for seed := range 6 * *rounds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			s := &session{dice: newDice(seed), t: t, disk: readFiles(t, examplePath(t)), unsaved: files{}, mirror: t.TempDir()}
			s.root = s.disk.write(t, t.TempDir())
			s.everSeen = append(slices.Sorted(maps.Keys(s.disk)), "classes/cluster/prod/new/class.yml", "classes/cluster/prod.yml")
			server := exec.Command(program, "serve")
			server.Stderr = os.Stderr
			s.client = must(lsp.Start(server, nil))(t)
			defer func() { check(t, s.client.Stop()) }()
			check(t, s.client.Initialize(lsp.Object{}, s.root))
			for range 6 {
				s.requireFreshFindings()
				for range 1 + s.IntN(6) {
					s.step()
				}
			}
			s.requireFreshFindings()
		})
	}
}

func TestTheServerEndsWithItsClient(t *testing.T) {
	t.Parallel()
	// A second server is a process that waits until it is told to end.
	client := exec.Command(program, "serve")
	clientInput := must(client.StdinPipe())(t)
	check(t, client.Start())

	server := exec.Command(program, "serve")
	input, output := must(server.StdinPipe())(t), must(server.StdoutPipe())(t)
	check(t, server.Start())
	must(io.WriteString(input, call(1, "initialize", fmt.Sprintf(`{"processId": %d}`, client.Process.Pid))))(t)
	must(output.Read(make([]byte, 1)))(t)

	check(t, clientInput.Close())
	_ = client.Wait() // it ends without a shutdown
	rescue := time.AfterFunc(patience, func() { _ = server.Process.Kill() })
	_ = server.Wait() // and so does this one
	if !rescue.Stop() {
		t.Error("the server outlived its client")
	}
}
