package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	lsp "k8s-pillar-ls/internal/lspclient"
)

const (
	clusterClass = "classes/cluster/k8s-ha-calico/kubernetes/compute.yml"
	// Every node includes this one.
	commonClass = "classes/service/salt/minion/master.yml"
	// Every Kubernetes node includes this one.
	poolClass = "classes/system/kubernetes/pool/cluster.yml"
)

const capabilities = `{
	"workspace": {"configuration": true, "workspaceEdit": {"documentChanges": true, "resourceOperations": ["rename"]}},
	"textDocument": {
		"hover": {"contentFormat": ["markdown"]},
		"codeAction": {"dataSupport": true, "resolveSupport": {"properties": ["edit"]}, "codeActionLiteralSupport": {}}
	}
}`

// A session is one server with those classes open.
type session struct {
	*lsp.Client
	root  string
	texts map[string]string
	edits int
}

// peerSettings give the peer a schema for the files of each pattern. It must not ask a schema store for anything.
func peerSettings(schemas lsp.Object) map[string]any {
	off := lsp.Object{"enable": false}
	return map[string]any{"workspace/configuration": []any{
		lsp.Object{"validate": true, "hover": true, "completion": true, "schemas": schemas, "schemaStore": off, "kubernetesCRDStore": off},
		lsp.Object{}, lsp.Object{}, lsp.Object{}, lsp.Object{},
	}}
}

// startSession returns the time from the start of the process to the first diagnostics of an open file.
func startSession(root string, schemas lsp.Object, command ...string) (*session, time.Duration) {
	start := time.Now()
	s := &session{Client: must(lsp.Start(exec.Command(command[0], command[1:]...), peerSettings(schemas))), root: root, texts: map[string]string{}}
	check(s.Initialize(json.RawMessage(capabilities), root))
	s.open(clusterClass)
	first := time.Since(start)
	s.open(commonClass)
	s.open(poolClass)
	return s, first
}

func (s *session) open(name string) {
	path := filepath.Join(s.root, name)
	s.texts[name] = string(must(os.ReadFile(path)))
	check(s.Open(path, s.texts[name]))
	s.await(func(state lsp.State) bool { return state.Publications[path] > 0 })
}

func (s *session) await(holds func(lsp.State) bool) {
	if !s.Await(time.Minute, holds) {
		log.Panic("no diagnostics came")
	}
}

// edit adds a key twice, under a new name and on another line each time. Every node of the class gets another value by it,
// and both servers report the repeat. The returned function waits for that.
func (s *session) edit(name string) (wait func()) {
	s.edits++
	path, text := filepath.Join(s.root, name), s.texts[name]
	added := fmt.Sprintf("\n  k%d: 1\n  k%[1]d: 2\n", s.edits)
	before := s.State().Publications[path]
	check(s.Change(path, nil, text+strings.Repeat("\n", s.edits%2)+added))
	return func() { s.await(func(state lsp.State) bool { return state.Publications[path] > before }) }
}

func sample(count int, prepare func() (cleanUp func()), work func()) time.Duration {
	times := make([]time.Duration, count)
	for i := range times {
		cleanUp := prepare()
		start := time.Now()
		work()
		times[i] = time.Since(start)
		cleanUp()
	}
	return percentile(times, 95)
}

func atRest() func() { return func() {} }

// rest lets a server finish what an earlier row has left it to do.
func rest() { time.Sleep(time.Second) }

func (s *session) timeEdits(name string) time.Duration {
	return sample(40, atRest, func() { s.edit(name)() })
}

// timeEditsOfValues gives a key another value each time, beside the edit that is reported.
func (s *session) timeEditsOfValues(name, old string) time.Duration {
	text := s.texts[name]
	if !strings.Contains(text, old) {
		log.Panicf("%s lacks %s", name, old)
	}
	defer func() { s.texts[name] = text }()
	return sample(40, atRest, func() {
		s.texts[name] = strings.Replace(text, old, fmt.Sprint(old, s.edits), 1)
		s.edit(name)()
	})
}

// timeNewFiles opens classes that are not on disk yet, each with a repeated key.
func (s *session) timeNewFiles() time.Duration {
	var path string
	return sample(40, func() func() {
		s.edits++
		path = filepath.Join(s.root, filepath.Dir(clusterClass), fmt.Sprintf("new%d.yml", s.edits))
		return func() {
			check(s.Close(path))
			s.await(func(state lsp.State) bool { return len(state.Diagnostics[path]) == 0 })
		}
	}, func() {
		check(s.Open(path, "parameters:\n  k: 1\n  k: 2\n"))
		s.await(func(state lsp.State) bool { return len(state.Diagnostics[path]) > 0 })
	})
}

// actionsOnEngine lists the two migrations.
func (s *session) actionsOnEngine() []json.RawMessage {
	params := s.actionParams("network:\n        e", poolClass)
	var actions []json.RawMessage
	check(s.Call("textDocument/codeAction", params, &actions))
	if len(actions) < 2 {
		log.Panicf("the actions on engine are %s", actions)
	}
	return actions
}

// request returns a call at the first parameter reference of a class, just after its colon.
func (s *session) request(method, name string) func() {
	params := s.paramsAfter("${_param:", name)
	return func() { check(s.Call(method, params, new(json.RawMessage))) }
}

