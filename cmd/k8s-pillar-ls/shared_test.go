package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
)

// These tests read the real models in ../shared, and make test leaves them out where that is absent.

func copyOf(t *testing.T, name string) string {
	t.Helper()
	return readFiles(t, shared(t, name)).write(t, t.TempDir())
}

var labAnswer struct {
	sync.Once
	nodes map[string]renderedNode
}

func labByReclass(t *testing.T) map[string]renderedNode {
	t.Helper()
	lab := shared(t, "models/lab")
	oraclePath(t)
	labAnswer.Do(func() { labAnswer.nodes = askOracle(t, lab) })
	return labAnswer.nodes
}

func TestSharedLabRendersAsReclassDoes(t *testing.T) {
	t.Parallel()
	want := labByReclass(t)
	withoutNodes := copyOf(t, "models/lab")
	check(t, os.RemoveAll(filepath.Join(withoutNodes, "nodes")))
	for _, dir := range []string{shared(t, "models/lab"), withoutNodes} {
		got := runJSON[renderOutput](t, dir, "render").Nodes
		for name, node := range want {
			if found := differences("", got[name], node); found != nil {
				t.Errorf("%s in %s: %.300v", name, dir, found)
			}
		}
	}
	if len(want) != 285 {
		t.Errorf("reclass has %d nodes", len(want))
	}
}

func TestSharedBugReportCases(t *testing.T) {
	t.Parallel()
	for _, dir := range must(filepath.Glob(filepath.Join(shared(t, "cases"), "*")))(t) {
		got := runJSON[renderOutput](t, dir, "render").Nodes
		for name, want := range decodeJSON[renderOutput](t, string(must(os.ReadFile(filepath.Join(dir, "expected.json")))(t))).Nodes {
			delete(got[name].Parameters, "_reclass_")
			if node := got[name]; node.Error != want.Error || !reflect.DeepEqual(node.Parameters, want.Parameters) {
				t.Errorf("%s, node %s: got %+v, want %+v", filepath.Base(dir), name, node, want)
			}
		}
	}
}

func TestSharedLabFindings(t *testing.T) {
	t.Parallel()
	lab := shared(t, "models/lab")
	places, broken := map[string]map[string]bool{}, map[string]bool{}
	for _, f := range runJSON[checkOutput](t, lab, "check", "--hints").Findings {
		if places[f.Rule] == nil {
			places[f.Rule] = map[string]bool{}
		}
		places[f.Rule][f.File] = true
		for _, node := range f.Nodes {
			broken[node] = broken[node] || f.Severity == "error"
		}
	}
	if engines, repeats := len(places["deprecated-engine"]), len(places["duplicate-key"]); engines != 9 || repeats != 36 {
		t.Errorf("%d files with a network engine, want 9; %d with a repeated key, want 36", engines, repeats)
	}
	failures := string(must(os.ReadFile(shared(t, "models/lab-failures.tsv")))(t))
	for _, node := range runJSON[struct {
		Nodes []struct{ Name, Origin string }
	}](t, lab, "nodes").Nodes {
		if fails := strings.Contains(failures, node.Name+"\t"); node.Origin == "file" && broken[node.Name] != fails {
			t.Errorf("%s: has an error %t, fails in reclass %t", node.Name, broken[node.Name], fails)
		}
	}
}

func TestSharedLabAsOnALaptop(t *testing.T) {
	t.Parallel()
	dir := copyOf(t, "models/lab")
	unresolved := func() (messages []string) {
		for _, f := range runJSON[checkOutput](t, dir, "check").Findings {
			if f.Rule == "unresolved-reference" {
				messages = append(messages, f.Message)
			}
		}
		return messages
	}
	for _, name := range []string{"nodes", "classes/service", "reclass-config.yml"} {
		check(t, os.RemoveAll(filepath.Join(dir, name)))
	}
	editFile(t, dir, "classes/cluster/k8s-ha-calico/kubernetes/compute.yml", "${_param:single_address}", "${_param:singel_address}")
	messages := unresolved()
	if !slices.ContainsFunc(messages, func(message string) bool { return strings.Contains(message, "did you mean ${_param:single_address}?") }) {
		t.Errorf("the slip is not found among %q", messages)
	}
	for _, message := range messages {
		if !strings.HasPrefix(message, "_param:") {
			t.Errorf("a value that a formula may supply is reported: %s", message)
		}
	}
}

