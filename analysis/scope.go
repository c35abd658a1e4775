package analysis

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/words"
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
	var asked []string
	roots := rootsByTarget{}
	for _, spelled := range given {
		path, isFolder, err := lookUp(spelled)
		if err != nil {
			return nil, err
		}
		found := locate(disk, path, isFolder)
		if len(found) == 0 && config.IsCommodores(disk, path) {
			return nil, errCommodore
		}
		asked, s.paths = append(asked, path), append(s.paths, path)
		for _, location := range found {
			locations = append(locations, roots.join(disk, location))
			s.paths = append(s.paths, roots.respell(disk, location.Root, deeperOf(path, location.Root)))
		}
	}
	for _, location := range mergeLocations(locations) {
		snapshot, err := open(disk, location)
		if err != nil {
			return nil, err
		}
		// Below the paths, a folder that is merely named classes is no model.
		if slices.ContainsFunc(asked, func(path string) bool { return source.Within(location.Root, path) }) || snapshot.isModel() {
			s.snapshots = append(s.snapshots, snapshot)
		}
	}
	return s, nil
}

// ErrNoModel is for a folder that is in no model.
var ErrNoModel = errors.New("no reclass model")

var errCommodore = errors.New("this is a repository of Commodore, which has no inventory until a catalog is compiled; check the inventory that commodore catalog compile writes")

func deeperOf(a, b string) string {
	if len(a) > len(b) {
		return a
	}
	return b
}

// OpenModel opens the one model on disk that is at or above a folder or, if there is none, below it.
func OpenModel(folder string) (*Snapshot, error) {
	path, isFolder, err := lookUp(folder)
	if err != nil {
		return nil, err
	}
	var above *Snapshot
	if root := findRoot(disk, path); root != "" {
		// A root that has nothing but our settings may be the project around a model.
		if above, err = open(disk, model.Location{Root: root}); err != nil || len(above.model.Files()) > 0 {
			return above, err
		}
	}
	switch below, err := modelsBelow(path, isFolder); {
	case err != nil:
		return nil, err
	case len(below) == 1:
		return below[0], nil
	case len(below) > 1:
		return nil, severalModels(path, below)
	case above != nil:
		return above, nil
	case config.IsCommodores(disk, path):
		return nil, errCommodore
	}
	return nil, fmt.Errorf("%w at, above or below %s: looked for classes/, inventory/targets/, %s, reclass-config.yml and %s; name one with --root",
		ErrNoModel, path, config.TopFileName, ConfigName)
}

func modelsBelow(path string, isFolder bool) (snapshots []*Snapshot, err error) {
	for _, location := range mergeLocations(locate(disk, path, isFolder)) {
		snapshot, err := open(disk, model.Location{Root: location.Root})
		if err != nil {
			return nil, err
		}
		if len(snapshot.model.Files()) > 0 && snapshot.isModel() {
			snapshots = append(snapshots, snapshot)
		}
	}
	return snapshots, nil
}

func severalModels(path string, snapshots []*Snapshot) error {
	var roots []string
	for _, snapshot := range snapshots {
		roots = append(roots, strings.TrimPrefix(snapshot.Root(), path+string(filepath.Separator)))
	}
	return fmt.Errorf("%w at or above %s, and several below it: %s; name one with --root", ErrNoModel, path, words.List(roots, 5))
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
			case file.Role == model.TopFile && snapshot.model.HasOnlyLooseFiles():
				reason = "there is no pillar beside " + config.TopFileName
			case file.Content().Skipped != "":
				reason = filepath.Base(file.Path) + " is skipped, since " + file.Content().Skipped
			default:
				return nil
			}
		}
	}
	return fmt.Errorf("nothing to %s in %s: %s", verb, strings.Join(s.given, ", "), reason)
}
