package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/cmd/k8s-pillar-ls/internal/report"
	"k8s-pillar-ls/internal/memory"
	"k8s-pillar-ls/internal/words"
)

type checker struct {
	output
	failOn                  *choice
	hints                   bool
	baseline, writeBaseline string
}

func checkCommand() *cobra.Command {
	c := new(checker)
	command := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report what is wrong in the given paths, judged with the whole model",
		Example: `  k8s-pillar-ls check
  k8s-pillar-ls check classes/cluster/prod --fail-on error
  k8s-pillar-ls check --write-baseline .k8s-pillar-ls-baseline.json`,
		RunE: c.run,
	}
	c.output = addOutput(command, "text", namesOf(report.CheckFormats)...)
	c.failOn = addChoice(command, "fail-on", "warning", []string{"error", "warning", "info", "hint", "never"}, "exit with 1 for a finding of this severity or worse")
	flags := command.Flags()
	flags.BoolVar(&c.hints, "hints", false, "also report hints: unused parameters and classes, and open references in classes that no node includes")
	flags.StringVar(&c.baseline, "baseline", "", "keep quiet about the findings in `FILE`, instead of those in the configured baseline")
	flags.StringVar(&c.writeBaseline, "write-baseline", "", "record the present findings in `FILE`, and succeed")
	return command
}

func (c *checker) run(command *cobra.Command, args []string) error {
	memory.TuneForCommand()
	scope, err := analysis.OpenScope(args)
	if err != nil {
		return err
	}
	progress := startProgress()
	check, err := scope.Check(command.Context(), c.hints || c.failOn.value == analysis.Hint.String(), progress.update)
	progress.stop()
	if err != nil {
		return err
	}
	baseline, err := absolute(cmp.Or(c.writeBaseline, c.baseline))
	if err != nil {
		return err
	}
	if c.writeBaseline != "" && !check.IsRefused() {
		if err := c.record(command.Context(), check, baseline); err != nil {
			return err
		}
	}
	result, err := check.Report(baseline)
	if err != nil {
		return err
	}
	out := c.printer(os.Stdout)
	report.CheckFormats[c.format.value](out, report.Check{Report: result, Version: version()})
	return finish(out, check.IsRefused() || c.fails(result))
}

// absolute leaves the empty path as it is.
func absolute(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	return filepath.Abs(path)
}

func (c *checker) record(ctx context.Context, check *analysis.Check, path string) error {
	_, stop := holdSignals(ctx)
	defer stop()
	count, err := check.WriteBaseline(path)
	if err != nil {
		return err
	}
	notes := c.printer(os.Stderr)
	notes.Line("Recorded %s in %s.", words.Count(count, "finding"), notes.Path(path))
	if count > 0 && !passesByConfig(check) {
		notes.Line("It is not in use yet: name it under baseline in the model's .k8s-pillar-ls.yml, or pass --baseline.")
	}
	return notes.Flush()
}

// passesByConfig reports whether the baselines that the models name themselves know every finding.
func passesByConfig(check *analysis.Check) bool {
	result, err := check.Report("")
	return err == nil && len(result.Findings) == 0
}

func (c *checker) fails(result *analysis.Report) bool {
	threshold, canFail := analysis.ParseSeverity(c.failOn.value)
	return canFail && slices.ContainsFunc(result.Findings, func(f analysis.Reported) bool { return f.Severity >= threshold })
}
