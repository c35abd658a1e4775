package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/ide"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/internal/suggest"
)

// A Machine is a node that has a file, or that Salt would generate.
type Machine struct {
	Name, Origin, Cluster string
	// Place is the node's file, or the entry that makes it.
	Place Span
	// IncludesFile is set only by MachinesFor.
	IncludesFile bool
}

func machineOf(node *model.Node) Machine {
	return Machine{Name: node.ID, Origin: string(node.Origin), Cluster: node.Cluster, Place: node.Place}
}

// A Failure is the reason for which reclass would not render a node.
type Failure = model.Failure

// ListMachines lists the machines in order of name, without resolving more than their names need.
// isCutShort is set when a limit has kept some out. It is an error if there are none.
func (s *Snapshot) ListMachines(ctx context.Context) (machines []Machine, isCutShort bool, err error) {
	nodes, err := s.model.ListMachines(ctx)
	if err != nil {
		return nil, false, err
	}
	if len(nodes) == 0 {
		return nil, false, s.noNodes()
	}
	for _, node := range nodes {
		machines = append(machines, machineOf(node))
	}
	return machines, model.MayBeCutShort(nodes), nil
}

// MachinesFor lists the machines of the checked model in order of name, and marks those that include the file at path.
func (s *Snapshot) MachinesFor(ctx context.Context, path string) ([]Machine, error) {
	result, err := s.check(ctx, nil)
	if err != nil {
		return nil, err
	}
	file := result.File(path)
	machines := make([]Machine, len(result.Machines))
	for i, node := range result.Machines {
		machines[i] = machineOf(node)
		machines[i].IncludesFile = file != nil && node.Merges(file)
	}
	return machines, nil
}

// MachineCount returns how many machines the model had when it was last checked.
func (s *Snapshot) MachineCount() int {
	if latest := s.latest.Load(); latest != nil {
		return len(latest.Machines)
	}
	return 0
}

// Pillar returns a machine of the checked model as YAML for the user's screen, with its secrets hidden.
func (s *Snapshot) Pillar(ctx context.Context, name string) (string, error) {
	result, err := s.check(ctx, nil)
	if err != nil {
		return "", err
	}
	node := result.Machine(name)
	if node == nil {
		return "", fmt.Errorf("there is no node %s", name)
	}
	return ide.RenderedPillar(result.Model, node), nil
}

func (s *Snapshot) noNodes() error {
	settings, lacks := s.model.Config, ""
	switch settings.Kind {
	case config.Salt:
		lacks = fmt.Sprintf("no file under %s/, and no cluster with an infra/config class", settings.Relative(settings.NodesFolder()))
	case config.Kapitan:
		lacks = fmt.Sprintf("no file under %s/", settings.Relative(settings.NodesFolder()))
	case config.Pillars:
		lacks = "no target in " + config.TopFileName + " that is known without a machine"
	case config.Library:
		lacks = "it is a library of classes"
	}
	return fmt.Errorf("the model at %s has no nodes: %s", s.Root(), lacks)
}

// resolveNamed resolves only the nodes of the given names, or says what a wrong name may have been meant to be.
func (s *Snapshot) resolveNamed(ctx context.Context, names ...string) ([]*model.Node, error) {
	nodes, err := s.model.ResolveNamed(ctx, names)
	if err != nil {
		return nil, err
	}
	if at := slices.Index(nodes, nil); at >= 0 {
		machines, _ := s.model.ListMachines(ctx) // those that are found will do for a suggestion
		nearest := suggest.Several(names[at], slices.Values(model.IDs(machines)))
		return nil, fmt.Errorf("there is no node %s%s", names[at], cmp.Or(suggest.DidYouMean(nearest), "; k8s-pillar-ls nodes lists them"))
	}
	return nodes, nil
}
