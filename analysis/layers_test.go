package analysis_test

import (
	"os/exec"
	"strings"
	"testing"
)

// TestLayers holds each layer to what it may know. The compiler keeps the command out of analysis/internal.
func TestLayers(t *testing.T) {
	const inner = "k8s-pillar-ls/analysis/internal/"
	for packages, forbidden := range map[string][]string{
		"./...":                                {"go.lsp.dev", "k8s-pillar-ls/cmd", "k8s-pillar-ls/internal/memory", "net/http"},
		"./internal/yamldoc":                   {inner + "reclass"},
		"./internal/reclass":                   {"k8s-pillar-ls/schema", inner + "model", inner + "finding"},
		"./internal/jinja":                     {inner + "reclass", inner + "model", inner + "formula", "os/exec"},
		"./internal/formula":                   {inner + "lint", "os/exec"},
		"./internal/model":                     {inner + "dialect", inner + "lint", inner + "kubernetes", "os/exec"},
		"./internal/lint":                      {inner + "ide", inner + "kubernetes/migrate", inner + "diff"},
		"../cmd/k8s-pillar-ls":                 {"net/http"},
		"../cmd/k8s-pillar-ls/internal/report": {"go.lsp.dev"},
	} {
		output, err := exec.Command("go", "list", "-deps", packages).Output()
		if err != nil {
			t.Fatal(err)
		}
		for _, prefix := range forbidden {
			if strings.Contains("\n"+string(output), "\n"+prefix) {
				t.Errorf("%s depends on %s", packages, prefix)
			}
		}
	}
}
