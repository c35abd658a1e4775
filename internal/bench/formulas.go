package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	lsp "k8s-pillar-ls/internal/lspclient"
)

var (
	formulas    = flag.String("formulas", "", "a folder with checkouts of the formulas in lab-formulas.tsv")
	skipsOracle = flag.Bool("no-oracle", false, "leave out template-oracle, which takes minutes")
)

// labWithFormulas returns a copy of the lab whose config names the formulas.
func (m *models) labWithFormulas(name, lab string) string {
	check(os.CopyFS(filepath.Join(m.dir, name), os.DirFS(lab)))
	return m.write(name, map[string]string{".k8s-pillar-ls.yml": fmt.Sprintf("formulas: [%q]\n", must(filepath.Abs(*formulas)))})
}

func timeFormulas(m *models) {
	if *formulas == "" {
		fmt.Println("\nSkipped: the timings with formulas need -formulas DIR.")
		return
	}
	lab := m.labWithFormulas("formulas", filepath.Join(*shared, "models/lab"))
	table("With formulas", "Time", "")
	own := timeProcess(lab, 5, *program, "check")
	ratio := ""
	if !*skipsOracle {
		peer := timeProcess(lab, 1, filepath.Join(*shared, "tools/template-oracle"), must(filepath.Abs(*formulas)), ".")
		row("`template-oracle` on the lab", peer.String(), "")
		ratio = fmt.Sprintf("%.0f times as fast", peer.time.Seconds()/own.time.Seconds())
	}
	row("`check` on the lab", own.String(), ratio)
	timeTemplateFindings(lab)
	for _, size := range []struct {
		copies int
		name   string
	}{{1, "249"}, {10, "2,490"}} {
		grown := m.labWithFormulas("formulas"+size.name, m.grown(size.copies))
		row("`check` on "+size.name+" node files", timeProcess(grown, 1, *program, "check").String(), "")
	}
}

// timeTemplateFindings overrides a needed key away in a cluster's class, and takes that back.
func timeTemplateFindings(lab string) {
	const sound, faulty = "    pool:\n", "    pool:\n      ~host: {edit: %d}\n"
	s, _ := startSession(lab, nil, *program, "serve")
	defer func() { check(s.Stop()) }()
	awaitErrors := func(path string, wanted bool) {
		s.await(func(state lsp.State) bool {
			return slices.ContainsFunc(state.Diagnostics[path], func(d lsp.Diagnostic) bool { return fmt.Sprint(d.Code) == "template-error" }) == wanted
		})
	}
	// The lab has one such fault of its own, which shows that the first rendering is done.
	awaitErrors(filepath.Join(lab, "classes/cluster/k8s-aio-calico/kubernetes/compute.yml"), true)
	path, text := filepath.Join(lab, clusterClass), s.texts[clusterClass]
	took := sample(20, func() func() {
		return func() {
			check(s.Change(path, nil, text))
			awaitErrors(path, false)
			time.Sleep(200 * time.Millisecond)
		}
	}, func() {
		s.edits++
		check(s.Change(path, nil, strings.Replace(text, sound, fmt.Sprintf(faulty, s.edits), 1)))
		awaitErrors(path, true)
	})
	row("From an edit of a cluster's class to its `template-error`", spell(took), "95th percentile")
	row("From such an edit to the other diagnostics", spell(s.timeEdits(clusterClass)), "95th percentile")
	for _, method := range []string{"hover", "definition"} {
		row("In a template, "+method, spell(sample(40, atRest, s.inTemplate("textDocument/"+method))), "95th percentile")
	}
}
