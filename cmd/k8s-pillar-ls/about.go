package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/docs"
	"k8s-pillar-ls/internal/suggest"
)

// This file has the commands that tell about the product rather than about a model.

// release is the version of this source. The build adds the commit.
const release = "0.1.0"

// commit is set by the Makefile; a plain go install records it in the build info instead.
var commit string

func version() string {
	revision := commit
	if info, ok := debug.ReadBuildInfo(); ok && revision == "" {
		if at := slices.IndexFunc(info.Settings, func(s debug.BuildSetting) bool { return s.Key == "vcs.revision" }); at >= 0 {
			revision = fmt.Sprintf("%.12s", info.Settings[at].Value)
		}
	}
	return strings.TrimSuffix(release+"+"+revision, "+")
}

func versionCommand() *cobra.Command {
	command := &cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions}
	output := addOutput(command, "text", "text", "json")
	command.RunE = func(*cobra.Command, []string) error {
		out := output.printer(os.Stdout)
		if output.isJSON() {
			out.JSON(map[string]string{"version": version()})
		} else {
			out.Line("k8s-pillar-ls %s", version())
		}
		return out.Flush()
	}
	return command
}

func rulesCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "rules [NAME]", Short: "List the rules, or explain one with examples",
		Args: cobra.MaximumNArgs(1), ValidArgs: ruleNames(),
	}
	output := addOutput(command, "text", "text", "json")
	command.RunE = func(_ *cobra.Command, names []string) error {
		type entry struct {
			Name     string `json:"name"`
			Severity string `json:"severity"`
			Summary  string `json:"summary"`
			Page     string `json:"documentation"`
		}
		var entries []entry
		for _, rule := range analysis.Rules() {
			if len(names) == 0 || names[0] == rule.Name {
				entries = append(entries, entry{rule.Name, rule.Severity.String(), rule.Summary, docs.Rule(rule.Name)})
			}
		}
		out := output.printer(os.Stdout)
		switch {
		case entries == nil:
			return fmt.Errorf("there is no rule %s%s", names[0], suggest.DidYouMean(suggest.Several(names[0], slices.Values(ruleNames()))))
		case output.isJSON():
			out.JSON(map[string]any{"rules": entries})
		case len(names) == 0:
			for _, e := range entries {
				out.Line("%-21s %-8s %s", e.Name, e.Severity, e.Summary)
			}
		default:
			out.Line("%s (%s): %s\n", entries[0].Name, entries[0].Severity, entries[0].Summary)
			for line := range strings.SplitSeq(entries[0].Page, "\n") {
				out.Line("%s", line)
			}
		}
		return out.Flush()
	}
	return command
}

func ruleNames() (names []string) {
	for _, rule := range analysis.Rules() {
		names = append(names, rule.Name)
	}
	return names
}
