package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"k8s-pillar-ls/analysis"
)

// The commands. All arguments are strings, and but for showMessage the first is the URI of a file or folder of the model.
const (
	listNodes      = "k8s-pillar-ls.listNodes"
	listClasses    = "k8s-pillar-ls.listClasses"
	pinNode        = "k8s-pillar-ls.pinNode"
	renderNode     = "k8s-pillar-ls.renderNode"
	listDeployed   = "k8s-pillar-ls.listDeployed"
	renderDeployed = "k8s-pillar-ls.renderDeployed"
	showPillar     = "k8s-pillar-ls.showPillar"
	planMigration  = "k8s-pillar-ls.planMigration"
	applyAction    = "k8s-pillar-ls.applyAction"
	showMessage    = "k8s-pillar-ls.showMessage"
)

// An order is one call of a command on a checked model. Its argument is the one after the URI.
type order struct {
	*server
	*question
	machines       []analysis.Machine
	argument       string
	hasArgument    bool
	secondArgument string
}

var commands = map[string]func(order, context.Context) (any, error){
	listNodes:      order.listNodes,
	listClasses:    order.listClasses,
	pinNode:        order.pinNode,
	renderNode:     order.renderNode,
	listDeployed:   order.listDeployed,
	renderDeployed: order.renderDeployed,
	showPillar:     order.showPillar,
	planMigration:  order.planMigration,
	applyAction:    order.applyAction,
	showMessage:    nil,
}

func command(title, name string, arguments ...string) protocol.Command {
	result := protocol.Command{Title: withoutLinks.Replace(title), Command: name}
	for _, argument := range arguments {
		encoded, _ := json.Marshal(argument) // a string always encodes
		result.Arguments = append(result.Arguments, encoded)
	}
	return result
}

func (s *server) executeCommand(params *protocol.ExecuteCommandParams) reply {
	arguments := make([]string, max(len(params.Arguments), 3))
	run, known := commands[params.Command]
	for i, argument := range params.Arguments {
		known = known && json.Unmarshal(argument, &arguments[i]) == nil
	}
	q := s.questionAbout(uri.URI(arguments[0]))
	return func(ctx context.Context) (any, error) {
		switch {
		case !known:
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s is no command of this server, or has an argument that is no string", params.Command)
		case params.Command == showMessage:
			s.showMessage(arguments[0])
			return nil, nil
		case q.project.Snapshot == nil:
			return nil, cmp.Or(q.project.Err, errors.New("this file is in no reclass model"))
		}
		machines, err := q.project.Snapshot.MachinesFor(ctx, q.path)
		if err != nil {
			return nil, err
		}
		return run(order{s, q, machines, arguments[1], len(params.Arguments) > 1, arguments[2]}, ctx)
	}
}

// planMigration returns the migration of the whole model, for the editor to preview and apply.
func (o order) planMigration(ctx context.Context) (any, error) {
	target := analysis.Layout(o.argument)
	if target != "" && target != analysis.CNIsLayout && target != analysis.EnabledLayout {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the layout must be %s or %s", analysis.CNIsLayout, analysis.EnabledLayout)
	}
	snapshot := o.project.Snapshot
	migration, err := snapshot.Migrate(ctx, target)
	if err != nil {
		return nil, err
	}
	edit, err := o.workspaceEdit(o.positions, migration.Rewrites)
	if err != nil {
		return nil, err
	}
	var patch strings.Builder
	for _, rewrite := range migration.Rewrites {
		text, _ := migration.Patch(rewrite, snapshot.Relative)
		patch.WriteString(text)
	}
	return map[string]any{
		"files": len(migration.Rewrites), "complete": migration.IsComplete(), "summary": migration.Summary(snapshot.Relative, false),
		"diff": patch.String(), "edit": edit,
	}, nil
}
