package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/testscript"
	"go.lsp.dev/uri"

	lsp "k8s-pillar-ls/internal/lspclient"
)

const patience = 20 * time.Second

type editorKey struct{}

// An editor holds the buffers of one script, and prints the server's answers as text for the script to match.
type editor struct {
	t       testing.TB
	ts      *testscript.TestScript
	out     io.Writer
	negated bool

	client  *lsp.Client
	units   units
	buffers map[string]string
	// listed holds the code actions that were last asked for.
	listed []codeAction
}

var editorCommands = map[string]func(*editor, []string) error{
	"serve": (*editor).serve, "open": (*editor).open, "type": (*editor).edit, "close": (*editor).close, "save": (*editor).save,
	"diagnostics": (*editor).diagnostics, "sent": (*editor).sent, "notify": (*editor).notify, "request": (*editor).request,
	"hover": (*editor).hover, "definition": locations("definition"), "references": locations("references"), "highlights": locations("documentHighlight"),
	"complete": (*editor).complete, "accept": (*editor).accept, "hints": (*editor).hints, "lenses": (*editor).lenses, "tokens": (*editor).tokens,
	"actions": (*editor).actions, "apply": (*editor).apply, "choose": (*editor).choose, "rename": (*editor).rename,
	"drag": (*editor).drag, "calls": (*editor).calls,
}

const fullCapabilities = `{
	"general": {"positionEncodings": ["utf-16"]},
	"window": {"workDoneProgress": true, "showDocument": {"support": true}},
	"workspace": {"workspaceEdit": {"documentChanges": true, "resourceOperations": ["create", "rename", "delete"]}, "inlayHint": {"refreshSupport": true}, "codeLens": {"refreshSupport": true}},
	"textDocument": {
		"hover": {"contentFormat": ["markdown"]},
		"completion": {"completionItem": {"snippetSupport": true}},
		"publishDiagnostics": {"relatedInformation": true, "versionSupport": true, "tagSupport": {"valueSet": [1, 2]}},
		"codeAction": {"disabledSupport": true, "isPreferredSupport": true, "codeActionLiteralSupport": {}},
		"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}
	},
	"experimental": {"pillarStatus": true}
}`

// serve starts the server: serve [-utf8] [-bare] [-resolves] [-commands] [-choose=ANSWER] [FOLDER...]
func (e *editor) serve(args []string) (err error) {
	capabilities, answers := fullCapabilities, map[string]any{}
	var folders []string
	for _, arg := range args {
		switch node, chooses := strings.CutPrefix(arg, "-choose="); {
		case chooses:
			answers["window/showMessageRequest"] = lsp.Object{"title": node}
		case arg == "-utf8":
			e.units, capabilities = utf8Units, strings.Replace(capabilities, `["utf-16"]`, `["utf-8", "utf-16"]`, 1)
		case arg == "-resolves":
			capabilities = strings.Replace(capabilities, `"disabledSupport"`, `"dataSupport": true, "resolveSupport": {"properties": ["edit"]}, "disabledSupport"`, 1)
		case arg == "-commands":
			capabilities = `{"workspace": {"applyEdit": true}}`
			answers["workspace/applyEdit"] = lsp.Object{"applied": true}
		case arg == "-bare":
			capabilities = "{}"
		default:
			folders = append(folders, e.ts.MkAbs(arg))
		}
	}
	process := exec.Command(program, "serve")
	process.Stderr, e.buffers = os.Stderr, map[string]string{}
	if e.client, err = lsp.Start(process, answers); err != nil {
		return err
	}
	client := e.client
	e.ts.Defer(func() {
		if err := client.Stop(); err != nil {
			e.t.Errorf("%s: the server did not end well: %v", e.ts.Name(), err)
		}
	})
	return client.Initialize(json.RawMessage(capabilities), folders...)
}

func (e *editor) text(path string) string {
	if text, isOpen := e.buffers[path]; isOpen {
		return text
	}
	text, _ := os.ReadFile(path)
	return strings.TrimPrefix(string(text), "\uFEFF")
}

func (e *editor) open(args []string) error {
	path := e.ts.MkAbs(args[0])
	e.buffers[path] = e.text(path)
	return e.client.Open(path, e.buffers[path])
}

func (e *editor) close(args []string) error {
	delete(e.buffers, e.ts.MkAbs(args[0]))
	return e.client.Close(e.ts.MkAbs(args[0]))
}

// save writes every buffer to disk, and keeps each file's BOM as editors do.
func (e *editor) save([]string) error {
	for path, text := range e.buffers {
		if old, _ := os.ReadFile(path); strings.HasPrefix(string(old), "\uFEFF") {
			text = "\uFEFF" + text
		}
		e.ts.Check(os.WriteFile(path, []byte(text), 0o644))
	}
	return nil
}

// edit replaces text in a buffer: type FILE OLD NEW
func (e *editor) edit(args []string) error {
	path, old := e.ts.MkAbs(args[0]), unescape.Replace(args[1])
	start := e.find(path, old)
	return e.replace(path, lsp.Range{Start: e.units.position(e.text(path), start), End: e.units.position(e.text(path), start+len(old))}, unescape.Replace(args[2]))
}

