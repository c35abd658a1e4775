// Package move moves classes, and makes everything that names them follow.
package move

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

var errPlainPillars = errors.New("a plain pillar may be named from Jinja in ways that no proof sees, so only classes of reclass can be moved")

// A Path is a file or a folder with the place that it goes to. Both are absolute.
type Path struct{ From, To string }

// A Class is the name of a class before and after a move. New is "" for a file that is no class afterwards.
type Class struct{ Old, New string }

// A Plan is a proved move.
type Plan struct {
	// Rewrites are in order of path. One that moves its file has the edits of that file too.
	Rewrites []source.Rewrite
	// Classes are in order of their old name.
	Classes []Class
	// Includes counts the places that name a class and are spelled anew.
	Includes int
	// Verified lists the machines that were resolved again and compared.
	Verified []string
	// Changes lists the values that follow a cluster's name. No other move has any.
	Changes []Change
	Notes   []Note
	// Mentions are the comments and other values that keep an old name.
	Mentions []source.Span

	before  *model.Resolution
	cluster clusterMove
	// changesClassLists is set if a Salt master's lists of classes, which are values too, have new names in them.
	changesClassLists bool
}

// A Note is something that the user should know, about one place or, with the zero Span, about none.
type Note struct {
	Span source.Span
	Text string
}

// A mover works out one plan.
type mover struct {
	*model.Resolution
	plan *Plan
	// targets maps the path of each file that moves to its new one, and names does so for the classes.
	targets, names map[string]string
	// folders holds the folders that move whole, by the start that they give to a class's name.
	folders []Class
	// wholeFolders holds their paths, and those of the folders in them.
	wholeFolders []string
	// others holds the files that move with a folder and are no classes.
	others []*source.File
	edits  []source.Edit
}

// Paths plans to move files and folders. The plan is empty if no class is among them.
// An error says in plain words why the move cannot be proved.
func Paths(ctx context.Context, r *model.Resolution, paths []Path) (*Plan, error) {
	m := &mover{Resolution: r, plan: &Plan{before: r}, targets: map[string]string{}, names: map[string]string{}}
	for _, path := range paths {
		if err := m.add(path); err != nil {
			return nil, err
		}
	}
	if len(m.names) == 0 {
		return m.plan, nil
	}
	for _, old := range slices.Sorted(maps.Keys(m.names)) {
		m.plan.Classes = append(m.plan.Classes, Class{old, m.names[old]})
	}
	if err := m.run(ctx); err != nil {
		return nil, err
	}
	return m.plan, nil
}

func (m *mover) run(ctx context.Context) error {
	if m.Config.Kind == config.Pillars {
		return errPlainPillars
	}
	if err := m.requireNoGap(); err != nil {
		return err
	}
	m.carryClusterName()
	if err := m.followIncludes(); err != nil {
		return err
	}
	m.followMappings()
	if err := m.makeRewrites(); err != nil {
		return err
	}
	if err := m.requireNothingLeftBehind(); err != nil {
		return err
	}
	if err := m.prove(ctx); err != nil {
		return err
	}
	m.addNotes()
	return nil
}

// renamed returns the name that a class has after the move.
func (m *mover) renamed(class string) string {
	if name, moves := m.names[class]; moves {
		return name
	}
	// A pattern follows its folder, and so does a missing class, unless it is one that is installed later.
	for _, folder := range m.folders {
		if rest, isBelow := strings.CutPrefix(class, folder.Old); isBelow && m.Class(class) == nil && !m.mayBeInstalled(class) {
			return folder.New + rest
		}
	}
	return class
}

func (m *mover) mayBeInstalled(class string) bool {
	isIgnored, _ := m.Config.Reclass.IgnoresMissing(class) // a pattern that fails is a gap
	return !m.Config.Reclass.IsPattern(class) && (isIgnored || m.Absence(class).IsAbsent)
}

func (m *mover) requireNoGap() error {
	if gaps := m.Gaps(); len(gaps) > 0 {
		return fmt.Errorf("what cannot be read at %s may include it: %s", m.Config.Place(gaps[0].Span), gaps[0].Reason)
	}
	for _, file := range m.Files() {
		entity := file.Content().Entity
		if entity == nil || !entity.IsPartial() || file.Content().IsPillar {
			continue
		}
		for _, class := range m.plan.Classes {
			if strings.Contains(file.Source().Text, class.Old) {
				return fmt.Errorf("%s has an error, so %s cannot be found in it for sure; mend that first", m.Config.Place(entity.Problems[0].Span), class.Old)
			}
		}
	}
	return nil
}

// makeRewrites joins the edits and the moves.
func (m *mover) makeRewrites() error {
	for i, edit := range m.edits {
		m.edits[i].Span.File = m.Original(edit.Span.File)
	}
	rewrites, err := source.Apply(m.edits)
	if err != nil {
		return err
	}
	byPath := map[string]source.Rewrite{}
	for _, file := range m.movedFiles() {
		byPath[file.Path] = source.Rewrite{File: file, NewText: file.Text}
	}
	for _, rewrite := range rewrites {
		byPath[rewrite.File.Path] = rewrite
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		rewrite := byPath[path]
		if target, moves := m.targets[path]; moves {
			rewrite = rewrite.MovedTo(target)
		}
		for _, end := range []string{path, rewrite.Target()} {
			if _, isInside := source.Reach(m.FS, m.Config.Root, end); !isInside {
				return fmt.Errorf("%s would have to be written, and is outside the model", m.Config.Relative(end))
			}
		}
		m.plan.Rewrites = append(m.plan.Rewrites, rewrite)
	}
	return nil
}

func (m *mover) movedFiles() []*source.File {
	files := slices.Clone(m.others)
	for old := range m.names {
		files = append(files, m.Class(old).Source())
	}
	return files
}

// TextEdits returns the plan's edits without its moves, each on its file's old path. They are for an editor that
// moves the files itself afterwards.
func (p *Plan) TextEdits() []source.Rewrite {
	var rewrites []source.Rewrite
	for _, rewrite := range p.Rewrites {
		if len(rewrite.Edits) > 0 {
			rewrite.Operation, rewrite.NewPath = source.Modify, ""
			rewrites = append(rewrites, rewrite)
		}
	}
	return rewrites
}
