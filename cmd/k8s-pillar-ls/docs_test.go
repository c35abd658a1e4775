package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/docs"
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
	for _, rule := range analysis.Rules() {
		t.Run(rule.Name, func(t *testing.T) {
			wrong, right, complete := strings.Cut(docs.Rule(rule.Name), "\nRight")
			if !complete || !exampleOutput.MatchString(wrong) {
				t.Fatal("the rule lacks a wrong example, its output or a right example")
			}
			dir, args := t.TempDir(), []string{"check"}
			if rule.Severity == analysis.Hint {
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
