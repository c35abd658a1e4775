package main

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/cmd/k8s-pillar-ls/internal/report"
	"k8s-pillar-ls/internal/memory"
	"k8s-pillar-ls/internal/words"
)

func renderCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "render [NODE...]",
		Short: "Print nodes as reclass resolves them, secrets included",
		Long: `Print nodes as reclass resolves them, secrets included.

Without a name it prints every node but the stand-ins for machines that register later.`,
	}
	root, output := addRoot(command), addOutput(command, "yaml", "yaml", "json")
	isDeployed := command.Flags().Bool("deployed", false, "print the states and files that the formulas make, instead of the pillar")
	command.ValidArgsFunction = root.completeNodes
	command.RunE = func(command *cobra.Command, names []string) error {
		if len(names) == 0 {
			memory.TuneForCommand()
		} else {
			memory.Tune()
		}
		snapshot, err := root.open()
		if err != nil {
			return err
		}
		rendering, err := snapshot.Render(command.Context(), names)
		if err != nil {
			return err
		}
		if *isDeployed {
			return printDeployed(command.Context(), output, snapshot, rendering)
		}
		out, notes := output.printer(os.Stdout), output.printer(os.Stderr)
		out.Render(command.Context(), rendering.Nodes, output.isJSON())
		hasFaults := noteShortfalls(notes, rendering)
		return cmp.Or(out.Flush(), finish(notes, hasFaults))
	}
	return command
}

func printDeployed(ctx context.Context, output output, snapshot *analysis.Snapshot, rendering *analysis.Rendering) error {
	deployer, err := snapshot.Deployer()
	if err != nil {
		return err
	}
	out, notes := output.printer(os.Stdout), output.printer(os.Stderr)
	failing := out.Deployed(ctx, deployer, rendering.Nodes, output.isJSON())
	if failing > 0 {
		notes.Line("Salt would fail on %s. k8s-pillar-ls check shows why.", words.Count(failing, "node"))
	}
	if rendering.IsCutShort {
		notes.Line(cutShortNote)
	}
	return cmp.Or(out.Flush(), finish(notes, failing > 0 || rendering.IsCutShort))
}

func noteShortfalls(notes *report.Printer, rendering *analysis.Rendering) (hasFaults bool) {
	failing, incomplete := 0, 0
	for _, node := range rendering.Nodes {
		if node.Failure != nil {
			failing++
		} else if node.IsIncomplete {
			incomplete++
		}
	}
	if incomplete > 0 {
		notes.Line("Incomplete: %s. What is absent or cannot be read is left out, and may override any value. References into it stay as they are written.", words.Count(incomplete, "node"))
	}
	if failing > 0 {
		notes.Line("Not rendered: %s. k8s-pillar-ls check shows why.", words.Count(failing, "node"))
	}
	if rendering.IsCutShort {
		notes.Line(cutShortNote)
	}
	return failing > 0 || rendering.IsCutShort
}
