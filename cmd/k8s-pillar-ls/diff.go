package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis/compare"
	"k8s-pillar-ls/analysis/display"
	"k8s-pillar-ls/analysis/revision"
	"k8s-pillar-ls/cmd/k8s-pillar-ls/internal/report"
)

func diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff [REV]",
		Short: "Show what changed on each node between a git revision (default HEAD) and the working tree",
		Long: `Show what changed on each node between a git revision (default HEAD) and the working tree.

For another branch it starts from the last commit that the two share.
It exits with 1 only when a node that rendered, or a new one, does not render now.`,
		Example: `  k8s-pillar-ls diff
  k8s-pillar-ls diff origin/main --format markdown`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	root, output := addRoot(command), addOutput(command, "text", namesOf(report.DiffFormats)...)
	exact := command.Flags().Bool("exact", false, "start from REV itself, not from the last commit that it shares with HEAD")
	showSecrets := command.Flags().Bool("show-secrets", false, "print every value, for a private terminal")
	command.RunE = func(command *cobra.Command, args []string) error {
		snapshot, err := root.openWhole()
		if err != nil {
			return err
		}
		name := append(args, "HEAD")[0]
		earlier, err := revision.Open(snapshot.Config.Root, name, snapshot.ServiceFolder(), *exact)
		if err != nil {
			return err
		}
		if earlier.IsMergeBase {
			name = fmt.Sprintf("%.12s, the merge base with %s", earlier.Commit, name)
		}
		result, err := compare.Against(command.Context(), snapshot.Model, earlier)
		if err != nil {
			err = fmt.Errorf("at %s: %w", name, err)
		}
		err = cmp.Or(earlier.Close(), err)
		switch {
		case err != nil:
			return err
		case result.Compared+len(result.Nodes) == 0 && result.StillFailing > 0:
			return errors.New("nothing to compare, since no node renders on either side; k8s-pillar-ls check shows why")
		case result.Compared+len(result.Nodes) == 0:
			return noNodes(snapshot.Model)
		}
		out := output.printer(os.Stdout)
		diff := report.Diff{Result: result, Revision: name, Doubtful: earlier.Doubtful(), Secrecy: result.Secrecy}
		if *showSecrets {
			diff.Secrecy = display.Reveal
		}
		report.DiffFormats[output.format.value](out, diff)
		return finish(out, result.BreaksNodes())
	}
	return command
}
