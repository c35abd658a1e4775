package kubernetes_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/schema"
)

var update = flag.Bool("update", false, "rewrite the page of network keys")

func keyRows(key *schema.Key, prefix string) (rows string) {
	for _, member := range key.Members {
		only, flat := "", ""
		if member.Only != "" {
			only = fmt.Sprintf(" `%s` layout only.", member.Only)
		}
		if member.Flat != nil && member.Flat[0] != member.Name {
			flat = fmt.Sprintf(" Was `%s`.", strings.Join(member.Flat, ":"))
		}
		switch name := prefix + member.Name; {
		case member.CNI != "":
		case member.Members != nil:
			rows += keyRows(member, name+":")
		default:
			rows += fmt.Sprintf("| `%s` | %s | %s | %s%s%s |\n", name, member.Expects, member.Default, member.Description, only, flat)
			if member.Item != nil {
				rows += keyRows(member.Item, name+"[]:")
			}
		}
	}
	return rows
}

func TestNetworkKeysPage(t *testing.T) {
	const header = "| Key | Must be | Default | Meaning |\n|---|---|---|---|\n"
	tables := "## network\n\n" + header + keyRows(kubernetes.Keys(), "")
	for _, section := range kubernetes.Sections(kubernetes.Enabled) {
		tables += fmt.Sprintf("\n## %s\n\n%s\n\n", section.Name, section.Description)
		for _, role := range []string{"master", "pool"} {
			var needs []string
			for _, path := range kubernetes.Needs(schema.Builtin(), section.CNI, role, kubernetes.Enabled) {
				needs = append(needs, "`"+strings.Join(path, ":")+"`")
			}
			if needs != nil {
				tables += fmt.Sprintf("A %s needs %s.\n", role, strings.Join(needs, ", "))
			}
		}
		tables += "\n" + header + keyRows(section, "")
	}
	const path = "../../../docs/network-keys.md"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	introduction, _, _ := strings.Cut(string(page), "## network\n")
	if *update {
		if err := os.WriteFile(path, []byte(introduction+tables), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(page) != introduction+tables {
		t.Errorf("docs/network-keys.md is stale; run make docs. It should have:\n%s", tables)
	}
}
