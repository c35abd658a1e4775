package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
)

// exactly requires a number of arguments, and says how the command is used where cobra would only count.
func exactly(count int, usage string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != count {
			return errors.New(usage)
		}
		return nil
	}
}

// upTo completes only so many arguments.
func upTo(count int, complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) >= count {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(command, args, typed)
	}
}

// completeClassFolders offers the names of classes and of their folders, one part further than what is typed.
func (r *rootFlag) completeClassFolders(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if isPath(typed) {
		return nil, cobra.ShellCompDirectiveDefault
	}
	snapshot, err := r.open()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var names []string
	for _, name := range snapshot.MovableNames() {
		if strings.Count(name, ".") == strings.Count(typed, ".") {
			names = append(names, name)
		}
	}
	return completions(names, typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
