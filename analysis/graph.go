package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/internal/suggest"
	"k8s-pillar-ls/internal/words"
)

// A Graph says how a node or a class comes by its classes.
type Graph struct {
	Root     *Include
	IsOfNode bool
	// Merged holds the classes in merge order, without the root. Only a plain pillar may be there twice.
	Merged []*Include
}

// An Include is a class as one other lists it, or the root of a graph.
type Include struct {
	Name   string
	Status IncludeStatus
	// Path is the file of the class or node, or "".
	Path string
	// Entry is the line that lists it. That is zero for the root, and for a class that no file lists.
	Entry Span
	// Order is the class's place in Graph.Merged, from 1, or 0.
	Order int
	// Includes is empty where they are not followed again.
	Includes []*Include
	// Hidden counts the classes below this one that DownTo has left out.
	Hidden int
}

// IncludeStatus says what comes of an include.
type IncludeStatus string

// The statuses of an include.
const (
	Included IncludeStatus = "included"
	// Repeated is a class that was merged earlier, and is not merged again.
	Repeated IncludeStatus = "repeated"
	// Circular is a class that includes itself this way.
	Circular IncludeStatus = "circular"
	// Absent is a class that the checkout lacks by nature, or that reclass is told to skip.
	Absent  IncludeStatus = "absent"
	Missing IncludeStatus = "missing"
	// Computed is a name with references that no node works out.
	Computed IncludeStatus = "computed"
)