func editFile(t *testing.T, dir, name, old, text string) {
	t.Helper()
	before := string(must(os.ReadFile(filepath.Join(dir, name)))(t))
	if !strings.Contains(before, old) {
		t.Fatalf("%s does not have %q", name, old)
	}
	files{name: strings.Replace(before, old, text, 1)}.write(t, dir)
}

func TestSharedLabMigrates(t *testing.T) {
	t.Parallel()
	before := labByReclass(t)
	for _, target := range []string{"cnis", "enabled"} {
		dir := copyOf(t, "models/lab")
		if result := execute(t, dir, program, "migrate", "--to", target, "--write"); result.status != 0 {
			t.Fatalf("%+v", result)
		}
		after := askOracle(t, dir)
		for name := range before {
			if broken := brokenPromises(before[name], after[name], target); broken != nil {
				t.Errorf("%s to %s: %v", name, target, broken)
			}
		}
		requireSettled(t, dir, target, target)
	}
}

// networksOf returns the master and pool sections of a plain pillar, by way of a node that has it as its parameters.
func networksOf(t *testing.T, pillar string) []any {
	t.Helper()
	dir := files{"nodes/n.yml": "parameters:\n  " + strings.ReplaceAll(pillar, "\n", "\n  ")}.write(t, t.TempDir())
	parameters := runJSON[renderOutput](t, dir, "render").Nodes["n"].Parameters
	return []any{at(parameters, "kubernetes", "master", "network"), at(parameters, "kubernetes", "pool", "network")}
}

func TestSharedPillarsMigrateToWhatTheirAuthorsWrote(t *testing.T) {
	t.Parallel()
	for _, target := range []string{"cnis", "enabled"} {
		authors := readFiles(t, shared(t, "models/pillars/"+target))
		if result := execute(t, shared(t, "models/pillars/"+target), program, "check", "--fail-on", "error"); result.status != 0 {
			t.Errorf("the authors' %s pillars have errors: %s", target, result.stdout)
		}
		for _, layout := range []string{"flat", "sections", map[string]string{"cnis": "enabled", "enabled": "cnis"}[target]} {
			dir := copyOf(t, "models/pillars/"+layout)
			if result := execute(t, dir, program, "migrate", "--to", target, "--write"); result.status != 0 {
				t.Fatalf("%+v", result)
			}
			for name, text := range readFiles(t, dir) {
				if strings.HasPrefix(name, "repo_") {
					continue
				}
				got, want := networksOf(t, text), networksOf(t, authors[name])
				if calico, isMapping := at(want[0], "calico").(map[string]any); isMapping && layout == "flat" {
					delete(calico, "calicoctl_image")
					delete(calico, "cni_image")
				}
				if !reflect.DeepEqual(got, want) {
					t.Errorf("%s/%s to %s:\ngot  %v\nwant %v", layout, name, target, got, want)
				}
			}
		}
	}
}

func TestSharedLoneClasses(t *testing.T) {
	t.Parallel()
	dir := copyOf(t, "models/lone-classes")
	rules := func() map[string]int {
		counts := map[string]int{}
		for _, f := range runJSON[checkOutput](t, dir, "check").Findings {
			counts[f.Rule+" "+filepath.Base(f.File)]++
		}
		return counts
	}
	want := map[string]int{"moved-key compute.yml": 4, "missing-classes compute.yml": 1, "missing-classes control.yml": 1, "class-not-found compute.yml": 1, "class-not-found control.yml": 2}
	if got := rules(); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	execute(t, dir, program, "migrate", "--to", "enabled", "--write")
	delete(want, "moved-key compute.yml")
	if got := rules(); !maps.Equal(got, want) {
		t.Errorf("after migrating, got %v, want %v", got, want)
	}
}

