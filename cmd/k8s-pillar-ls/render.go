package main

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis/inventory"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/words"
)

func renderCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "render [NODE...]",
		Short: "Print nodes as reclass resolves them, secrets included",
		Long: `Print nodes as reclass resolves them, secrets included.

Without a name it prints every node but the stand-ins for machines that register later.`,
	}
	root, output := addRoot(command), addOutput(command, "yaml", "yaml", "json")
	command.ValidArgsFunction = root.completeNodes
	command.RunE = func(command *cobra.Command, names []string) error {
		open := root.open
		if len(names) == 0 {
			open = root.openWhole
		}
		snapshot, err := open()
		if err != nil {
			return err
		}
		nodes, isCutShort, err := nodesToRender(command.Context(), snapshot.Model, names)
		if err != nil {
			return err
		}
		out, notes := output.printer(os.Stdout), output.printer(os.Stderr)
		out.Render(command.Context(), snapshot.Model, nodes, output.isJSON())
		failing, incomplete := 0, 0
		for _, node := range nodes {
			if snapshot.Failure(node) != nil {
				failing++
			} else if node.Pillar.IsPartial() || slices.ContainsFunc(node.Pillar.Absent(), func(i reclass.Include) bool { return !i.Ignored }) {
				incomplete++
			}
		}
		if incomplete > 0 {
			notes.Line("Incomplete: %s. Absent service classes are skipped, and references into them stay as they are written.", words.Count(incomplete, "node"))
		}
		if failing > 0 {
			notes.Line("Not rendered: %s. k8s-pillar-ls check shows why.", words.Count(failing, "node"))
		}
		if isCutShort {
			notes.Line(cutShortNote)
		}
		return cmp.Or(out.Flush(), finish(notes, failing > 0 || isCutShort))
	}
	return command
}

func nodesToRender(ctx context.Context, m *model.Model, names []string) (nodes []*model.Node, isCutShort bool, err error) {
	if len(names) > 0 {
		slices.Sort(names)
		nodes, err = resolveNodes(ctx, m, slices.Compact(names))
		return nodes, false, err
	}
	nodes, err = m.ResolveMachines(ctx)
	isCutShort = model.MayBeCutShort(nodes)
	nodes = slices.DeleteFunc(nodes, func(node *model.Node) bool {
		return node.Origin == inventory.Mapping || node.ID != node.Pillar.Node.Name
	})
	if err == nil && len(nodes) == 0 {
		err = noNodes(m)
	}
	return slices.CompactFunc(nodes, func(a, b *model.Node) bool { return a.ID == b.ID }), isCutShort, err
}
