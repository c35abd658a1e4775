package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A timing is of a whole process.
type timing struct {
	time      time.Duration
	mebibytes int
}

func (t timing) String() string { return fmt.Sprintf("%s, %d MiB", spell(t.time), t.mebibytes) }

// timeProcess returns the median time and the peak memory of several runs. GNU time reports the memory.
func timeProcess(dir string, runs int, command ...string) (result timing) {
	report := filepath.Join(filepath.Dir(dir), "memory")
	var times []time.Duration
	for range runs {
		process := exec.Command("/usr/bin/time", append([]string{"--quiet", "--format", "%M", "--output", report}, command...)...)
		process.Dir = dir
		start := time.Now()
		if err := process.Run(); err != nil && process.ProcessState.ExitCode() != 1 {
			log.Panicf("%v: %v", command, err)
		}
		times = append(times, time.Since(start))
		result.mebibytes = max(result.mebibytes, must(strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile(report))))))/1024)
	}
	result.time = percentile(times, 50)
	return result
}

func timeCommands(m *models) {
	const node, other, derived = "ctl01.k8s-ha-calico.local", "ctl01.k8s-ha-contrail.local", "cmp*.k8s-ha-calico.local"
	// Nearly every node includes the class.
	const class, cluster = "system.linux.system.single", "cluster.k8s-ha-calico"
	rows := map[string][]string{}
	names := []string{
		"reclass", "check", "render --format json", "render " + node, "render " + derived, "explain " + node + " _param:cluster_local_address", "nodes",
		"query _param:cluster_domain", "query kubernetes:*:network:*", "compare " + node + " " + other, "graph " + node, "graph " + class,
		"move " + class + " system.moved", "move " + cluster + " cluster.moved", "migrate --to cnis", "diff",
	}
	for _, size := range []struct{ copies, peerRuns, runs int }{{1, 3, 15}, {10, 1, 9}} {
		dir := m.grown(size.copies)
		peer := timeProcess(dir, size.peerRuns, filepath.Join(*shared, "tools/reclass-oracle"), ".")
		rows["reclass"] = append(rows["reclass"], peer.String(), "")
		var checking timing
		for _, name := range names[1:] {
			if name == "diff" {
				// A class that every Kubernetes node includes.
				path := filepath.Join(dir, "classes/system/kubernetes/pool/cluster.yml")
				check(os.WriteFile(path, []byte(strings.Replace(string(must(os.ReadFile(path))), "iptables: false", "iptables: true", 1)), 0o644))
			}
			own := timeProcess(dir, size.runs, append([]string{*program}, strings.Fields(name)...)...)
			ratio := fmt.Sprintf("%.2f × `check`", own.time.Seconds()/checking.time.Seconds())
			if name == "check" {
				checking = own
			}
			if name == "check" || strings.HasPrefix(name, "render --") {
				ratio = fmt.Sprintf("%.0f times as fast", peer.time.Seconds()/own.time.Seconds())
			}
			rows[name] = append(rows[name], own.String(), ratio)
		}
	}
	table("", "249 node files", "", "2,490 node files", "")
	labels := strings.NewReplacer(node, "NODE", other, "NODE", derived, "DERIVED-NODE", class, "CLASS", cluster, "CLUSTER", " system.moved", "", " cluster.moved", "")
	for _, name := range names {
		label, _, _ := strings.Cut(labels.Replace(name), " _param")
		row(append([]string{"`" + label + "`"}, rows[name]...)...)
	}
}

func timeShapes(m *models) {
	table("Model", "`check`", "`render --format json`", "`migrate`")
	for _, shape := range []struct{ name, dir string }{
		{"9,960 node files (40 copies)", m.grown(40)},
		{"one cluster of 5,000 nodes", m.wideCluster()},
		{"one class with 100,000 keys, on 10 nodes", m.hugeClass()},
		{"900 classes in one chain, under 100 nodes", m.deepChain()},
		{"10,000 findings in one class", m.manyFindings()},
		{"2,000 nodes with an inventory query each", m.queries()},
	} {
		cells := []string{shape.name}
		for _, command := range [][]string{{*program, "check"}, {*program, "render", "--format", "json"}, {*program, "migrate", "--to", "cnis"}} {
			cells = append(cells, timeProcess(shape.dir, 5, command...).String())
		}
		row(cells...)
	}
}