func (e *editor) replace(path string, where lsp.Range, with string) error {
	if _, isOpen := e.buffers[path]; !isOpen {
		e.ts.Check(e.open([]string{path}))
	}
	text := e.buffers[path]
	e.buffers[path] = text[:e.units.offset(text, where.Start)] + with + text[e.units.offset(text, where.End):]
	return e.client.Change(path, &where, with)
}

// find returns the offset of some text, or of the ^ in it.
func (e *editor) find(path, needle string) int {
	before, after, hasCursor := strings.Cut(unescape.Replace(needle), "^")
	at := strings.Index(e.text(path), before+after)
	if at < 0 {
		e.ts.Fatalf("%s does not have %q", path, needle)
	} else if hasCursor {
		at += len(before)
	}
	return at
}

// at returns the parameters for the arguments FILE TEXT.
func (e *editor) at(args []string) lsp.Object {
	path := e.ts.MkAbs(args[0])
	return lsp.At(path, new(e.units.position(e.text(path), e.find(path, args[1]))))
}

func (e *editor) printf(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	for _, prefix := range []string{string(uri.File(e.ts.Getenv("WORK"))), e.ts.Getenv("WORK")} {
		text = strings.ReplaceAll(text, prefix+"/", "")
	}
	fmt.Fprintln(e.out, text)
}

func (e *editor) describe(path string, where lsp.Range) string {
	text := e.text(path)
	return fmt.Sprintf("%s:%d %q", filepath.ToSlash(path), where.Start.Line+1, text[e.units.offset(text, where.Start):e.units.offset(text, where.End)])
}

// diagnostics waits until a published one matches, or with ! until none does: diagnostics PATTERN
func (e *editor) diagnostics(args []string) error {
	pattern := regexp.MustCompile("(?m)" + args[0])
	var lines []string
	held := e.client.Await(patience, func(state lsp.State) bool {
		lines = nil
		for _, path := range slices.Sorted(maps.Keys(state.Diagnostics)) {
			for _, d := range state.Diagnostics[path] {
				line := fmt.Sprintf("%s %v severity=%d tags=%v: %s", e.describe(path, d.Range), d.Code, d.Severity, d.Tags, d.Message)
				for _, related := range d.RelatedInformation {
					line += " | " + e.describe(related.Location.URI.FsPath(), related.Location.Range)
				}
				lines = append(lines, strings.ReplaceAll(line, e.ts.Getenv("WORK")+"/", ""))
			}
		}
		return pattern.MatchString(strings.Join(lines, "\n")) != e.negated
	})
	e.printf("%s", strings.Join(lines, "\n"))
	if !held {
		e.ts.Fatalf("the diagnostics did not come to that")
	}
	return nil
}

// sent waits for a message from the server, and prints all of them and how often each file was published: sent PATTERN
func (e *editor) sent(args []string) error {
	var lines []string
	held := e.client.Await(patience, func(state lsp.State) bool {
		lines = nil
		for _, message := range state.Messages {
			lines = append(lines, message.Method+" "+string(message.Params))
		}
		for path, count := range state.Publications {
			lines = append(lines, fmt.Sprintf("published %d %s", count, path))
		}
		return slices.ContainsFunc(lines, regexp.MustCompile(args[0]).MatchString)
	})
	e.printf("%s", strings.Join(lines, "\n"))
	if !held {
		return errors.New("the server sent no such message")
	}
	return nil
}

// rawParams reads JSON in which "@PATH" stands for a file's URI.
func (e *editor) rawParams(text string) json.RawMessage {
	return json.RawMessage(regexp.MustCompile(`"@([^"]*)"`).ReplaceAllStringFunc(text, func(match string) string {
		return `"` + string(uri.File(e.ts.MkAbs(match[2:len(match)-1]))) + `"`
	}))
}

func (e *editor) notify(args []string) error { return e.client.Notify(args[0], e.rawParams(args[1])) }

func (e *editor) request(args []string) error {
	var result any
	err := e.client.Call(args[0], e.rawParams(args[1]), &result)
	encoder := json.NewEncoder(e.out)
	encoder.SetEscapeHTML(false)
	return errors.Join(err, encoder.Encode(result))
}

// units says how characters are counted.
type units bool

const utf8Units units = true

func (u units) position(text string, offset int) lsp.Position {
	line := text[strings.LastIndex(text[:offset], "\n")+1 : offset]
	at := lsp.Position{Line: strings.Count(text[:offset], "\n"), Character: len(line)}
	if u != utf8Units {
		at.Character = len(utf16.Encode([]rune(line)))
	}
	return at
}

func (u units) offset(text string, at lsp.Position) int {
	lines := strings.SplitAfter(text, "\n")
	if at.Line >= len(lines) {
		return len(text)
	}
	line, start := lines[at.Line], len(strings.Join(lines[:at.Line], ""))
	if u == utf8Units {
		return start + min(at.Character, len(line))
	}
	encoded := utf16.Encode([]rune(line))
	return start + len(string(utf16.Decode(encoded[:min(at.Character, len(encoded))])))
}
