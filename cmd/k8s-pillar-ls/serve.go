package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/cmd/k8s-pillar-ls/internal/lsp"
	"k8s-pillar-ls/internal/memory"
)

func serveCommand() *cobra.Command {
	var path string
	var beside []string
	command := &cobra.Command{
		Use:               "serve",
		Short:             "Serve the Language Server Protocol on standard input and output",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			if path != "" {
				return printModelOf(path, beside)
			}
			afterWork := memory.TuneForServer()
			if orderly := lsp.Serve(command.Context(), os.Stdin, os.Stdout, version(), afterWork); !orderly {
				return exitStatus(1)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.Bool("stdio", true, "accepted for the editors that pass it; there is no other transport")
	flags.StringVar(&path, "locate", "", "print the root of the model that `PATH` belongs to, as JSON, and do not serve")
	flags.StringArrayVar(&beside, "beside", nil, "with --locate: a template also belongs to the model at `ROOT` if that uses its formula")
	// They are for the authors of editor plugins.
	cobra.CheckErr(errors.Join(flags.MarkHidden("locate"), flags.MarkHidden("beside")))
	return command
}

// printModelOf prints null for a path that is none of the server's business.
func printModelOf(path string, beside []string) error {
	paths := append([]string{path}, beside...)
	for i := range paths {
		absolute, err := filepath.Abs(paths[i])
		if err != nil {
			return err
		}
		paths[i] = absolute
	}
	var answer map[string]string
	if root, found := analysis.FindModel(paths[0], paths[1:]); found {
		answer = map[string]string{"root": root}
	}
	return json.NewEncoder(os.Stdout).Encode(answer)
}
