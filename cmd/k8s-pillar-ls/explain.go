package main

import (
	"cmp"
	"os"

	"k8s-pillar-ls/internal/memory"

	"github.com/spf13/cobra"
)

func explainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "explain NODE KEY:PATH",
		Short:   "Show where a value comes from: its references, the line that won and those that it overrode",
		Example: `  k8s-pillar-ls explain ctl01.prod.local _param:cluster_vip_address`,
		Args:    exactly(2, "explain takes a node and a key, as in: explain ctl01.prod.local _param:cluster_vip_address"),
	}
	root, output := addRoot(command), addOutput(command, "text", "text", "json")
	command.ValidArgsFunction = root.completeNodeAndKey
	command.RunE = func(_ *cobra.Command, args []string) error {
		memory.Tune()
		snapshot, err := root.open()
		if err != nil {
			return err
		}
		explanation, failure, err := snapshot.Explain(command.Context(), args[0], args[1])
		out, notes := output.printer(os.Stdout), output.printer(os.Stderr)
		notes.Failure(args[0], failure)
		if err != nil {
			return cmp.Or(notes.Flush(), err)
		}
		out.Explanation(args[0], explanation, output.isJSON())
		return cmp.Or(out.Flush(), finish(notes, failure != nil))
	}
	return command
}
