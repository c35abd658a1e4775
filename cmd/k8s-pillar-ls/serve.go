package main

import (
	"os"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/cmd/k8s-pillar-ls/internal/lsp"
	"k8s-pillar-ls/internal/memory"
)

func serveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "serve",
		Short:             "Serve the Language Server Protocol on standard input and output",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			afterWork := memory.TuneForServer()
			if orderly := lsp.Serve(command.Context(), os.Stdin, os.Stdout, version(), afterWork); !orderly {
				return exitStatus(1)
			}
			return nil
		},
	}
	command.Flags().Bool("stdio", true, "accepted for the editors that pass it; there is no other transport")
	return command
}
