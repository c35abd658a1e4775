package main

import (
	"strings"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/cmd/k8s-pillar-ls/internal/report"
)

// A rootFlag names the one model that a command is about.
type rootFlag struct{ dir string }

func addRoot(command *cobra.Command) *rootFlag {
	root := new(rootFlag)
	command.Flags().StringVar(&root.dir, "root", ".", "the model's root, or a folder in it")
	cobra.CheckErr(command.MarkFlagDirname("root"))
	return root
}

func (r *rootFlag) open() (*analysis.Snapshot, error) { return analysis.OpenModel(r.dir) }

func (r *rootFlag) completeNodes(command *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	snapshot, err := r.open()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	machines, _, _ := snapshot.ListMachines(command.Context()) // there is then nothing to offer
	var names []string
	for _, machine := range machines {
		names = append(names, machine.Name)
	}
	return completions(names, typed), cobra.ShellCompDirectiveNoFileComp
}

func (r *rootFlag) completeNodeAndKey(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return r.completeNodes(command, args, typed)
	}
	snapshot, err := r.open()
	if err != nil || len(args) > 1 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	paths, err := snapshot.CompletePath(command.Context(), args[0], typed)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return completions(paths, typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// completions returns the names that start with what is typed, less any that could upset a shell.
func completions(names []string, typed string) []cobra.Completion {
	var matches []cobra.Completion
	for _, name := range names {
		if strings.HasPrefix(name, typed) && report.Clean(name) == name && !strings.ContainsAny(name, "$`") {
			matches = append(matches, name)
		}
	}
	return matches
}
