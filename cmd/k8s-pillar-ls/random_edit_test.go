package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"go.lsp.dev/uri"

	lsp "k8s-pillar-ls/internal/lspclient"
)

// A session edits a model at random, and keeps a second copy on disk that has its unsaved text.
type session struct {
	dice
	t             *testing.T
	client        *lsp.Client
	root, mirror  string
	disk, unsaved files
	everSeen      []string
	// rewrite, if set, returns a new text for a file that is likely to be valid.
	rewrite func(name string) string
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
	if s.rewrite != nil && s.chance(85) {
		start, end, with = 0, len(s.text(name)), s.rewrite(name)
	}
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
	case choice < 72 && isOpen:
		s.closeIfOpen(name)
	case choice < 86:
		s.disk[name] = edited
		files{name: edited}.write(s.t, s.root)
	case choice < 94:
		s.move(name, s.everSeen[s.IntN(len(s.everSeen))])
	default:
		s.closeIfOpen(name)
		delete(s.disk, name)
		check(s.t, os.RemoveAll(path))
	}
}

func (s *session) move(from, to string) {
	text, exists := s.disk[from]
	if _, isTaken := s.disk[to]; !exists || isTaken {
		return
	}
	check(s.t, os.MkdirAll(filepath.Dir(filepath.Join(s.root, to)), 0o755))
	s.closeIfOpen(from)
	check(s.t, os.Rename(filepath.Join(s.root, from), filepath.Join(s.root, to)))
	delete(s.disk, from)
	s.disk[to] = text
}

func (s *session) closeIfOpen(name string) {
	if _, isOpen := s.unsaved[name]; isOpen {
		check(s.t, s.client.Close(filepath.Join(s.root, name)))
		delete(s.unsaved, name)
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

var reference = regexp.MustCompile(`\$[{<]`)

// answers returns each node's pillar, and the hover at every reference, with the root left out.
func (s *session) answers(client *lsp.Client, root string) map[string]string {
	found := map[string]string{}
	ask := func(label, method string, params any) {
		var answer any
		err := client.Call(method, params, &answer)
		found[label] = strings.ReplaceAll(fmt.Sprintf("%v %v", answer, err), root, "")
	}
	var list struct{ Nodes []struct{ Name string } }
	_ = client.Call("workspace/executeCommand", lsp.Object{"command": "k8s-pillar-ls.listNodes", "arguments": []any{uri.File(root)}}, &list) // there may be no model left
	for _, node := range list.Nodes {
		ask(node.Name, "workspace/executeCommand", lsp.Object{"command": "k8s-pillar-ls.renderNode", "arguments": []any{uri.File(root), node.Name}})
	}
	for _, name := range s.everSeen {
		for _, match := range reference.FindAllStringIndex(s.text(name), -1) {
			position := units(false).position(s.text(name), match[1])
			ask(fmt.Sprint(name, position), "textDocument/hover", lsp.At(filepath.Join(root, name), &position))
		}
	}
	return found
}

// requireFreshAnswers follows requireFreshFindings, which writes the mirror.
func (s *session) requireFreshAnswers() {
	fresh := startServer(s.t, s.mirror)
	want := s.answers(fresh, s.mirror)
	check(s.t, fresh.Stop())
	// A change on disk may be on its way without having changed a finding.
	got := s.answers(s.client, s.root)
	for deadline := time.Now().Add(patience / 4); !maps.Equal(got, want) && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		got = s.answers(s.client, s.root)
	}
	for label := range want {
		if got[label] != want[label] {
			s.t.Fatalf("%s: the server has:\n%s\na fresh one has:\n%s\nin:\n%s", label, got[label], want[label], readFiles(s.t, s.mirror))
		}
	}
	if len(got) != len(want) {
		s.t.Fatalf("the server has %d answers, and a fresh one %d", len(got), len(want))
	}
}

func startServer(t *testing.T, root string) *lsp.Client {
	server := exec.Command(program, "serve")
	server.Stderr = os.Stderr
	client := must(lsp.Start(server, nil))(t)
	check(t, client.Initialize(lsp.Object{}, root))
	return client
}

// run makes some bursts of edits, and compares the server with a fresh load after each.
func (s *session) run(bursts, mostSteps int, newNames ...string) {
	s.root, s.mirror, s.unsaved = s.disk.write(s.t, s.t.TempDir()), s.t.TempDir(), files{}
	s.everSeen = append(slices.Sorted(maps.Keys(s.disk)), newNames...)
	s.everSeen = slices.DeleteFunc(s.everSeen, func(name string) bool {
		// A fault in these leaves nothing to compare.
		return name == "reclass-config.yml" || name[0] == '.' || strings.HasSuffix(name, ".txt") || name == untouched
	})
	s.client = startServer(s.t, s.root)
	defer func() { check(s.t, s.client.Stop()) }()
	s.requireFreshFindings()
	for range bursts {
		for range 1 + s.IntN(mostSteps) {
			s.step()
		}
		s.requireFreshFindings()
		s.requireFreshAnswers()
	}
}

func TestAnyEditsOfTheExampleGiveWhatAFreshLoadDoes(t *testing.T) {
	t.Parallel()
	for seed := range 6 * *rounds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			s := &session{dice: newDice(seed), t: t, disk: readFiles(t, examplePath(t))}
			s.run(8, 4, "classes/cluster/prod/new/class.yml", "classes/cluster/prod.yml", "classes/cluster/third/infra/config.yml", "nodes/new.yml")
		})
	}
}

// These edits keep the classes of a file and change a line of its values, which is what a check need not redo in full.
func TestAnyEditsOfValuesGiveWhatAFreshLoadDoes(t *testing.T) {
	t.Parallel()
	for seed := range 12 * *rounds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			s := &session{dice: newDice(seed), t: t, disk: randomModel(seed)}
			maker := modelMaker{dice: s.dice, open: "${", close: "}", oddness: seed % 3}
			s.rewrite = func(name string) string {
				lines := strings.SplitAfter(cmp.Or(s.text(name), "parameters:\n"), "\n")
				at := s.IntN(len(lines))
				if strings.HasPrefix(lines[at], "  ") && s.chance(50) {
					lines[at] = ""
				}
				if s.chance(70) {
					return strings.Replace(strings.Join(lines, ""), "parameters:\n", "parameters:\n  "+maker.entries(0, 0)[0]+"\n", 1)
				}
				return strings.Join(lines, "")
			}
			s.run(12, 2, "classes/absent.yml", "nodes/n2.yml")
		})
	}
}

// untouched is a pillar that leaves something to check whatever becomes of the rest.
const untouched = "untouched.sls"

func TestAnyEditsOfOtherDialectsGiveWhatAFreshLoadDoes(t *testing.T) {
	t.Parallel()
	for name, newNames := range map[string][]string{
		"kapitan":      {"inventory/classes/addon/c.yml", "inventory/classes/vendor/mesh.yml", "inventory/targets/new.yml"},
		"reclass_rs":   {"inventory/classes/modes/slow.yml"},
		"pillar_tree":  {"pillar/users/cy.sls", "pillar/optional.sls", "pillar/web.sls"},
		"pillar_jinja": {"zone.jinja"},
	} {
		for seed := range 2 * *rounds {
			t.Run(name+strconv.Itoa(seed), func(t *testing.T) {
				s := &session{dice: newDice(seed), t: t, disk: files{untouched: "kubernetes: {}\n"}}
				for _, file := range must(txtar.ParseFile("testdata/dialects/" + name + ".txtar"))(t).Files {
					s.disk[file.Name] = string(file.Data)
				}
				s.run(6, 3, newNames...)
			})
		}
	}
}
