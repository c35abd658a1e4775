package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/cmd/k8s-pillar-ls/internal/report"
	"k8s-pillar-ls/internal/memory"
)

func graphCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "graph NODE|CLASS",
		Short: "Draw how a node or a class comes by its classes, as a tree, Mermaid or DOT",
		Long: `Draw how a node or a class comes by its classes, as a tree, Mermaid or DOT.

The numbers are the order in which reclass merges the classes, so a higher one wins over a lower.
The path of a class's file will do for its name.`,
		Example: `  k8s-pillar-ls graph ctl01.prod.local --depth 2
  k8s-pillar-ls graph system.kubernetes.pool --format dot | dot -Tsvg > pool.svg`,
		Args: exactly(1, "graph takes one node or class, as in: graph ctl01.prod.local"),
	}
	root, output := addRoot(command), addOutput(command, "text", namesOf(report.GraphFormats)...)
	depth := command.Flags().Uint("depth", 0, "draw only so many levels of includes")
	command.ValidArgsFunction = upTo(1, func(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		nodes, _ := root.completeNodes(command, args, typed)
		classes, directive := root.completeClassFolders(command, args, typed)
		return append(nodes, classes...), directive
	})
	command.RunE = func(command *cobra.Command, args []string) error {
		memory.Tune()
		snapshot, err := root.open()
		name := args[0]
		if isPath(name) {
			var pathErr error
			name, pathErr = filepath.Abs(name)
			err = errors.Join(err, pathErr)
		}
		if err != nil {
			return err
		}
		graph, failure, err := snapshot.Graph(command.Context(), name)
		if err != nil {
			return err
		}
		out, notes := output.printer(os.Stdout), output.printer(os.Stderr)
		if *depth > 0 {
			graph = graph.DownTo(int(*depth))
		}
		report.GraphFormats[output.format.value](out, graph)
		notes.Failure(name, failure)
		return cmp.Or(out.Flush(), finish(notes, failure != nil))
	}
	return command
}
