package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"
)

// TestDelayedCollectionEnds makes gigabytes of garbage, which a collector that stayed delayed would let pile up.
func TestDelayedCollectionEnds(t *testing.T) {
	model := files{"classes/doubling.yml": "parameters:\n  s0: ab\n"}
	for i := range 60 {
		model["classes/doubling.yml"] += fmt.Sprintf("  s%d: ${s%d}${s%[2]d}\n", i+1, i)
	}
	for i := range 300 {
		model[fmt.Sprintf("nodes/n%d.yml", i)] = "classes: [doubling]\n"
	}
	command := exec.Command(program, "check", model.write(t, t.TempDir()))
	command.Env = append(os.Environ(), "GOMAXPROCS=2", "GOGC=", "GODEBUG=gctrace=1")
	output, _ := command.CombinedOutput()
	collections := regexp.MustCompile(`(?m) (\d+)->\d+->\d+ MB.* P$`).FindAllSubmatch(output, -1)
	if len(collections) == 0 || !bytes.Contains(output, []byte("limit-exceeded")) {
		t.Fatalf("no collection, or no limit-exceeded, in: %s", output)
	}
	for _, collection := range collections {
		if must(strconv.Atoi(string(collection[1])))(t) > 400 {
			t.Errorf("a collection came only at %s MB", collection[1])
		}
	}
}
