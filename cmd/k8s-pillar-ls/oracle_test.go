package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// skip fails in CI, where a comparison that is not made must not pass for one that holds.
func skip(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// shared returns a path in the folder of real models beside the checkout. A test that calls it is named TestShared….
func shared(t testing.TB, name string) string {
	t.Helper()
	path := must(filepath.Abs(filepath.Join("../../../shared", name)))(t)
	if _, err := os.Stat(path); err != nil {
		skip(t, "../shared/"+name+" is absent")
	}
	return path
}

const python = "/usr/bin/python3"

func oraclePath(t testing.TB) string {
	t.Helper()
	path := shared(t, "tools/reclass-oracle")
	if exec.Command(python, "-c", "import reclass").Run() != nil {
		skip(t, "reclass is not installed; Debian has it as python3-reclass")
	}
	return path
}

func askOracle(t testing.TB, dir string) map[string]renderedNode {
	t.Helper()
	return decodeJSON[renderOutput](t, execute(t, dir, oraclePath(t), ".").stdout).Nodes
}

type oracleNode struct {
	renderedNode
	Leaked bool
}

// askOracleAboutEach returns reclass's answer for each model, as a line of JSON.
func askOracleAboutEach(t *testing.T, dirs []string) []string {
	t.Helper()
	batch := exec.Command(python, append([]string{"-B", "testdata/oracle_batch.py", oraclePath(t)}, dirs...)...)
	batch.Stderr = os.Stderr
	return slices.Collect(strings.Lines(string(must(batch.Output())(t))))
}

// rulesForCrashes names the rules for the failures that the oracle reports by their Python name.
var rulesForCrashes = map[string][]string{
	"BadReferencesError": {"unresolved-reference"}, "IndexError": {"unresolved-reference"}, "ValueError": {"unresolved-reference"},
	"InvQueryError":         {"unresolved-reference", "merge-conflict", "constant-changed", "reference-cycle"},
	"InvQueryClassNotFound": {"class-not-found"}, "InvQueryClassNameResolveError": {"unresolved-reference"},
	"ExpressionError": {"reference-syntax"}, "class-cycle": {"class-cycle", "reference-cycle"},
}

const (
	batchSize = 200
	// recording holds reclass's answers for the first batch of seeded models, a line for each.
	recording = "testdata/reclass_answers.jsonl"
)

func writeRandomModels(t *testing.T, first int) (dirs []string) {
	root := t.TempDir()
	for seed := first; seed < first+batchSize; seed++ {
		dirs = append(dirs, randomModel(seed).write(t, filepath.Join(root, strconv.Itoa(seed))))
	}
	return dirs
}

func TestRandomModelsAgreeWithRecordedAnswers(t *testing.T) {
	t.Parallel()
	dirs := writeRandomModels(t, 0)
	if *update {
		check(t, os.WriteFile(recording, []byte(strings.Join(askOracleAboutEach(t, dirs), "")), 0o644))
	}
	requireAgreement(t, dirs, slices.Collect(strings.Lines(string(must(os.ReadFile(recording))(t)))))
}

func TestSharedOracleAgreesOnRandomModels(t *testing.T) {
	t.Parallel()
	for batch := 1; batch <= *rounds && !t.Failed(); batch++ {
		t.Run(strconv.Itoa(batch), func(t *testing.T) {
			dirs := writeRandomModels(t, batch*batchSize)
			requireAgreement(t, dirs, askOracleAboutEach(t, dirs))
		})
	}
}

func requireAgreement(t *testing.T, dirs, answers []string) {
	tally := map[string]int{}
	for i, dir := range dirs {
		got := runJSON[renderOutput](t, dir, "render").Nodes
		findings := runJSON[checkOutput](t, dir, "check").Findings
		for name, want := range decodeJSON[struct{ Nodes map[string]oracleNode }](t, answers[i]).Nodes {
			verdict, agrees := compareWithOracle(name, got[name], want, findings)
			tally[verdict]++
			if !agrees {
				t.Errorf("seed %s, node %s: %s: %s\n%s", filepath.Base(dir), name, verdict, differences("", got[name], want.renderedNode), readFiles(t, dir))
			}
		}
	}
	t.Logf("%d models: %v", len(dirs), tally)
	if !t.Failed() && tally["equal values"] < len(dirs) {
		t.Errorf("too few nodes resolve for the test to mean much: %v", tally)
	}
}

// compareWithOracle knows the deliberate differences that docs/reclass.md lists.
func compareWithOracle(name string, got renderedNode, want oracleNode, findings []foundFault) (verdict string, agrees bool) {
	var rules []string
	for _, f := range findings {
		if slices.Contains(f.Nodes, name) && (f.Severity == "error" || f.Rule == "key-order") {
			rules = append(rules, f.Rule)
		}
	}
	warned := slices.Contains(rules, "key-order")
	switch {
	case want.Leaked && warned:
		return "wrong in reclass by key order, with a warning", want.Error != "" || !reflect.DeepEqual(got, want.renderedNode)
	case want.Leaked && got.Error == "" && !reflect.DeepEqual(got, want.renderedNode):
		return "wrong in reclass by key order, without a warning", true
	case want.Leaked && got.Error != "" && got.Error != want.Error:
		return "fails here, and is wrong in reclass by key order", true
	case want.Error == "" && len(rules) > 0:
		return fmt.Sprintf("false alarm %v", rules), false
	case want.Error == "":
		return "equal values", reflect.DeepEqual(got, want.renderedNode)
	case got.Error == want.Error || slices.Contains(rulesForCrashes[want.Error], got.Error):
		return "equal kind of error", slices.ContainsFunc(findings, func(f foundFault) bool { return f.Rule == got.Error })
	case got.Error == "":
		return "fails only in reclass", false
	}
	// With several faults either may come first, and reclass goes on with null where a reference is missing.
	return "both fail, with another first error", len(rules) > 1 || got.Error == "unresolved-reference" || strings.Contains(fmt.Sprint(findings), got.Error)
}

// differences lists where two results differ.
func differences(path string, got, want any) (found []string) {
	if node, isNode := got.(renderedNode); isNode {
		asMap := func(n renderedNode) any {
			return map[string]any{"error": n.Error, "classes": n.Classes, "applications": n.Applications, "parameters": n.Parameters}
		}
		if other := want.(renderedNode); node.Error != other.Error {
			return differences("error", node.Error, other.Error)
		}
		got, want = asMap(node), asMap(want.(renderedNode))
	}
	gotMap, gotIsMap := got.(map[string]any)
	wantMap, wantIsMap := want.(map[string]any)
	if !gotIsMap || !wantIsMap {
		if !reflect.DeepEqual(got, want) {
			found = []string{fmt.Sprintf("%s: got %#v, want %#v", path, got, want)}
		}
		return found
	}
	keys := slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(gotMap)), maps.Keys(wantMap))))
	for _, key := range slices.Compact(keys) {
		_, inGot := gotMap[key]
		if _, inWant := wantMap[key]; inGot != inWant {
			found = append(found, fmt.Sprintf("%s:%s: present %t, want %t", path, key, inGot, inWant))
		} else {
			found = append(found, differences(path+":"+key, gotMap[key], wantMap[key])...)
		}
	}
	return found
}
