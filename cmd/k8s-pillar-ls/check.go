package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/analysis/baseline"
	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/inventory"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/rules"
	"k8s-pillar-ls/analysis/source"
	"k8s-pillar-ls/analysis/words"
	"k8s-pillar-ls/cmd/k8s-pillar-ls/internal/report"
)

type checker struct {
	output
	failOn                  *choice
	hints                   bool
	baseline, writeBaseline string

	scope  *scope
	result report.Check
	// baselines holds each baseline that has been read, by path, since several models may draw on one.
	baselines map[string]*baseline.Baseline
}

func checkCommand() *cobra.Command {
	c := &checker{baselines: map[string]*baseline.Baseline{}}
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
	flags.BoolVar(&c.hints, "hints", false, "also report hints: unused parameters, and open references in classes that no node includes")
	flags.StringVar(&c.baseline, "baseline", "", "keep quiet about the findings in `FILE`, instead of those in the configured baseline")
	flags.StringVar(&c.writeBaseline, "write-baseline", "", "record the present findings in `FILE`, and succeed")
	return command
}

func (c *checker) run(command *cobra.Command, args []string) (err error) {
	if c.scope, err = openScope(args); err != nil {
		return err
	}
	for _, path := range []*string{&c.baseline, &c.writeBaseline} {
		if *path == "" {
			continue
		}
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
	}
	c.hints = c.hints || c.failOn.value == finding.Hint.String()
	c.result.Version = version()
	out := c.printer(os.Stdout)
	var reports []*analysis.Report
	for _, snapshot := range c.scope.snapshots {
		progress := startProgress()
		checked, err := snapshot.Check(command.Context(), progress.update)
		progress.stop()
		if tooLarge, ok := errors.AsType[*model.TooLargeError](err); ok {
			return c.refuse(out, report.Finding{Finding: tooLarge.Finding, Model: snapshot.Model})
		} else if err != nil {
			return err
		}
		reports = append(reports, checked)
	}
	if err := c.scope.requireFiles("check"); err != nil {
		return err
	}
	if c.writeBaseline != "" {
		if err := c.record(command.Context(), reports); err != nil {
			return err
		}
	}
	for _, checked := range reports {
		if err := c.add(checked, out); err != nil {
			return err
		}
	}
	slices.SortStableFunc(c.result.Findings, func(a, b report.Finding) int { return finding.Compare(a.Finding, b.Finding) })
	report.CheckFormats[c.format.value](out, &c.result)

	threshold, fails := finding.ParseSeverity(c.failOn.value)
	return finish(out, fails && slices.ContainsFunc(c.result.Findings, func(f report.Finding) bool { return f.Severity >= threshold }))
}

// refuse reports a model that is too large to check. No path, severity, baseline or --fail-on lets that pass.
func (c *checker) refuse(out *report.Printer, f report.Finding) error {
	c.result.Findings, c.result.Summary.Errors = []report.Finding{f}, 1
	report.CheckFormats[c.format.value](out, &c.result)
	return finish(out, true)
}

// findings returns what is wrong in the paths.
func (c *checker) findings(checked *analysis.Report) []*finding.Finding {
	isNamed := func(id string) bool {
		node := checked.Machine(id)
		return node != nil && node.Origin == inventory.File && slices.Contains(c.scope.paths, node.Place.File.Path)
	}
	findings := slices.DeleteFunc(slices.Clone(checked.Findings), func(f *finding.Finding) bool {
		// Neither a model without its system classes nor a node file that does not render may pass for clean.
		isEverywhere := f.Severity == finding.Error && (f.Rule == finding.MissingClasses || slices.ContainsFunc(f.Nodes, isNamed))
		return !c.hints && f.Severity == finding.Hint || !c.scope.holds(checked.Model, f.Span.File.Path) && !isEverywhere
	})
	for _, file := range checked.Files() {
		if c.hints && c.scope.holds(checked.Model, file.Path) {
			findings = append(findings, checked.Hints(file)...)
		}
	}
	return findings
}

