package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var (
	update = flag.Bool("update", false, "rewrite the expected output in the archives and in the rule reference")
	rounds = flag.Int("rounds", 1, "run the seeded tests this many times longer")
)

const program = "k8s-pillar-ls"

// TestMain puts the command on the PATH, so that every test runs it as users do.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){program: main}) }

// TestScripts runs the archives in testdata; docs/development.md describes them.
func TestScripts(t *testing.T) {
	for _, kind := range []string{"rules", "commands", "dialects", "migrate", "editor"} {
		t.Run(kind, func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir: filepath.Join("testdata", kind), UpdateScripts: *update, Cmds: scriptCommands(),
				Setup: func(env *testscript.Env) error {
					env.Vars = append(env.Vars, gitEnvironment...)
					env.Values[editorKey{}] = &editor{t: t}
					env.Setenv("EXAMPLE", examplePath(t))
					return nil
				},
			})
		})
	}
}

var gitEnvironment = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
	"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.org", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.org",
}

func examplePath(t testing.TB) string { return must(filepath.Abs("../../examples/site"))(t) }

// must is for the steps of a test that are not what it tests.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type outcome struct {
	stdout, stderr string
	status         int
}

func execute(t testing.TB, dir, name string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command := exec.Command(name, args...)
	command.Dir, command.Stdout, command.Stderr, command.Env = dir, &stdout, &stderr, append(os.Environ(), gitEnvironment...)
	if err := command.Run(); !errors.As(err, new(*exec.ExitError)) {
		check(t, err)
	}
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// decodeJSON keeps numbers as they are spelled, so that 1 and 1.0 differ.
func decodeJSON[T any](t testing.TB, text string) (value T) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%v in: %.500s", err, text)
	}
	return value
}

// runJSON runs a command that is expected to do its job.
func runJSON[T any](t testing.TB, dir string, args ...string) T {
	t.Helper()
	result := execute(t, dir, program, append(args, "--format", "json")...)
	if result.status > 1 {
		t.Fatalf("%v in %s: exit status %d: %s", args, dir, result.status, result.stderr)
	}
	return decodeJSON[T](t, result.stdout)
}

type (
	checkOutput struct{ Findings []foundFault }
	foundFault  struct {
		Rule, Severity, Message, File    string
		Line, Column, EndLine, EndColumn int
		Nodes                            []string
	}
	renderOutput struct{ Nodes map[string]renderedNode }
	renderedNode struct {
		Error                 string
		Classes, Applications []string
		Parameters            map[string]any
	}
)

// files is a model, by slash-separated path.
type files map[string]string

func (f files) write(t testing.TB, dir string) string {
	t.Helper()
	for name, text := range f {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

func (f files) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f)) {
		text.WriteString("-- " + name + " --\n" + f[name])
	}
	return text.String()
}

func readFiles(t testing.TB, dir string) files {
	t.Helper()
	found := files{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			found[name] = string(must(os.ReadFile(filepath.Join(dir, name)))(t))
		}
		return err
	}))
	return found
}
