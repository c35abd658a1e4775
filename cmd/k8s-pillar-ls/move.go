package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/memory"
)

func moveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "move OLD.CLASS NEW.CLASS",
		Short: "Move a class or a folder of classes with every include, after proving that no node changes",
		Long: `Move a class or a folder of classes with every include, after proving that no node changes.

A name covers the class and the folder of that name. A * in both names stands for any one part.
Two paths, with a slash in each, will do as well. A cluster's folder takes its cluster_name along,
and the summary lists the values that change with it.

Without --write the changes are printed as a patch, and the summary goes to standard error.`,
		Example: `  k8s-pillar-ls move system.kubernetes.pool system.kubernetes.worker
  k8s-pillar-ls move 'cluster.*.kubernetes.compute' 'cluster.*.kubernetes.worker' --write`,
		Args: exactly(2, "move takes an old and a new name, as in: move system.ntp system.time.ntp"),
	}
	root, output := addRoot(command), addOutput(command, "text", "text", "json")
	write := command.Flags().Bool("write", false, "change the files")
	command.ValidArgsFunction = upTo(2, root.completeClassFolders)
	command.RunE = func(command *cobra.Command, args []string) error {
		memory.TuneForCommand()
		snapshot, err := root.open()
		if err != nil {
			return err
		}
		move, err := planMove(command.Context(), snapshot, args[0], args[1])
		if err != nil {
			return err
		}
		if *write {
			ctx, stop := holdSignals(command.Context())
			defer stop()
			if err := move.Write(ctx); err != nil {
				return err
			}
		}
		return printMove(output, move, *write)
	}
	return command
}

func isPath(argument string) bool { return strings.Contains(filepath.ToSlash(argument), "/") }

func planMove(ctx context.Context, snapshot *analysis.Snapshot, from, to string) (*analysis.ClassMove, error) {
	if isPath(from) != isPath(to) {
		return nil, errors.New("give two class names, with dots between the folders, or two paths")
	}
	if !isPath(from) {
		return snapshot.MoveClass(ctx, from, to)
	}
	absoluteFrom, fromErr := filepath.Abs(from)
	absoluteTo, toErr := filepath.Abs(to)
	if err := errors.Join(fromErr, toErr); err != nil {
		return nil, err
	}
	// As for mv, a folder that exists is the place to move into.
	if info, err := os.Stat(to); err == nil && info.IsDir() {
		absoluteTo = filepath.Join(absoluteTo, filepath.Base(absoluteFrom))
	}
	move, err := snapshot.MovePaths(ctx, []analysis.PathMove{{From: absoluteFrom, To: absoluteTo}})
	if err == nil && len(move.Rewrites) == 0 {
		return nil, fmt.Errorf("cannot move %s: it is no class and no folder of classes, or is there already", from)
	}
	return move, err
}

func printMove(output output, move *analysis.ClassMove, isWritten bool) error {
	out := output.printer(os.Stdout)
	switch {
	case output.isJSON():
		out.MoveJSON(move, isWritten)
		return out.Flush()
	case isWritten:
		out.MoveSummary(move, true)
		return out.Flush()
	}
	hasContext := out.MovePatch(move)
	if err := out.Flush(); err != nil {
		return err
	}
	notes := output.printer(os.Stderr)
	notes.MoveSummary(move, false)
	notes.Line(notWrittenNote)
	if !hasContext {
		notes.Line(noContextNote)
	}
	return notes.Flush()
}
