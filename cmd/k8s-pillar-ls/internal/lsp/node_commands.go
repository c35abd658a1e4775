package lsp

import (
	"context"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/suggest"
)

func namesOf(machines []analysis.Machine) []string {
	names := make([]string, len(machines))
	for i, machine := range machines {
		names[i] = machine.Name
	}
	return names
}

// candidates returns the machines that include the file, or all if there are none.
func (o order) candidates() []string {
	own := slices.DeleteFunc(slices.Clone(o.machines), func(machine analysis.Machine) bool { return !machine.IncludesFile })
	if len(own) == 0 {
		return namesOf(o.machines)
	}
	return namesOf(own)
}

func (o order) listNodes(context.Context) (any, error) {
	type entry struct {
		Name         string            `json:"name"`
		Origin       string            `json:"origin"`
		Cluster      string            `json:"cluster"`
		IncludesFile bool              `json:"includesFile"`
		Place        protocol.Location `json:"place"`
	}
	var own, others []entry
	for _, machine := range o.machines {
		e := entry{machine.Name, machine.Origin, machine.Cluster, machine.IncludesFile, o.location(machine.Place)}
		if e.IncludesFile {
			own = append(own, e)
		} else {
			others = append(others, e)
		}
	}
	return map[string]any{"root": uri.File(o.project.Root), "pinned": o.project.Pinned, "nodes": slices.Concat([]entry{}, own, others)}, nil
}

// chosenNode returns the node that the argument names. Without one it asks the user, and returns "" if they decline.
func (o order) chosenNode(ctx context.Context, prompt string) (string, error) {
	name, candidates := o.argument, o.candidates()
	if name == "" && len(candidates) == 1 {
		name = candidates[0]
	} else if name == "" {
		chosen, err := o.choose(ctx, prompt, candidates...)
		if chosen == "" {
			return "", err
		}
		name = chosen
	}
	if names := namesOf(o.machines); !slices.Contains(names, name) {
		return "", fmt.Errorf("there is no node %s%s", name, suggest.DidYouMean(suggest.Several(name, slices.Values(names))))
	}
	return name, nil
}

// pinNode unpins for an empty name.
func (o order) pinNode(ctx context.Context) (any, error) {
	name := ""
	if !o.hasArgument || o.argument != "" {
		chosen, err := o.chosenNode(ctx, "Show values for which node?")
		if chosen == "" {
			return nil, err
		}
		name = chosen
	}
	o.workspace.Pin(o.project.Root, name)
	o.publisher.wake()
	return nil, nil
}

// pillarToShow returns "" for the name if the user declines to choose a node.
func (o order) pillarToShow(ctx context.Context) (name, text string, err error) {
	name = o.project.Pinned
	if o.argument != "" || !slices.Contains(o.candidates(), name) {
		name, err = o.chosenNode(ctx, "Show the pillar of which node?")
	}
	if name == "" {
		return "", "", err
	}
	text, err = o.project.Snapshot.Pillar(ctx, name)
	return name, text, err
}

func (o order) renderNode(ctx context.Context) (any, error) {
	name, text, err := o.pillarToShow(ctx)
	if name == "" || err != nil {
		return nil, err
	}
	return map[string]string{"node": name, "text": text}, nil
}

// showPillar is for editors without a plugin: it opens the text as a temporary file.
func (o order) showPillar(ctx context.Context) (any, error) {
	name, text, err := o.pillarToShow(ctx)
	if name == "" || err != nil {
		return nil, err
	}
	path, err := o.scratch.write(name, text)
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
