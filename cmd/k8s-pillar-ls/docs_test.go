package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/docs"
	"k8s-pillar-ls/schema"
)

var (
	exampleFile   = regexp.MustCompile("(?s)```yaml\n# (\\S+)( is removed| is a link to \\S+)?\n(.*?)```")
	exampleOutput = regexp.MustCompile("(?s)```text\n(.*?)```")
	checkSummary  = regexp.MustCompile(`(?s)\n*Checked .*`)
)

func writeExample(t *testing.T, dir, markdown string) {
	t.Helper()
	for _, block := range exampleFile.FindAllStringSubmatch(markdown, -1) {
		path := filepath.Join(dir, block[1])
		check(t, os.RemoveAll(path))
		if target, isLink := strings.CutPrefix(block[2], " is a link to "); isLink {
			check(t, os.MkdirAll(filepath.Dir(path), 0o755))
			check(t, os.Symlink(target, path))
		} else if block[2] == "" {
			files{block[1]: "# " + block[1] + "\n" + block[3]}.write(t, dir)
		}
	}
}

// requireInPage compares a generated part of a page with what it should be, or with -update rewrites it.
func requireInPage(t *testing.T, page, old, current string) {
	t.Helper()
	path := filepath.Join("../../docs", page)
	switch text := string(must(os.ReadFile(path))(t)); {
	case old == current:
	case *update:
		check(t, os.WriteFile(path, []byte(strings.Replace(text, old, current, 1)), 0o644))
	default:
		t.Errorf("docs/%s is stale; run make docs. It should have:\n%s", page, current)
	}
}

// TestRuleReference runs each rule's wrong example, compares the output, and then runs the right one over it.
func TestRuleReference(t *testing.T) {
	for _, rule := range finding.Rules {
		t.Run(rule.Name, func(t *testing.T) {
			wrong, right, complete := strings.Cut(docs.Rule(rule.Name), "\nRight")
			if !complete || !exampleOutput.MatchString(wrong) {
				t.Fatal("the rule lacks a wrong example, its output or a right example")
			}
			dir, args := t.TempDir(), []string{"check"}
			if rule.Severity == finding.Hint {
				args = append(args, "--hints")
			}
			writeExample(t, dir, wrong)
			output := checkSummary.ReplaceAllString(execute(t, dir, program, args...).stdout, "\n")
			if !strings.Contains(output, "["+rule.Name+"]") {
				t.Errorf("the wrong example does not show the rule:\n%s", output)
			}
			requireInPage(t, "rules.md", wrong, exampleOutput.ReplaceAllLiteralString(wrong, "```text\n"+output+"```"))
			writeExample(t, dir, right)
			if findings := runJSON[checkOutput](t, dir, args...).Findings; len(findings) > 0 {
				t.Errorf("the right example has findings: %+v", findings)
			}
		})
	}
}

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
	tables := "## network\n\n" + header + keyRows(schema.Network(), "")
	for _, section := range schema.Sections(schema.Enabled) {
		tables += fmt.Sprintf("\n## %s\n\n%s\n\n", section.Name, section.Description)
		for _, role := range []string{"master", "pool"} {
			var needs []string
			for _, path := range schema.Needs(section.CNI, role, schema.Enabled) {
				needs = append(needs, "`"+strings.Join(path, ":")+"`")
			}
			if needs != nil {
				tables += fmt.Sprintf("A %s needs %s.\n", role, strings.Join(needs, ", "))
			}
		}
		tables += "\n" + header + keyRows(section, "")
	}
	page := string(must(os.ReadFile("../../docs/network-keys.md"))(t))
	_, old, _ := strings.Cut(page, "## network\n")
	requireInPage(t, "network-keys.md", "## network\n"+old, tables)
}
