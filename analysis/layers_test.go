package analysis_test

import (
	"os/exec"
	"strings"
	"testing"
)

// TestLayers holds each layer to what it may know.
func TestLayers(t *testing.T) {
	for packages, forbidden := range map[string][]string{
		"./...":                                {"go.lsp.dev", "k8s-pillar-ls/cmd", "net/http"},
		"./reclass":                            {"k8s-pillar-ls/schema", "k8s-pillar-ls/analysis/model", "k8s-pillar-ls/analysis/finding"},
		"./yamldoc":                            {"k8s-pillar-ls/analysis/reclass"},
		"./model":                              {"k8s-pillar-ls/analysis/rules", "k8s-pillar-ls/analysis/network", "os/exec"},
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
