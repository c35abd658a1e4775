package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/analysis/ide"
	"k8s-pillar-ls/analysis/migrate"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/suggest"
	"k8s-pillar-ls/schema"
)

// The commands. All arguments are strings, and but for showMessage the first is the URI of a file or folder of the model.
const (
	listNodes     = "k8s-pillar-ls.listNodes"
	pinNode       = "k8s-pillar-ls.pinNode"
	renderNode    = "k8s-pillar-ls.renderNode"
	showPillar    = "k8s-pillar-ls.showPillar"
	planMigration = "k8s-pillar-ls.planMigration"
	showMessage   = "k8s-pillar-ls.showMessage"
)

// An order is one call of a command on a checked model. Its argument is the one after the URI.
type order struct {
	*server
	*question
	report      *analysis.Report
	argument    string
	hasArgument bool
}

var commands = map[string]func(order, context.Context) (any, error){
	listNodes:     order.listNodes,
	pinNode:       order.pinNode,
	renderNode:    order.renderNode,
	showPillar:    order.showPillar,
	planMigration: order.planMigration,
	showMessage:   nil,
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
	arguments := make([]string, max(len(params.Arguments), 2))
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
		report, err := q.project.Snapshot.Check(ctx, nil)
		if err != nil {
			return nil, err
		}
		return run(order{s, q, report, arguments[1], len(params.Arguments) > 1}, ctx)
	}
}

func (s *server) showMessage(text string) {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = withoutLinks.Replace(line)
	}
	// The space is for the editors that drop line breaks.
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: protocol.MessageTypeInfo, Message: strings.Join(lines, " \n")})
}

// candidates returns the machines that include the file, or all if there are none.
func (o order) candidates() []*model.Node {
	if o.file != nil && o.report.HasMachines(o.file) {
		return o.report.Including(o.file.Path)
	}
	return o.report.Machines
}

func (o order) listNodes(context.Context) (any, error) {
	type entry struct {
		Name         string `json:"name"`
		Origin       string `json:"origin"`
		Cluster      string `json:"cluster"`
		IncludesFile bool   `json:"includesFile"`
	}
	var own, others []entry
	for _, node := range o.report.Machines {
		if e := (entry{node.ID, string(node.Origin), node.Cluster, o.file != nil && o.report.Merges(node, o.file)}); e.IncludesFile {
			own = append(own, e)
		} else {
			others = append(others, e)
		}
	}
	return map[string]any{"root": uri.File(o.project.Root), "pinned": o.project.Pinned, "nodes": slices.Concat([]entry{}, own, others)}, nil
}

// chosenNode returns the node that the argument names. Without one it asks the user, and returns nil if they decline.
func (o order) chosenNode(ctx context.Context, prompt string) (*model.Node, error) {
	name, candidates := o.argument, model.IDs(o.candidates())
	if name == "" && len(candidates) == 1 {
		name = candidates[0]
	} else if name == "" {
		question := &protocol.ShowMessageRequestParams{Type: protocol.MessageTypeInfo, Message: prompt}
		for _, id := range candidates {
			question.Actions = append(question.Actions, protocol.MessageActionItem{Title: id})
		}
		var answer *protocol.MessageActionItem
		if _, err := o.conn.Call(ctx, protocol.MethodWindowShowMessageRequest, question, &answer); err != nil || answer == nil {
			return nil, err
		}
		name = answer.Title
	}
	if node := o.report.Machine(name); node != nil {
		return node, nil
	}
	return nil, fmt.Errorf("there is no node %s%s", name, analysis.DidYouMean(suggest.Several(name, slices.Values(model.IDs(o.report.Machines)))))
}

// pinNode unpins for an empty name.
func (o order) pinNode(ctx context.Context) (any, error) {
	name := ""
	if !o.hasArgument || o.argument != "" {
		node, err := o.chosenNode(ctx, "Show values for which node?")
		if node == nil {
			return nil, err
		}
		name = node.ID
	}
	o.workspace.Pin(o.project.Root, name)
	o.publisher.wake()
	return nil, nil
}

func (o order) nodeToShow(ctx context.Context) (*model.Node, error) {
	if pinned := o.report.Machine(o.project.Pinned); o.argument == "" && slices.Contains(o.candidates(), pinned) {
		return pinned, nil
	}
	return o.chosenNode(ctx, "Show the pillar of which node?")
}

func (o order) renderNode(ctx context.Context) (any, error) {
	node, err := o.nodeToShow(ctx)
	if node == nil {
		return nil, err
	}
	return map[string]string{"node": node.ID, "text": ide.RenderedPillar(o.report.Model, node)}, nil
}

// showPillar is for editors without a plugin: it opens the text as a temporary file.
func (o order) showPillar(ctx context.Context) (any, error) {
	node, err := o.nodeToShow(ctx)
	if node == nil {
		return nil, err
	}
	path, err := o.scratch.write(node.ID, ide.RenderedPillar(o.report.Model, node))
	if err != nil {
		return nil, err
	}
	if o.client.Window.ShowDocument.Support {
		o.tell(protocol.MethodWindowShowDocument, &protocol.ShowDocumentParams{URI: uri.File(path), TakeFocus: new(true)})
	} else {
		o.showMessage("The rendered pillar is in " + path)
	}
	return map[string]any{"uri": uri.File(path)}, nil
}

// planMigration returns the migration of the whole model, for the editor to preview and apply.
func (o order) planMigration(ctx context.Context) (any, error) {
	target := schema.Layout(o.argument)
	if target != "" && !slices.Contains(schema.Layouts, target) {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the layout must be %s or %s", schema.CNIs, schema.Enabled)
	}
	settings := o.report.Config
	migration, err := o.report.Migrate(ctx, migrate.Request{To: target, Wants: func(path string) bool { return !settings.Excludes(path) }})
	if err != nil {
		return nil, err
	}
	var patch strings.Builder
	for _, rewrite := range migration.Rewrites {
		text, _ := migration.Patch(rewrite, settings.Relative(rewrite.File.Path))
		patch.WriteString(text)
	}
	return map[string]any{
		"files": len(migration.Rewrites), "complete": migration.IsComplete(), "summary": migration.Summary(settings.Relative, false),
		"diff": patch.String(), "edit": o.workspaceEdit(o.positions, migration.Rewrites),
	}, nil
}
