package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/internal/memory"
	"k8s-pillar-ls/internal/words"
)

func queryCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "query KEY:PATH",
		Short: "Show a value on each node, grouped, with the line that won",
		Long: `Show a value on each node, grouped, with the line that won.

A * stands for any text within one name of the path. Secrets are hidden, and form one group.
It exits with 1 if one of the nodes does not render.`,
		Example: `  k8s-pillar-ls query _param:kubernetes_version
  k8s-pillar-ls query 'kubernetes:*:network:*:enabled' --nodes 'ctl*'`,
		Args: exactly(1, "query takes one key, as in: query _param:cluster_vip_address --nodes 'ctl*'; put a * in quotes"),
	}
	root, output := addRoot(command), addOutput(command, "text", "text", "json")
	globs := command.Flags().StringSlice("nodes", nil, "ask only the nodes whose name fits one of these `GLOB`s")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("nodes", root.completeNodes))
	command.ValidArgsFunction = upTo(1, func(command *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		snapshot, err := root.open()
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		paths, _ := snapshot.CompleteQuery(command.Context(), typed, *globs) // there is then nothing to offer
		return completions(paths, typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	})
	command.RunE = func(command *cobra.Command, args []string) error {
		memory.TuneForCommand()
		snapshot, err := root.open()
		if err != nil {
			return err
		}
		query, err := snapshot.Query(command.Context(), args[0], *globs)
		if err != nil {
			return err
		}
		out, notes := output.printer(os.Stdout), output.printer(os.Stderr)
		out.Query(query, output.isJSON())
		if len(query.Failing) > 0 {
			notes.Line("Cannot render %s: %s. What resolves of them is counted; k8s-pillar-ls check shows why.",
				words.Count(len(query.Failing), "node"), words.List(query.Failing, 2))
		}
		if query.IsCutShort {
			notes.Line(cutShortNote)
		}
		return cmp.Or(out.Flush(), finish(notes, len(query.Failing) > 0 || query.IsCutShort))
	}
	return command
}
