package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/model"
)

// DeployedFiles returns the paths of the files that the formulas make for a machine of the checked model, sorted.
func (s *Snapshot) DeployedFiles(ctx context.Context, name string) ([]string, error) {
	_, files, err := s.filesOf(ctx, name)
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Name
	}
	slices.Sort(paths)
	return paths, err
}

// DeployedFile returns the text of one of those for the user's screen, with its secrets hidden.
func (s *Snapshot) DeployedFile(ctx context.Context, name, path string) (string, error) {
	node, files, err := s.filesOf(ctx, name)
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(files, func(file formula.Text) bool { return file.Name == path })
	if at < 0 {
		return "", fmt.Errorf("the formulas make no file %s on %s", path, name)
	}
	lines := display.Hide.Masker(node.Pillar).Lines(files[at], 0, len(files[at].Text))
	return strings.Join(append(lines, ""), "\n"), nil
}

func (s *Snapshot) filesOf(ctx context.Context, name string) (*model.Node, []formula.Text, error) {
	result, err := s.check(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	node := result.Machine(name)
	if node == nil {
		return nil, nil, fmt.Errorf("there is no node %s", name)
	}
	if !formula.CanDeploy(node) {
		return nil, nil, fmt.Errorf("%s does not render", name)
	}
	deployer, err := s.Deployer()
	if err != nil {
		return nil, nil, err
	}
	files := deployer.library.Deploy(ctx, node.Pillar).Files
	return node, files, ctx.Err()
}
