package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"k8s-pillar-ls/schema"
)

// models writes the models to time into a scratch folder.
type models struct{ dir string }

// grown returns the lab's 249 sound nodes, with each cluster copied, as a git repository.
func (m *models) grown(copies int) string {
	dir := filepath.Join(m.dir, "grown"+strconv.Itoa(copies))
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	check(exec.Command(filepath.Join(*shared, "tools/grow-model"), dir, strconv.Itoa(copies)).Run())
	for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=bench", "-c", "user.email=bench@example.org", "-c", "gc.auto=0", "commit", "-m", "model"}} {
		check(exec.Command("git", append([]string{"-C", dir}, args...)...).Run())
	}
	return dir
}

func (m *models) write(name string, files map[string]string) string {
	for file, text := range files {
		path := filepath.Join(m.dir, name, file)
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		check(os.WriteFile(path, []byte(text), 0o644))
	}
	return filepath.Join(m.dir, name)
}

// hugeClass has 50,000 parameters and as many references, on ten nodes.
func (m *models) hugeClass() string {
	var parameters, uses strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&parameters, "    p%d: value%d\n", i, i)
		fmt.Fprintf(&uses, "    u%d: x${_param:p%d}\n", i, i)
	}
	files := map[string]string{"classes/huge.yml": "parameters:\n  _param:\n" + parameters.String() + "  uses:\n" + uses.String()}
	for i := range 10 {
		files[fmt.Sprintf("nodes/n%d.yml", i)] = fmt.Sprintf("classes: [huge]\nparameters:\n  _param:\n    p0: node%d\n", i)
	}
	return m.write("huge", files)
}

// deepChain has 900 classes that each include the one before, and a node at every ninth.
func (m *models) deepChain() string {
	files := map[string]string{"classes/c0.yml": "parameters: {_param: {level: 0}}\n"}
	for i := 1; i < 900; i++ {
		files[fmt.Sprintf("classes/c%d.yml", i)] = fmt.Sprintf("classes: [c%d]\nparameters:\n  _param: {level: %d}\n  list: [%d]\n  k%d: ${_param:level}\n", i-1, i, i, i)
		if i%9 == 8 {
			files[fmt.Sprintf("nodes/n%d.yml", i)] = fmt.Sprintf("classes: [c%d]\n", i)
		}
	}
	return m.write("deep", files)
}

// wideCluster is the lab with 5,000 more compute nodes in one Kubernetes cluster.
func (m *models) wideCluster() string {
	dir := filepath.Join(m.dir, "wide")
	check(os.CopyFS(dir, os.DirFS(filepath.Join(*shared, "models/lab"))))
	files := map[string]string{}
	for i := range 5000 {
		files[fmt.Sprintf("nodes/wide/cmp%d.yml", i)] = fmt.Sprintf(`classes: [cluster.k8s-ha-calico.kubernetes.compute]
parameters:
  _param: {salt_master_host: 10.0.0.1, linux_system_codename: xenial, single_address: 10.1.%[2]d.%[3]d, deploy_address: 10.2.%[2]d.%[3]d}
  linux: {system: {name: cmp%[1]d, domain: wide.local}}
`, i, i/250, i%250)
	}
	return m.write("wide", files)
}

// manyFindings has 10,000 repeated keys in one class.
func (m *models) manyFindings() string {
	var text strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&text, "  k%d: 1\n  k%[1]d: 2\n", i)
	}
	return m.write("findings", map[string]string{"classes/a.yml": "parameters:\n" + text.String(), "nodes/n.yml": "classes: [a]\n"})
}

// queries has 2,000 nodes that each ask for the addresses of those with their own role.
func (m *models) queries() string {
	files := map[string]string{"classes/a.yml": "exports: {ip: '${ip}', role: '${role}'}\nparameters:\n  peers: $[ exports:ip if exports:role == self:role ]\n"}
	for i := range 2000 {
		files[fmt.Sprintf("nodes/n%d.yml", i)] = fmt.Sprintf("classes: [a]\nparameters: {ip: 10.0.%d.%d, role: r%d}\n", i/250, i%250, i%20)
	}
	return m.write("queries", files)
}

// peerSchemas writes the network schema as one for class files, and returns the peer's setting for it.
func (m *models) peerSchemas() map[string]any {
	dir := m.write("schemas", map[string]string{"network.json": schema.NetworkJSON, "class.json": `{"properties": {"parameters": {"$ref": "network.json"}}}`})
	return map[string]any{filepath.Join(dir, "class.json"): "*.yml"}
}
