package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

type scriptCommand = func(ts *testscript.TestScript, negated bool, args []string)

func scriptCommands() map[string]scriptCommand {
	commands := map[string]scriptCommand{"findings": findingsCommand, "status": statusCommand, "copy": copyCommand, "replace": replaceCommand, "repeat": repeatCommand}
	for name, run := range editorCommands {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			e := ts.Value(editorKey{}).(*editor)
			e.ts, e.out, e.negated = ts, ts.Stdout(), negated
			switch err := run(e, args); {
			case err != nil && !negated:
				ts.Fatalf("%v", err)
			case err != nil:
				fmt.Fprintln(ts.Stderr(), err)
			case negated && name != "diagnostics":
				ts.Fatalf("unexpected success")
			}
		}
	}
	return commands
}

// statusCommand runs the program and requires an exit status: status N ARG...
func statusCommand(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if exit, failed := ts.Exec(program, args[1:]...).(*exec.ExitError); failed { //nolint:errorlint // Exec does not wrap it
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// copyCommand copies a folder's contents into another: copy FROM TO
func copyCommand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

var unescape = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\e`, "\x1b", `\0`, "\x00", `\xe9`, "\xe9", `\uFEFF`, "\uFEFF")

// replaceCommand edits a file on disk: replace FILE OLD NEW
func replaceCommand(ts *testscript.TestScript, _ bool, args []string) {
	text, old := ts.ReadFile(args[0]), unescape.Replace(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not have %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, unescape.Replace(args[2]))), 0o644))
}

// repeatCommand appends text to a file several times, with @ as the count so far and @@ as the next: repeat FILE N TEXT
func repeatCommand(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	text, _ := os.ReadFile(ts.MkAbs(args[0]))
	piece := unescape.Replace(args[2])
	for i := range count {
		text = append(text, strings.ReplaceAll(strings.ReplaceAll(piece, "@@", strconv.Itoa(i+1)), "@", strconv.Itoa(i))...)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), text, 0o644))
}

var (
	wantComment = regexp.MustCompile(`# want(?:\+(\d))?: (.*)`)
	wantedFault = regexp.MustCompile(`([a-z-]+)(?: "([^"]*)")?`)
)

// findingsCommand runs check, and requires exactly the findings that the "# want: RULE "TEXT"" comments name.
// TEXT is looked for in "SEVERITY: MESSAGE [NODES]".
func findingsCommand(ts *testscript.TestScript, _ bool, args []string) {
	_ = ts.Exec(program, append([]string{"check", "--format", "json"}, args...)...) // findings make it fail
	var output checkOutput
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &output))
	describe := func(f foundFault) string { return fmt.Sprintf("%s: %s %v", f.Severity, f.Message, f.Nodes) }

	var faults []string
	ts.Check(fs.WalkDir(os.DirFS(ts.MkAbs(".")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !slices.Contains([]string{".yml", ".yaml", ".sls"}, filepath.Ext(name)) {
			return err
		}
		for number, line := range strings.Split(ts.ReadFile(name), "\n") {
			comment := append(wantComment.FindStringSubmatch(line), "", "", "")
			below, _ := strconv.Atoi(comment[1])
			for _, wanted := range wantedFault.FindAllStringSubmatch(comment[2], -1) {
				if at := slices.IndexFunc(output.Findings, func(f foundFault) bool {
					return f.File == name && f.Line == number+1+below && f.Rule == wanted[1] && strings.Contains(describe(f), wanted[2])
				}); at >= 0 {
					output.Findings = slices.Delete(output.Findings, at, at+1)
				} else {
					faults = append(faults, fmt.Sprintf("%s:%d: missing %s", name, number+1, wanted[0]))
				}
			}
		}
		return nil
	}))
	for _, f := range output.Findings {
		faults = append(faults, fmt.Sprintf("%s:%d: unwanted %s %s", f.File, f.Line, f.Rule, describe(f)))
	}
	if faults != nil {
		ts.Fatalf("\n%s", strings.Join(faults, "\n"))
	}
}
