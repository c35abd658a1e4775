package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/analysis/config"
	"k8s-pillar-ls/analysis/migrate"
	"k8s-pillar-ls/analysis/source"
	"k8s-pillar-ls/schema"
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
	to := addChoice(command, "to", "", []string{string(schema.CNIs), string(schema.Enabled)}, "the target layout (needed unless the config, the formula or the model says which)")
	write := command.Flags().Bool("write", false, "change the files")
	command.RunE = func(command *cobra.Command, args []string) error {
		migrations, err := planMigrations(command, args, schema.Layout(to.value))
		if err != nil {
			return err
		}
		if *write {
			var rewrites []source.Rewrite
			for _, migration := range migrations {
				rewrites = append(rewrites, migration.Rewrites...)
			}
			ctx, stop := holdSignals(command.Context())
			defer stop()
			if err := source.WriteAll(ctx, rewrites); err != nil {
				return err
			}
		}
		return printMigrations(output, migrations, *write)
	}
	return command
}

func planMigrations(command *cobra.Command, args []string, to schema.Layout) ([]*analysis.Migration, error) {
	scope, err := openScope(args)
	if err != nil {
		return nil, err
	}
	var migrations []*analysis.Migration
	for _, snapshot := range scope.snapshots {
		checked, err := snapshot.Check(command.Context(), nil)
		if err != nil {
			return nil, err
		}
		wants := func(path string) bool { return scope.holds(snapshot.Model, path) && !snapshot.Config.Excludes(path) }
		migration, err := checked.Migrate(command.Context(), migrate.Request{To: to, Wants: wants})
		if errors.As(err, new(*migrate.UndecidedError)) {
			return nil, fmt.Errorf("%w. Choose with --to enabled or --to cnis, or set layout in %s", err, config.FileName)
		}
		if err != nil {
			return nil, err
		}
		migrations = append(migrations, migration)
	}
	return migrations, scope.requireFiles("migrate")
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
	for _, migration := range migrations {
		out.MigrationSummary(migration, written)
		if !written && len(migration.Rewrites) > 0 {
			out.Line("No file is changed yet; --write does it.")
		}
	}
	if !hasContext {
		out.Line("The patch leaves out lines of context that may hold secrets, so git apply needs --unidiff-zero.")
	}
	return finish(out, incomplete)
}
