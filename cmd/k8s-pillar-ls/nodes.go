package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis/model"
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
		snapshot, err := root.openWhole()
		if err != nil {
			return err
		}
		nodes, err := snapshot.ListMachines(command.Context())
		if err != nil {
			return err
		}
		if len(nodes) == 0 {
			return noNodes(snapshot.Model)
		}
		out := output.printer(os.Stdout)
		out.Nodes(nodes, output.isJSON())
		notes, isCutShort := output.printer(os.Stderr), model.MayBeCutShort(nodes)
		if isCutShort {
			notes.Line(cutShortNote)
		}
		return cmp.Or(out.Flush(), finish(notes, isCutShort))
	}
	return command
}
