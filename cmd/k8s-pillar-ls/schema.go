package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/cmd/k8s-pillar-ls/internal/report"
	"k8s-pillar-ls/internal/memory"
	"k8s-pillar-ls/schema"
)

func schemaCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "schema [FORMULA]",
		Short:             "Print the JSON Schema of a formula's pillar or, without a name, of the network section",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	root := addRoot(command)
	addChoice(command, "format", "json", []string{"json"}, "output format")
	command.RunE = func(_ *cobra.Command, names []string) error {
		if len(names) == 0 {
			_, err := os.Stdout.WriteString(schema.NetworkJSON)
			return err
		}
		memory.Tune()
		export := analysis.BuiltinSchema
		snapshot, err := root.open()
		if err == nil {
			export = snapshot.Schema
		} else if !errors.Is(err, analysis.ErrNoModel) {
			return err
		}
		exported, err := export(names[0])
		if err != nil {
			return err
		}
		out := report.NewPrinter(os.Stdout, "", false)
		out.JSON(exported)
		return out.Flush()
	}
	return command
}