// record writes the baseline. What it already says about files outside the paths stays.
func (c *checker) record(ctx context.Context, reports []*analysis.Report) error {
	known := baseline.New(c.writeBaseline)
	if text, err := disk.ReadFile(c.writeBaseline); err == nil && text != "" {
		if known, err = baseline.Parse(c.writeBaseline, text); err != nil {
			return fmt.Errorf("will not overwrite %s: %w", c.writeBaseline, err)
		}
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: %s", c.writeBaseline, source.Reason(err))
	}
	count := 0
	for _, checked := range reports {
		findings := c.findings(checked)
		isChecked := func(path string) bool { return c.scope.holds(checked.Model, path) }
		known.Replace(checked.Model, findings, isChecked, len(reports) > 1)
		count += len(findings)
	}
	_, stop := holdSignals(ctx)
	defer stop()
	if err := source.WriteFile(c.writeBaseline, known.Text()); err != nil {
		return fmt.Errorf("cannot write %s: %s", c.writeBaseline, source.Reason(err))
	}
	c.baseline = c.writeBaseline
	notes := c.printer(os.Stderr)
	notes.Line("Recorded %s in %s.", words.Count(count, "finding"), notes.Path(c.writeBaseline))
	return notes.Flush()
}

func (c *checker) add(checked *analysis.Report, out *report.Printer) error {
	path := cmp.Or(c.baseline, checked.Config.Baseline)
	if c.baselines[path] == nil {
		read, err := checked.ReadBaseline(path)
		if err != nil {
			return err
		}
		c.baselines[path] = read
	}
	known := c.baselines[path]
	summary := &c.result.Summary
	all := c.findings(checked)
	fresh := known.Filter(checked.Model, all)
	summary.Baselined += len(all) - len(fresh)
	counts := [...]*int{finding.Hint: &summary.Hints, finding.Info: &summary.Infos, finding.Warning: &summary.Warnings, finding.Error: &summary.Errors}
	for _, f := range fresh {
		c.result.Findings = append(c.result.Findings, report.Finding{Finding: f, Model: checked.Model})
		*counts[f.Severity]++
	}
	c.summarize(checked, all, out)
	return nil
}

func (c *checker) summarize(checked *analysis.Report, findings []*finding.Finding, out *report.Printer) {
	summary, gaps := &c.result.Summary, &c.result.Summary.NotChecked
	var files []*model.File
	for _, file := range checked.Files() {
		if !c.scope.holds(checked.Model, file.Path) || checked.Config.Excludes(file.Path) {
			continue
		}
		switch content := file.Content(); {
		case content.Skipped != "":
			gaps.SkippedFiles = append(gaps.SkippedFiles, report.Skipped{File: out.Path(file.Path), Reason: content.Skipped})
		case content.IsPillar:
			summary.Pillars++
		case file.Role != model.NodeFile:
			summary.Classes++
			summary.UnusedClasses += countIf(!checked.HasMachines(file))
		}
		files = append(files, file)
	}
	explained := map[string]bool{}
	for _, f := range findings {
		for i := 0; i < len(f.Nodes) && f.Severity == finding.Error; i++ {
			explained[f.Nodes[i]] = true
		}
	}
	machines := checked.MachinesIncluding(files)
	for _, node := range machines {
		summary.Nodes++
		summary.DerivedNodes += countIf(node.Origin != inventory.File)
		if failure := checked.Failure(node); failure != nil {
			summary.FailingNodes++
			if node.Pillar.Failure() != nil && !explained[node.ID] && (node.Master == nil || !explained[node.Master.ID]) {
				summary.OtherFailures = append(summary.OtherFailures, fmt.Sprintf("%s at %s: %s", node.ID, out.Place(failure.Span), failure.Message))
			}
		}
		gaps.PartialNodes += countIf(node.Pillar.IsPartial())
	}
	gaps.References += rules.UnknownReferences(machines)
	gaps.NodeEntries += checked.Underived
	gaps.AbsentFormulas = append(gaps.AbsentFormulas, checked.AbsentFormulas()...)
}

func countIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
