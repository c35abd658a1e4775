package main

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"go.lsp.dev/uri"

	lsp "k8s-pillar-ls/internal/lspclient"
)

// refactorings are the rows on reshaping a model and on finding one's way in it. prepare returns the work to time.
var refactorings = []struct {
	label   string
	count   int
	prepare func(*session) func()
}{
	{"list of overrides", 40, func(s *session) func() {
		return s.expect("textDocument/codeAction", s.actionParams("    po", poolClass), "Override")
	}},
	{"resolving an override, cluster class", 5, func(s *session) func() { return s.resolve("Override", "    po", clusterClass) }},
	{"resolving an extraction, common class", 5, func(s *session) func() { return s.resolve("Extract", "max_event_size: 1", commonClass) }},
	{"moving a class by its name", 5, func(s *session) func() {
		params := s.paramsAfter("- system.kubernetes.pool.cl", clusterClass)
		params["newName"] = "system.kubernetes.worker"
		return s.expect("textDocument/rename", params, `"rename"`)
	}},
	{"moving a folder in the explorer", 5, func(s *session) func() {
		folder := filepath.Join(s.root, "classes/system/linux")
		files := []lsp.Object{{"oldUri": uri.File(folder), "newUri": uri.File(folder + "_base")}}
		return s.expect("workspace/willRenameFiles", lsp.Object{"files": files}, "linux_base")
	}},
	{"call hierarchy, incoming", 40, func(s *session) func() { return s.calls("incoming", poolClass) }},
	{"call hierarchy, outgoing", 40, func(s *session) func() { return s.calls("outgoing", clusterClass) }},
	{"side view, the nodes", 40, func(s *session) func() { return s.command("listNodes", `"cluster"`) }},
	{"side view, a node's classes", 40, func(s *session) func() {
		var list struct{ Nodes []struct{ Name string } }
		check(s.Call("workspace/executeCommand", s.commandParams("listNodes"), &list))
		return s.command("listClasses", `"includedBy"`, list.Nodes[0].Name)
	}},
	{"`serve --locate`, before a plugin attaches", 10, func(s *session) func() {
		return func() { check(exec.Command(*program, "serve", "--locate", filepath.Join(s.root, clusterClass)).Run()) }
	}},
}

// expect returns a call whose answer must hold some text.
func (s *session) expect(method string, params any, wanted string) func() {
	return func() {
		var answer json.RawMessage
		check(s.Call(method, params, &answer))
		if !strings.Contains(string(answer), wanted) {
			log.Panicf("%s is answered with %.200s", method, answer)
		}
	}
}

func (s *session) actionParams(opener, name string) lsp.Object {
	params := s.paramsAfter(opener, name)
	params["range"] = lsp.Object{"start": params["position"], "end": params["position"]}
	return params
}

// resolve works out the first action whose title has some text.
func (s *session) resolve(title, opener, name string) func() {
	var actions []json.RawMessage
	check(s.Call("textDocument/codeAction", s.actionParams(opener, name), &actions))
	for _, action := range actions {
		if strings.Contains(string(action), title) {
			return s.expect("codeAction/resolve", action, `"edit"`)
		}
	}
	log.Panicf("the actions are %s", actions)
	return nil
}

func (s *session) calls(direction, name string) func() {
	params := lsp.Object{"item": lsp.Object{"uri": uri.File(filepath.Join(s.root, name))}}
	return s.expect("callHierarchy/"+direction+"Calls", params, `"fromRanges"`)
}

func (s *session) commandParams(name string, arguments ...string) lsp.Object {
	return lsp.Object{"command": "k8s-pillar-ls." + name, "arguments": append([]string{string(uri.File(s.root))}, arguments...)}
}

func (s *session) command(name, wanted string, arguments ...string) func() {
	return s.expect("workspace/executeCommand", s.commandParams(name, arguments...), wanted)
}

// inTemplate returns a call at a pillar value in a state of the Kubernetes formula.
func (s *session) inTemplate(method string) func() {
	paths := must(filepath.Glob(filepath.Join(must(filepath.Abs(*formulas)), "*/kubernetes/master/controller.sls")))
	if len(paths) == 0 {
		log.Panicf("%s lacks the Kubernetes formula", *formulas)
	}
	name := must(filepath.Rel(s.root, paths[0]))
	s.texts[name] = string(must(os.ReadFile(paths[0])))
	return s.expect(method, s.paramsAfter("master.apiserver.secure_p", name), ".yml")
}
