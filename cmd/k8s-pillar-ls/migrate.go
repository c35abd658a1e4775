package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/memory"
)

const (
	notWrittenNote = "No file is changed yet; --write does it."
	noContextNote  = "The patch leaves out lines of context that may hold secrets, so git apply needs --unidiff-zero."
)

func migrateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "migrate [PATH...]",
		Short: "Move network sections to a current layout, after proving that no node changes",
		Long: `Move network sections to a current layout, after proving that no node changes.

Every class that shares a node with the given paths is migrated with them. Without --write
the changes are printed as a unified diff, and the summary goes to standard error.`,
		Example: `  k8s-pillar-ls migrate --to enabled
  k8s-pillar-ls migrate --to enabled --write`,
	}
	output := addOutput(command, "text", "text", "json")
	to := addChoice(command, "to", "", []string{string(analysis.CNIsLayout), string(analysis.EnabledLayout)}, "the target layout (needed unless the config, the formula or the model says which)")
	write := command.Flags().Bool("write", false, "change the files")
	command.RunE = func(command *cobra.Command, args []string) error {
		memory.TuneForCommand()
		scope, err := analysis.OpenScope(args)
		if err != nil {
			return err
		}
		migrations, err := scope.Migrate(command.Context(), analysis.Layout(to.value))
		if err != nil {
			return err
		}
		if *write {
			ctx, stop := holdSignals(command.Context())
			defer stop()
			if err := scope.Write(ctx, migrations); err != nil {
				return err
			}
		}
		return printMigrations(output, migrations, *write)
	}
	return command
}

func printMigrations(output output, migrations []*analysis.Migration, written bool) error {
	out := output.printer(os.Stdout)
	incomplete := slices.ContainsFunc(migrations, func(m *analysis.Migration) bool { return !m.IsComplete() })
	if output.isJSON() {
		out.MigrationsJSON(migrations, written)
		return finish(out, incomplete)
	}
	hasContext := true
	if !written {
		for _, migration := range migrations {
			hasContext = out.Patch(migration) && hasContext
		}
		if err := out.Flush(); err != nil {
			return err
		}
		out = output.printer(os.Stderr)
	}
	isIdle := func(m *analysis.Migration) bool { return len(m.Rewrites) == 0 && m.IsComplete() }
	if busy := slices.DeleteFunc(slices.Clone(migrations), isIdle); len(busy) > 0 {
		migrations = busy
	}
	for _, migration := range migrations {
		out.MigrationSummary(migration, written)
		if !written && len(migration.Rewrites) > 0 {
			out.Line(notWrittenNote)
		}
	}
	if !hasContext {
		out.Line(noContextNote)
	}
	return finish(out, incomplete)
}
