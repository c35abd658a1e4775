// Command bench times the product and its peers in one run, and prints the tables of docs/performance.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var (
	program = flag.String("program", "bin/k8s-pillar-ls", "the binary to time")
	shared  = flag.String("shared", "../shared", "the folder with the lab model, grow-model and reclass-oracle")
	peer    = flag.String("peer", ".bench/node_modules/.bin/yaml-language-server", "the language server to compare with")
	only    = flag.String("only", "commands,shapes,dialects,editor,formulas", "the parts to run")
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func main() {
	flag.Parse()
	for _, path := range []*string{program, shared, peer} {
		*path = must(filepath.Abs(*path))
	}
	if _, err := os.Stat(filepath.Join(*shared, "models/lab")); err != nil {
		fmt.Println("Skipped: the benchmark needs the models in", *shared)
		return
	}
	scratch := must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(scratch)
	made := &models{dir: scratch}
	for part := range strings.SplitSeq(*only, ",") {
		map[string]func(*models){"commands": timeCommands, "shapes": timeShapes, "dialects": timeDialects, "editor": timeEditor, "formulas": timeFormulas}[part](made)
	}
}

func table(headings ...string) {
	fmt.Println()
	row(headings...)
	fmt.Println(strings.Repeat("|---", len(headings)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func percentile(samples []time.Duration, percent int) time.Duration {
	return slices.Sorted(slices.Values(samples))[(len(samples)-1)*percent/100]
}

func spell(d time.Duration) string {
	switch milliseconds := d.Seconds() * 1000; {
	case d >= time.Second:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case milliseconds >= 10:
		return fmt.Sprintf("%.0f ms", milliseconds)
	default:
		return fmt.Sprintf("%.1f ms", milliseconds)
	}
}
