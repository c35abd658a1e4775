package analysis

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// maxSearchFolders bounds the search below a folder, which may be a whole home directory.
const maxSearchFolders = 20_000

func hasSettings(fsys source.FS, dir string) bool {
	return slices.ContainsFunc([]string{config.FileName, config.ReclassFileName}, func(name string) bool {
		_, err := fsys.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

func isRoot(fsys source.FS, dir string) bool {
	return source.IsFolder(fsys, filepath.Join(dir, "classes")) || hasSettings(fsys, dir)
}

// findRoot walks up from an absolute path to the root of the model that holds it. It returns "" if there is none.
func findRoot(fsys source.FS, path string) string {
	root, withNodes := "", ""
	for dir := path; ; dir = filepath.Dir(dir) {
		// What looks like a root inside another's classes, such as the system submodule, is part of that model.
		if (root == "" || source.Within(filepath.Join(dir, "classes"), root)) && isRoot(fsys, dir) {
			root = dir
		}
		// A folder named nodes is weak evidence, so it counts only for itself and the folder right above it.
		if nodes := filepath.Join(dir, "nodes"); (dir == path || source.Within(nodes, path)) && source.IsFolder(fsys, nodes) {
			withNodes = dir
		}
		if dir == filepath.Dir(dir) {
			return cmp.Or(root, withNodes)
		}
	}
}

// isPillarName reports whether a file is a plain pillar by its name alone.
func isPillarName(path string) bool { return strings.HasSuffix(path, ".sls") }

// locate returns the model that holds an absolute path, and for a folder also the models and pillars below it.
// A file outside any model's classes and nodes becomes a loose file.
func locate(fsys source.FS, path string, isDir bool) []model.Location {
	own := model.Location{Root: findRoot(fsys, path)}
	if !isDir {
		if own.Root == "" {
			own.Root = filepath.Dir(path)
		}
		if isPillarName(path) || reclass.HasModelExtension(path) {
			own.Loose = []string{path}
		}
		return []model.Location{own}
	}
	search := locationSearch{fsys: fsys, found: []model.Location{own}}
	if own.Root == "" {
		search.found[0].Root = path
	}
	search.below(path, 0)
	if own.Root == "" && search.found[0].Loose == nil {
		return search.found[1:]
	}
	return search.found
}

type locationSearch struct {
	fsys    source.FS
	found   []model.Location
	folders int
}

func (s *locationSearch) below(dir string, owner int) {
	root := s.found[owner].Root
	s.folders++
	if s.folders > maxSearchFolders || source.Within(filepath.Join(root, "classes"), dir) || source.Within(filepath.Join(root, "nodes"), dir) {
		return
	}
	// A formula's states are no pillars, and its test pillars are not the model's.
	if dir == filepath.Join(root, config.FormulasFolder) && isRoot(s.fsys, root) {
		return
	}
	children, _ := s.fsys.ReadDir(dir)
	mayBeRoot := slices.ContainsFunc(children, func(child fs.DirEntry) bool {
		return slices.Contains([]string{"classes", config.FileName, config.ReclassFileName}, child.Name())
	})
	if mayBeRoot && dir != root && isRoot(s.fsys, dir) {
		owner, s.found = len(s.found), append(s.found, model.Location{Root: dir})
	}
	for _, child := range children {
		switch path := filepath.Join(dir, child.Name()); {
		case child.IsDir() && !reclass.SkipsFolder(child.Name()) && child.Name() != "node_modules":
			s.below(path, owner)
		case !child.IsDir() && isPillarName(path) && !strings.HasPrefix(child.Name(), "."):
			s.found[owner].Loose = append(s.found[owner].Loose, path)
		}
	}
}

// mergeLocations joins the locations that have one root, and keeps their order.
func mergeLocations(locations []model.Location) []model.Location {
	var merged []model.Location
	for _, location := range locations {
		if at := slices.IndexFunc(merged, func(other model.Location) bool { return other.Root == location.Root }); at >= 0 {
			merged[at].Loose = append(merged[at].Loose, location.Loose...)
		} else {
			merged = append(merged, location)
		}
	}
	return merged
}
