package main

import (
	"os"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/cmd/k8s-pillar-ls/internal/report"
	"k8s-pillar-ls/internal/memory"
)

func formulasCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "formulas",
		Short: "List the formulas that the model uses, where each was found, and how to get the rest",
		Long: `List the formulas that the model uses, where each was found, and how to get the rest.

It fetches nothing. With --format shell it prints only the commands that would.`,
		Example: `  k8s-pillar-ls formulas
  k8s-pillar-ls formulas --format shell | sh`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	root, output := addRoot(command), addOutput(command, "text", namesOf(report.FormulaFormats)...)
	command.RunE = func(command *cobra.Command, _ []string) error {
		memory.TuneForCommand()
		snapshot, err := root.open()
		if err != nil {
			return err
		}
		formulas, err := snapshot.Formulas(command.Context())
		if err != nil {
			return err
		}
		list := report.FormulaList{Formulas: formulas, Folder: snapshot.FormulasFolder()}
		out := output.printer(os.Stdout)
		report.FormulaFormats[output.format.value](out, list)
		return out.Flush()
	}
	return command
}
