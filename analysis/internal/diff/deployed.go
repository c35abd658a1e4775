package diff

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/lint"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/parallel"
)

// The kinds of change in what is deployed. Each is one run of lines.
const (
	StateLines Kind = "state"
	FileLines  Kind = "file"
)

// A deployer renders one version of the nodes.
type deployer struct {
	library *formula.Library
	nodes   map[string]*model.Node
}

func newDeployer(library *formula.Library, nodes []*model.Node) deployer {
	d := deployer{library, make(map[string]*model.Node, len(nodes))}
	for _, node := range nodes {
		d.nodes[node.ID] = node
	}
	return d
}

// Deployed replaces the changes of values with those of the states and files that the formulas make. It is called while
// the earlier file system is open, and hides what r.Secrecy does.
func (r *Result) Deployed(ctx context.Context, current *model.Resolution, earlier source.FS) error {
	then, now, err := librariesOf(current.Model, earlier)
	if err != nil {
		return err
	}
	before, after := newDeployer(then, r.oldNodes), newDeployer(now, current.Machines)
	changed := map[string][]Change{}
	for _, node := range r.Nodes {
		changed[node.ID] = node.Changes
	}
	r.Nodes = slices.DeleteFunc(r.Nodes, func(node NodeChanges) bool { return node.Changes[0].Kind != NodeRemoved })
	r.Nodes = append(r.Nodes, parallel.Map(ctx, current.Machines, func(node *model.Node) NodeChanges {
		old, known := before.nodes[node.ID], changed[node.ID]
		kept := slices.DeleteFunc(slices.Clone(known), func(change Change) bool { return !change.isAboutWholeNode() })
		isSame := known == nil && before.library == after.library
		if !isSame && old != nil && formula.CanDeploy(old) && formula.CanDeploy(node) {
			kept = append(kept, deployedChanges(before.render(ctx, old, r.Secrecy), after.render(ctx, node, r.Secrecy))...)
		}
		return NodeChanges{node.ID, node.IsStandIn, kept}
	})...)
	r.Nodes = changedInOrder(r.Nodes)
	r.ChangedUnseen = len(changed)
	for _, node := range r.Nodes {
		if changed[node.ID] != nil {
			r.ChangedUnseen--
		}
	}
	return ctx.Err()
}

// librariesOf returns one library twice, unless the repository holds formulas, which may then have changed too.
// Each has a model of its own, since one in which no class has changed goes on to read from the earlier file system.
func librariesOf(m *model.Model, earlier source.FS) (then, now *formula.Library, err error) {
	open := func(fsys source.Overlay) (*formula.Library, error) {
		own, err := model.Open(fsys, model.Location{Root: m.Config.Root}, m.Setup)
		if err != nil {
			return nil, err
		}
		return formula.OpenForText(own), nil
	}
	now, err = open(m.FS)
	if err != nil {
		return nil, nil, err
	}
	repository := source.RepositoryOf(m.FS, m.Config.Root)
	for _, root := range now.Roots {
		if repository == "" || source.Within(repository, root) {
			then, err = open(source.Overlay{FS: earlier})
			return then, now, err
		}
	}
	return now, now, nil
}

func (c Change) isAboutWholeNode() bool {
	return slices.Contains([]Kind{NodeAdded, NodeRemoved, NewlyFailing, FailsAnew, Mended, MayHaveChanged}, c.Kind)
}

// A side is what is deployed to one version of a node.
type side struct {
	*formula.Deployment
	errors []*finding.Finding
	masker func() *display.Masker
}

func (d deployer) render(ctx context.Context, node *model.Node, secrecy display.Secrecy) side {
	deployment := d.library.Deploy(ctx, node.Pillar)
	masker := sync.OnceValue(func() *display.Masker { return secrecy.Masker(node.Pillar) })
	return side{deployment, lint.TemplateErrors(d.library, node, deployment), masker}
}

func deployedChanges(before, after side) (changes []Change) {
	for _, f := range after.errors {
		if !slices.ContainsFunc(before.errors, func(old *finding.Finding) bool { return old.Message == f.Message }) {
			changes = append(changes, Change{Kind: NewlyFailing, NewFailure: f.Rule + ": " + f.Message, Cause: f.Span})
		}
	}
	return slices.Concat(changes, textChanges(FileLines, before, after), textChanges(StateLines, before, after))
}

func (s side) texts(kind Kind) map[string]formula.Text {
	list := s.States
	if kind == FileLines {
		list = s.Files
	}
	byName := make(map[string]formula.Text, len(list))
	for _, text := range list {
		byName[text.Name] = text
	}
	return byName
}

func textChanges(kind Kind, before, after side) (changes []Change) {
	olds, news := before.texts(kind), after.texts(kind)
	all := maps.Clone(olds)
	maps.Copy(all, news)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		old, current := olds[name], news[name]
		if old.Text == current.Text {
			continue
		}
		old.IsSecret = old.IsSecret || current.IsSecret
		current.IsSecret = old.IsSecret
		old.HasLiteralName = old.HasLiteralName || current.HasLiteralName
		current.HasLiteralName = old.HasLiteralName
		shown := after.masker().NameOf(current, before.masker().NameOf(old, name))
		// growth is how much further on a line is in the later text.
		growth := 0
		for _, edit := range source.Replacement(source.NewFile(name, old.Text), current.Text).Edits {
			start := edit.Span.Start + growth
			growth += len(edit.NewText) - len(edit.Span.Text())
			changes = append(changes, Change{
				Kind: kind, Path: []string{shown},
				OldLines: before.masker().Lines(old, edit.Span.Start, edit.Span.End),
				NewLines: after.masker().Lines(current, start, start+len(edit.NewText)),
			})
		}
	}
	return changes
}

func lineWords(change Change) (what, before, after string) {
	what, before, after = change.Path[0], strings.Join(change.OldLines, "\n"), strings.Join(change.NewLines, "\n")
	if change.Kind == StateLines {
		what = "(state " + what + ")"
	}
	switch {
	case before != after || before == "":
	case strings.Contains(after, secret.Mask):
		after += " (changed)"
	default:
		after += " (another line break)"
	}
	return what, before, after
}
