package main

import (
	"cmp"
	"os"

	"k8s-pillar-ls/internal/memory"

	"github.com/spf13/cobra"
)

const cutShortNote = "Nodes past a limit are left out [limit-exceeded]. k8s-pillar-ls check shows where."

func nodesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "nodes",
		Short:             "List the nodes: those with a file, and those that Salt would generate",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	root, output := addRoot(command), addOutput(command, "text", "text", "json")
	command.RunE = func(command *cobra.Command, _ []string) error {
		memory.TuneForCommand()
		snapshot, err := root.open()
		if err != nil {
			return err
		}
		nodes, isCutShort, err := snapshot.ListMachines(command.Context())
		if err != nil {
			return err
		}
		out, notes := output.printer(os.Stdout), output.printer(os.Stderr)
		out.Nodes(nodes, output.isJSON())
		if isCutShort {
			notes.Line(cutShortNote)
		}
		return cmp.Or(out.Flush(), finish(notes, isCutShort))
	}
	return command
}
