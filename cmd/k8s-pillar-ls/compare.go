package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/memory"
	"k8s-pillar-ls/internal/words"
)

func compareCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "compare NODE NODE",
		Short: "Show what differs between two nodes, with the lines responsible",
		Long: `Show what differs between two nodes, with the lines responsible.

Secrets are hidden. It exits with 1 only if one of the two does not render.`,
		Example: `  k8s-pillar-ls compare ctl01.prod.local ctl01.test.local`,
		Args:    exactly(2, "compare takes two nodes, as in: compare ctl01.prod.local ctl02.prod.local"),
	}
	root, output := addRoot(command), addOutput(command, "text", "text", "json")
	command.ValidArgsFunction = upTo(2, root.completeNodes)
	command.RunE = func(command *cobra.Command, args []string) error {
		memory.TuneForCommand()
		snapshot, err := root.open()
		if err != nil {
			return err
		}
		comparison, err := snapshot.Compare(command.Context(), args[0], args[1])
		if err != nil {
			return err
		}
		out, notes := output.printer(os.Stdout), output.printer(os.Stderr)
		out.Comparison(comparison, output.isJSON())
		for i, failure := range comparison.Failures {
			notes.Failure(args[i], failure)
		}
		if len(comparison.Absent) > 0 {
			notes.Line("Not compared, because they are not in the checkout: %s.", words.List(comparison.Absent, 3))
		} else if comparison.IsPartial {
			notes.Line("Not compared: what the files of these nodes that cannot be read in full may set.")
		}
		return cmp.Or(out.Flush(), finish(notes, comparison.Failures != [2]*analysis.Failure{}))
	}
	return command
}
