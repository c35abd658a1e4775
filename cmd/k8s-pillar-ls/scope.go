package main

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/source"
	"k8s-pillar-ls/analysis/suggest"
	"k8s-pillar-ls/cmd/k8s-pillar-ls/internal/report"
)

var disk = source.Overlay{FS: source.Disk{}}

// A scope is the paths that a command was given, and the models that they are in.
type scope struct {
	given     []string
	paths     []string
	snapshots []*analysis.Snapshot
}

func openScope(args []string) (*scope, error) {
	fitHeapTo := prepareForWholeModel(commandStretch)
	s := &scope{given: args}
	if len(args) == 0 {
		s.given = []string{"."}
	}
	var locations []model.Location
	for _, arg := range s.given {
		path, err := filepath.Abs(arg)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %s", arg, source.Reason(err))
		}
		s.paths, locations = append(s.paths, path), append(locations, analysis.Locate(disk, path, info.IsDir())...)
	}
	for _, location := range analysis.MergeLocations(locations) {
		location.ReadsAll = true
		snapshot, err := analysis.Open(disk, location)
		if err != nil {
			return nil, err
		}
		// Below the paths, a folder that is merely named classes is no model.
		if slices.ContainsFunc(s.paths, func(path string) bool { return source.Within(location.Root, path) }) || snapshot.IsModel() {
			s.snapshots = append(s.snapshots, snapshot)
		}
	}
	fitHeapTo(s.snapshots...)
	return s, nil
}

// holds reports whether a file of a model is among the paths. A model's root stands for its formula folders too.
func (s *scope) holds(m *model.Model, file string) bool {
	return slices.ContainsFunc(s.paths, func(path string) bool {
		return source.Within(path, file) || source.Within(path, m.Config.Root) && !source.Within(m.Config.Root, file)
	})
}

// requireFiles fails unless the paths hold something to work on.
func (s *scope) requireFiles(verb string) error {
	reason := "there is no class, node or pillar"
	for _, snapshot := range s.snapshots {
		for _, file := range snapshot.Files() {
			switch {
			case !s.holds(snapshot.Model, file.Path):
			case snapshot.Config.Excludes(file.Path):
				reason = "the config excludes it"
			case file.Content().Skipped != "":
				reason = filepath.Base(file.Path) + " is skipped, since " + string(file.Content().Skipped)
			default:
				return nil
			}
		}
	}
	return fmt.Errorf("nothing to %s in %s: %s", verb, strings.Join(s.given, ", "), reason)
}

// A rootFlag names the one model that a command is about.
type rootFlag struct{ dir string }

func addRoot(command *cobra.Command) *rootFlag {
	root := new(rootFlag)
	command.Flags().StringVar(&root.dir, "root", ".", "the model's root, or a folder in it")
	cobra.CheckErr(command.MarkFlagDirname("root"))
	return root
}

// openWhole is open for a command that resolves every node.
func (r *rootFlag) openWhole() (*analysis.Snapshot, error) {
	fitHeapTo := prepareForWholeModel(commandStretch)
	snapshot, err := r.open()
	if err == nil {
		fitHeapTo(snapshot)
	}
	return snapshot, err
}

func (r *rootFlag) open() (*analysis.Snapshot, error) {
	collectAt(leastHeap)
	dir, err := filepath.Abs(r.dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("%s: %s", r.dir, source.Reason(err))
	}
	root := analysis.FindRoot(disk, dir)
	if root == "" {
		return nil, fmt.Errorf("no reclass model at or above %s: looked for classes/, reclass-config.yml and .k8s-pillar-ls.yml; name one with --root", dir)
	}
	return analysis.Open(disk, model.Location{Root: root})
}

func noNodes(m *model.Model) error {
	return fmt.Errorf("the model at %s has no nodes: no file under nodes/, and no cluster with an infra/config class", m.Config.Root)
}

// resolveNodes resolves the nodes of the given names, or says what a wrong name may have been meant to be.
func resolveNodes(ctx context.Context, m *model.Model, names []string) ([]*model.Node, error) {
	nodes, err := m.ResolveNamed(ctx, names)
	if err != nil {
		return nil, err
	}
	if at := slices.Index(nodes, nil); at >= 0 {
		machines, _ := m.ListMachines(ctx) // those that are found will do for a suggestion
		nearest := suggest.Several(names[at], slices.Values(model.IDs(machines)))
		return nil, fmt.Errorf("there is no node %s%s", names[at], cmp.Or(analysis.DidYouMean(nearest), "; k8s-pillar-ls nodes lists them"))
	}
	return nodes, nil
}

func (r *rootFlag) completeNodes(command *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	snapshot, err := r.open()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	machines, err := snapshot.ListMachines(command.Context())
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return completions(slices.Values(model.IDs(machines)), typed), cobra.ShellCompDirectiveNoFileComp
}

// completions returns the names that start with what is typed, less any that could upset a shell.
func completions(names iter.Seq[string], typed string) []cobra.Completion {
	var matches []cobra.Completion
	for name := range names {
		if strings.HasPrefix(name, typed) && report.Clean(name) == name && !strings.ContainsAny(name, "$`") {
			matches = append(matches, name)
		}
	}
	return matches
}