// Graph returns the includes of the node, the class or the file of a class that a name stands for.
// The failure is set for a node that reclass cannot render.
func (s *Snapshot) Graph(ctx context.Context, name string) (*Graph, *Failure, error) {
	node, err := s.findMachine(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	if node != nil {
		return s.nodeGraph(node), s.model.Failure(node), nil
	}
	file := cmp.Or(s.model.Class(name), s.model.File(name))
	if file == nil || file.Role != model.ClassFile {
		return nil, nil, s.noNodeOrClass(ctx, name)
	}
	graph, err := s.classGraph(ctx, file)
	return graph, nil, err
}

func (s *Snapshot) noNodeOrClass(ctx context.Context, name string) error {
	if below := s.model.Matching(name + ".*"); len(below) > 0 {
		return fmt.Errorf("%s is only a folder; name one of its classes: %s", name, words.List(below, 3))
	}
	machines, _ := s.model.ListMachines(ctx) // those that are found will do for a suggestion
	names := slices.AppendSeq(model.IDs(machines), s.model.ClassNames())
	return fmt.Errorf("there is no node or class %s%s", name, suggest.DidYouMean(suggest.Several(name, slices.Values(names))))
}

// findMachine draws on an editor's check. It returns nil if there is no such machine.
func (s *Snapshot) findMachine(ctx context.Context, name string) (*model.Node, error) {
	if s.IsChecked() {
		return s.latest.Load().Machine(name), nil
	}
	// Listing the nodes that Salt generates is dear, and none is named like a class.
	hasName := func(file *model.File) bool { return file.Role == model.NodeFile && file.Name == name }
	isClass := s.model.Class(name) != nil || s.model.File(name) != nil
	if s.model.Config.Kind == config.Salt && isClass && !slices.ContainsFunc(s.model.Files(), hasName) {
		return nil, nil
	}
	nodes, err := s.model.ResolveNamed(ctx, []string{name})
	return nodes[0], err
}

func (s *Snapshot) nodeGraph(node *model.Node) *Graph {
	root := &Include{Name: node.ID, Status: Included}
	if node.Origin == model.FromFile {
		root.Path = node.Place.File.Path
	}
	walk := graphWalk{model: s.model, options: node.Pillar.Options, met: map[string]*Include{}}
	walk.nodes = func() []*model.Node { return []*model.Node{node} }
	root.Includes = walk.list(node.Pillar.OwnEntries(), true)
	return &Graph{Root: root, IsOfNode: true, Merged: walk.merged}
}

// classGraph gives a computed name each class that it comes to on the nodes which include this one.
func (s *Snapshot) classGraph(ctx context.Context, file *model.File) (*Graph, error) {
	var err error
	nodes := sync.OnceValue(func() []*model.Node {
		var resolution *model.Resolution
		if resolution, err = s.resolve(ctx); err != nil {
			return nil
		}
		return resolution.Including(file.Path)
	})
	root := &Include{Name: file.Name, Status: Included, Path: file.Path}
	walk := graphWalk{model: s.model, options: s.model.Config.Reclass, met: map[string]*Include{file.Name: root}, nodes: nodes}
	root.Includes = walk.list(entriesOf(file), false)
	return &Graph{Root: root, Merged: walk.merged}, err
}

// DownTo returns the graph with only so many levels of includes.
func (g *Graph) DownTo(depth int) *Graph {
	return &Graph{Root: g.Root.downTo(depth), IsOfNode: g.IsOfNode, Merged: g.Merged}
}

func (i *Include) downTo(depth int) *Include {
	cut := *i
	cut.Includes = nil
	for _, below := range i.Includes {
		if depth > 0 {
			cut.Includes = append(cut.Includes, below.downTo(depth-1))
		} else if below.Status == Included {
			cut.Hidden += 1 + below.downTo(0).Hidden
		}
	}
	return &cut
}

// A graphWalk goes through the classes as reclass does.
type graphWalk struct {
	model   *model.Model
	options *reclass.Options
	// nodes returns those that say what a computed name comes to.
	nodes  func() []*model.Node
	met    map[string]*Include
	merged []*Include
}

// entriesOf returns nothing for a file that is skipped.
func entriesOf(file *model.File) []reclass.ClassEntry {
	if entity := file.Content().Entity; entity != nil {
		return entity.Classes
	}
	return nil
}

func (w *graphWalk) list(entries []reclass.ClassEntry, isNodesOwn bool) (includes []*Include) {
	for _, entry := range entries {
		var at Span
		if entry.Element != nil {
			at = entry.Element.Span()
		}
		names := w.namesOf(entry)
		if names == nil {
			includes = append(includes, &Include{Name: entry.Name, Status: Computed, Entry: at})
		}
		for _, name := range names {
			include := &Include{Name: name, Status: w.absenceOf(name, entry), Entry: at}
			if file := w.model.Class(name); file != nil {
				w.enter(include, file, isNodesOwn)
			}
			includes = append(includes, include)
		}
	}
	return includes
}

func (w *graphWalk) namesOf(entry reclass.ClassEntry) (names []string) {
	if !entry.IsComputed() {
		if w.options.IsPattern(entry.Name) && len(w.model.Matching(entry.Name)) > 0 {
			return w.model.Matching(entry.Name)
		}
		return []string{entry.Name}
	}
	for _, node := range w.nodes() {
		for _, computed := range node.Pillar.Computed() {
			own := node.Pillar.Entry(computed)
			// A name that is made from a secret is shown only if a file has it.
			if own.Element == entry.Element && own.Name == entry.Name && (!computed.IsSecret || computed.Class != nil) {
				names = append(names, computed.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// absenceOf returns Included for a class that exists.
func (w *graphWalk) absenceOf(name string, entry reclass.ClassEntry) IncludeStatus {
	if w.model.Class(name) != nil {
		return Included
	}
	isSkipped, _ := w.options.IgnoresMissing(name) // the node then fails, and says why
	if isSkipped || entry.Terms != nil && entry.Terms.IsOptional || w.model.Absence(name).IsAbsent {
		return Absent
	}
	return Missing
}

func (w *graphWalk) enter(include *Include, file *model.File, isNodesOwn bool) {
	include.Path = file.Path
	// Salt merges a plain pillar each time, and follows its includes again only for the top file.
	isPlain := w.options.Engine == reclass.Plain
	switch first := w.met[include.Name]; {
	case first == nil || isPlain && isNodesOwn:
		w.met[include.Name] = include
		include.Includes = w.list(entriesOf(file), false)
	case isPlain:
	case first.Order == 0:
		include.Status = Circular
		return
	default:
		include.Status, include.Order = Repeated, first.Order
		return
	}
	w.merged = append(w.merged, include)
	include.Order = len(w.merged)
}