// labEdits are FILE, OLD and NEW. An empty OLD appends, and an empty NEW as well removes the file.
var labEdits = [][3]string{
	{"classes/system/kubernetes/pool/cluster.yml", "iptables: false", "iptables: true"},
	{"classes/system/kubernetes/pool/cluster.yml", "hyperkube-amd64:v1.6.2-2", "hyperkube-amd64:v1.9.0"},
	{"classes/cluster/k8s-ha-calico/kubernetes/init.yml", "kubernetes_control_node01_deploy_address:", "kubernetes_control_node01_boot_address:"},
	{"classes/cluster/k8s-ha-calico/kubernetes/compute.yml", "${_param:single_address}", "${_param:singel_address}"},
	{"classes/system/nagios/server/init.yml", "${_param:nagios_ui_port}", "8001"},
	{"classes/cluster/k8s-ha-contrail/kubernetes/compute.yml", "engine: opencontrail", "engine: calico"},
	{"classes/cluster/k8s-ha-contrail/kubernetes/compute.yml", "- system.linux.system.repo.docker_legacy\n", ""},
	{"classes/cluster/k8s-ha-contrail/kubernetes/compute.yml", "        - python-docker\n", ""},
	{"classes/cluster/k8s-ha-contrail/kubernetes/compute.yml", "      pkgs:", "      ~pkgs:"},
	{"classes/cluster/k8s-ha-contrail/kubernetes/compute.yml", "mtu: 1500", "mtu: '1500'"},
	{"classes/cluster/k8s-ha-contrail/kubernetes/control.yml", "      network:\n        etcd:\n          ssl:\n            enabled: true", "      network:\n        etcd:\n          ssl:\n            enabled: false"},
	{"classes/cluster/k8s-ha-calico/init.yml", "- cluster.k8s-ha-calico.kubernetes\n- cluster.k8s-ha-calico.infra", "- cluster.k8s-ha-calico.infra\n- cluster.k8s-ha-calico.kubernetes"},
	{"classes/cluster/k8s-ha-calico/init.yml", "", "# a comment\n"},
	{"classes/cluster/k8s-ha-calico/init.yml", "", "applications: [extra]\n"},
	{"classes/cluster/k8s-ha-calico/init.yml", "", "parameters:\n  linux: [not, a, mapping]\n"},
	{"classes/cluster/k8s-ha-calico/init.yml", "", "parameters: {\n"},
	{"classes/cluster/overrides.yml", "", "parameters:\n  _param:\n    linux_system_codename: bionic\n"},
	{"classes/cluster/k8s-ha-calico/infra/config.yml", "$6$salt$removedhash", "$6$salt$another"},
	{"classes/service/kubernetes/common.yml", "mtu: 1500", "mtu: 9000"},
	{"classes/service/ntp/client/init.yml", "", "parameters: {}\n"},
	{"classes/system/linux/network/hosts.yml", "", ""},
	{"nodes/_generated/ctl02.k8s-ha-calico.local.yml", "keepalived_vip_priority: 102", "keepalived_vip_priority: 99"},
	{"nodes/cfg01.extra.local.yml", "", "classes: [cluster.k8s-ha-calico]\n"},
	{"nodes/_generated/ctl03.k8s-ha-calico.local.yml", "", "environment: dev\n"},
}

func TestSharedDiffNamesTheNodesThatReclassChanges(t *testing.T) {
	t.Parallel()
	before, dir := labByReclass(t), copyOf(t, "models/lab")
	for _, repository := range []string{filepath.Join(dir, "classes/system"), dir} {
		for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-qm", "lab"}} {
			execute(t, repository, "git", args...)
		}
	}
	// Each run of reclass takes seconds, so the short run has just the edits that a reader would ask about first.
	for i, edit := range labEdits[:min(3**rounds, len(labEdits))] {
		path := filepath.Join(dir, edit[0])
		original, missing := os.ReadFile(path)
		switch {
		case edit[1] != "":
			editFile(t, dir, edit[0], edit[1], edit[2])
		case edit[2] != "":
			files{edit[0]: string(original) + edit[2]}.write(t, dir)
		default:
			check(t, os.Remove(path))
		}
		var want, got []string
		after := askOracle(t, dir)
		for name, node := range after {
			if !reflect.DeepEqual(before[name], node) {
				want = append(want, name)
			}
		}
		for name := range runJSON[struct{ Nodes map[string]any }](t, dir, "diff").Nodes {
			if _, hasFile := after[name]; hasFile {
				got = append(got, name)
			}
		}
		slices.Sort(want)
		if !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Errorf("edit %d of %s: diff names %d nodes and reclass %d: %v", i, edit[0], len(got), len(want), fmt.Sprint(got, want))
		}
		t.Logf("edit %d: %d nodes", i, len(want))
		(files{edit[0]: string(original)}).write(t, dir)
		if missing != nil {
			check(t, os.Remove(path))
		}
	}
}
