package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/uri"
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
