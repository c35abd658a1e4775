package main

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/analysis/reclass"
)

func explainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "explain NODE KEY:PATH",
		Short:   "Show where a value comes from: its references, the line that won and those that it overrode",
		Example: `  k8s-pillar-ls explain ctl01.prod.local _param:cluster_vip_address`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("explain takes a node and a key, as in: explain ctl01.prod.local _param:cluster_vip_address")
			}
			return nil
		},
	}
	root, output := addRoot(command), addOutput(command, "text", "text", "json")
	command.ValidArgsFunction = root.completeNodeAndKey
	command.RunE = func(_ *cobra.Command, args []string) error {
		snapshot, err := root.open()
		if err != nil {
			return err
		}
		nodes, err := resolveNodes(command.Context(), snapshot.Model, args[:1])
		if err != nil {
			return err
		}
		explanation, err := analysis.Explain(nodes[0], args[1])
		out, notes := output.printer(os.Stdout), output.printer(os.Stderr)
		failure := snapshot.Failure(nodes[0])
		if failure != nil {
			notes.Line("reclass cannot render %s: %s: %s [%s]", nodes[0].ID, notes.Place(failure.Span), failure.Message, failure.Rule)
		}
		if err != nil {
			return cmp.Or(notes.Flush(), err)
		}
		out.Explanation(snapshot.Model, nodes[0], explanation, output.isJSON())
		return cmp.Or(out.Flush(), finish(notes, failure != nil))
	}
	return command
}

func (r *rootFlag) completeNodeAndKey(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return r.completeNodes(command, args, typed)
	}
	snapshot, err := r.open()
	if err != nil || len(args) > 1 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	nodes, err := snapshot.ResolveNamed(command.Context(), args)
	if err != nil || nodes[0] == nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	node := nodes[0]
	options := node.Pillar.Options
	path := options.SplitPath(typed)
	parent := strings.TrimSuffix(typed, path[len(path)-1])
	var keys []string
	for member := range node.Pillar.Get(path[:len(path)-1]...).Items() {
		keys = append(keys, parent+member.Name())
		if member.Kind() == reclass.Map {
			keys[len(keys)-1] += options.Delimiter
		}
	}
	return completions(slices.Values(keys), typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
