package analysis

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

var disk = source.Overlay{FS: source.Disk{}}

// A Scope is the paths that a command was given, and the models on disk that they are in.
type Scope struct {
	// given are the paths as the user spelled them.
	given     []string
	paths     []string
	snapshots []*Snapshot
}

// OpenScope finds the models at and below some paths, or the working directory if there are none.
func OpenScope(given []string) (*Scope, error) {
	if len(given) == 0 {
		given = []string{"."}
	}
	s := &Scope{given: given}
	var locations []model.Location
	for _, spelled := range given {
		path, isFolder, err := lookUp(spelled)
		if err != nil {
			return nil, err
		}
		s.paths = append(s.paths, path)
		locations = append(locations, locate(disk, path, isFolder)...)
	}
	for _, location := range mergeLocations(locations) {
		snapshot, err := open(disk, location)
		if err != nil {
			return nil, err
		}
		// Below the paths, a folder that is merely named classes is no model.
		if slices.ContainsFunc(s.paths, func(path string) bool { return source.Within(location.Root, path) }) || snapshot.isModel() {
			s.snapshots = append(s.snapshots, snapshot)
		}
	}
	return s, nil
}

// ErrNoModel is for a folder that is in no model.
var ErrNoModel = errors.New("no reclass model")

// OpenModel opens the one model on disk that is at or above a folder.
func OpenModel(folder string) (*Snapshot, error) {
	path, _, err := lookUp(folder)
	if err != nil {
		return nil, err
	}
	root := findRoot(disk, path)
	if root == "" {
		return nil, fmt.Errorf("%w at or above %s: looked for classes/, reclass-config.yml and %s; name one with --root", ErrNoModel, path, ConfigName)
	}
	return open(disk, model.Location{Root: root})
}

func lookUp(spelled string) (path string, isFolder bool, err error) {
	path, err = filepath.Abs(spelled)
	if err != nil {
		return "", false, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", false, fmt.Errorf("%s: %s", spelled, source.Reason(err))
	}
	return path, info.IsDir(), nil
}

// holds reports whether a file of a model is among the paths. A model's root stands for its formula folders too.
func (s *Scope) holds(m *model.Model, file string) bool {
	return slices.ContainsFunc(s.paths, func(path string) bool {
		return source.Within(path, file) || source.Within(path, m.Config.Root) && !source.Within(m.Config.Root, file)
	})
}

// filesOf returns the files of a model that are among the paths.
func (s *Scope) filesOf(m *model.Model) []*model.File {
	return slices.DeleteFunc(slices.Clone(m.Files()), func(file *model.File) bool { return !s.holds(m, file.Path) })
}

// requireFiles fails unless the paths hold something to work on.
func (s *Scope) requireFiles(verb string) error {
	reason := "there is no class, node or pillar"
	for _, snapshot := range s.snapshots {
		for _, file := range s.filesOf(snapshot.model) {
			switch {
			case snapshot.model.Config.Excludes(file.Path):
				reason = "the config excludes it"
			case file.Content().Skipped != "":
				reason = filepath.Base(file.Path) + " is skipped, since " + file.Content().Skipped
			default:
				return nil
			}
		}
	}
	return fmt.Errorf("nothing to %s in %s: %s", verb, strings.Join(s.given, ", "), reason)
}
