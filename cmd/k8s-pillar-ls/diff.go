package main

import (
	"os"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/cmd/k8s-pillar-ls/internal/report"
	"k8s-pillar-ls/internal/memory"
)

func diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff [REV]",
		Short: "Show what changed on each node between a git revision (default HEAD) and the working tree",
		Long: `Show what changed on each node between a git revision (default HEAD) and the working tree.

For another branch it starts from the last commit that the two share.
It exits with 1 only when a node that rendered, or a new one, does not render now.`,
		Example: `  k8s-pillar-ls diff
  k8s-pillar-ls diff origin/main --format markdown`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	root, output := addRoot(command), addOutput(command, "text", namesOf(report.DiffFormats)...)
	request := analysis.DiffRequest{Revision: "HEAD"}
	command.Flags().BoolVar(&request.IsExact, "exact", false, "start from REV itself, not from the last commit that it shares with HEAD")
	command.Flags().BoolVar(&request.ShowsSecrets, "show-secrets", false, "print every value, for a private terminal")
	command.Flags().BoolVar(&request.IsDeployed, "deployed", false, "compare the states and files that the formulas make, instead of the values")
	command.RunE = func(command *cobra.Command, args []string) error {
		memory.TuneForCommand()
		snapshot, err := root.open()
		if err != nil {
			return err
		}
		if len(args) > 0 {
			request.Revision = args[0]
		}
		diff, err := snapshot.Diff(command.Context(), request)
		if err != nil {
			return err
		}
		out := output.printer(os.Stdout)
		report.DiffFormats[output.format.value](out, diff)
		return finish(out, diff.BreaksNodes)
	}
	return command
}