func (s *session) paramsAfter(opener, name string) lsp.Object {
	before := s.texts[name][:strings.Index(s.texts[name], opener)+len(opener)]
	position := lsp.Position{Line: strings.Count(before, "\n"), Character: len(before) - strings.LastIndex(before, "\n") - 1}
	params := lsp.At(filepath.Join(s.root, name), &position)
	params["range"], params["context"] = lsp.Range{End: lsp.Position{Line: 60}}, lsp.Object{"diagnostics": []any{}, "includeDeclaration": true, "triggerKind": 1}
	params["newName"], params["query"] = "renamed", "address"
	return params
}

// duringCheck prepares a request that comes up to 9 ms after an edit.
func (s *session) duringCheck(name string) func() func() {
	return func() func() {
		defer time.Sleep(time.Duration(s.edits%10) * time.Millisecond)
		return s.edit(name)
	}
}

// timeNetworkKey asks about the engine key, and requires an answer.
func (s *session) timeNetworkKey(method string) time.Duration {
	return sample(200, atRest, s.expect(method, s.paramsAfter("network:\n        e", poolClass), "CNI"))
}

func timeEditor(m *models) {
	lab := filepath.Join(*shared, "models/lab")
	table("At p95", "yaml-language-server", "The lab", "2,490 node files")
	var sessions []*session
	first := []string{"first diagnostics (median)"}
	for _, server := range [][]string{{lab, *peer, "--stdio"}, {lab, *program}, {m.grown(10), *program}} {
		var times []time.Duration
		for i := range 5 {
			s, took := startSession(server[0], lsp.Object{}, server[1:]...)
			times = append(times, took)
			if i == 4 {
				sessions = append(sessions, s)
			} else {
				check(s.Stop())
			}
		}
		first = append(first, spell(percentile(times, 50)))
	}
	row(first...)
	each := func(label string, withPeer bool, measure func(*session) time.Duration) {
		cells := []string{label}
		for i, s := range sessions {
			cells = append(cells, "")
			if withPeer || i > 0 {
				rest()
				cells[i+1] = spell(measure(s))
			}
		}
		row(cells...)
	}
	each("edit to diagnostics, cluster class", true, func(s *session) time.Duration { return s.timeEdits(clusterClass) })
	each("edit to diagnostics, common class", true, func(s *session) time.Duration { return s.timeEdits(commonClass) })
	each("the same, with a changed value", false, func(s *session) time.Duration { return s.timeEditsOfValues(commonClass, "max_event_size: 1") })
	each("a new file to its diagnostics", true, (*session).timeNewFiles)
	each("list of code actions on `engine`", false, func(s *session) time.Duration { return sample(40, atRest, func() { s.actionsOnEngine() }) })
	// Without a schema the peer has nothing to say, so for these two it gets ours.
	informed, _ := startSession(lab, m.peerSchemas(), *peer, "--stdio")
	for _, method := range []string{"hover", "completion"} {
		cells := []string{method + " at a network key"}
		for _, s := range []*session{informed, sessions[1], sessions[2]} {
			cells = append(cells, spell(s.timeNetworkKey("textDocument/"+method)))
		}
		row(cells...)
	}
	check(informed.Stop())
	for _, method := range []string{"hover", "completion", "definition"} {
		for _, class := range [][2]string{{"cluster class", clusterClass}, {"common class", commonClass}} {
			each(method+", "+class[0], method != "definition", func(s *session) time.Duration {
				return sample(200, atRest, s.request("textDocument/"+method, class[1]))
			})
		}
		each(method+", common class, while it is checked again", false, func(s *session) time.Duration {
			return sample(100, s.duringCheck(commonClass), s.request("textDocument/"+method, commonClass))
		})
	}
	for _, method := range []string{"references", "inlayHint", "codeLens", "semanticTokens/full", "documentSymbol"} {
		each(method+", common class", false, func(s *session) time.Duration {
			return sample(40, atRest, s.request("textDocument/"+method, commonClass))
		})
	}
	each("workspace symbols", false, func(s *session) time.Duration { return sample(40, atRest, s.request("workspace/symbol", commonClass)) })
	each("resolving the migration of every cluster", false, func(s *session) time.Duration {
		action := s.actionsOnEngine()[0]
		return sample(5, atRest, func() { check(s.Call("codeAction/resolve", action, new(json.RawMessage))) })
	})
	each("rename", false, func(s *session) time.Duration {
		return sample(5, atRest, s.request("textDocument/rename", clusterClass))
	})
	for _, r := range refactorings {
		each(r.label, false, func(s *session) time.Duration { return sample(r.count, atRest, r.prepare(s)) })
	}
	watchMemory(sessions[1])
	for _, s := range sessions {
		check(s.Stop())
	}
}

var residentSize = regexp.MustCompile(`VmRSS:\s*(\d+)\d{3} kB`)

// watchMemory reads Linux's /proc.
func watchMemory(s *session) {
	proc := func(name string) string {
		return string(must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", s.Process.Process.Pid, name))))
	}
	var sizes []string
	for range 5 {
		for range 2000 {
			s.edit(clusterClass)()
		}
		sizes = append(sizes, residentSize.FindStringSubmatch(proc("status"))[1])
	}
	ticks := func() []string { return strings.Fields(proc("stat"))[13:15] }
	time.Sleep(2 * time.Second)
	before := ticks()
	time.Sleep(10 * time.Second)
	fmt.Printf("\nResident MB after each 2,000 edits of the lab: %s. CPU ticks (user, system) before and after 10 idle seconds: %v, %v.\n", strings.Join(sizes, ", "), before, ticks())
}
