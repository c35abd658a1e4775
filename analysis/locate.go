package analysis

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// findRoot walks up from an absolute path to the root of the model that holds it. It returns "" if there is none.
func findRoot(fsys source.FS, path string) string {
	root, withNodes := "", ""
	for dir := path; ; dir = filepath.Dir(dir) {
		// What looks like a root inside another's classes, such as the system submodule, is part of that model.
		if (root == "" || config.Claims(fsys, dir, root)) && config.IsRoot(fsys, dir) {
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

// locate returns the model that holds an absolute path, and for a folder also the models and pillars below it.
// A file outside any model's classes and nodes becomes a loose file.
func locate(fsys source.FS, path string, isDir bool) []model.Location {
	if !isDir {
		return []model.Location{locateFile(fsys, path)}
	}
	own := findRoot(fsys, path)
	search := locationSearch{fsys: fsys, found: []model.Location{{Root: cmp.Or(own, path)}}}
	search.below(path, 0)
	if own != "" {
		return search.found
	}
	found := search.found
	if found[0].Loose == nil {
		found = found[1:]
	}
	if len(search.found) > 1 || config.IsCommodores(fsys, path) {
		return found
	}
	if services := filepath.Join(path, config.ServiceClasses); source.IsFolder(fsys, services) {
		return append(found, model.Location{Root: services})
	}
	if library := config.FindLibrary(fsys, path); library != "" {
		return append(found, model.Location{Root: library})
	}
	return found
}

func locateFile(fsys source.FS, path string) model.Location {
	location := model.Location{Root: cmp.Or(rootOfFile(fsys, path), filepath.Dir(path))}
	if MayBeModelFile(path) {
		location.Loose = []string{path}
	}
	return location
}

// rootOfFile is findRoot, which also knows a class of a library.
func rootOfFile(fsys source.FS, path string) string {
	if root := findRoot(fsys, path); root != "" || !reclass.HasModelExtension(path) {
		return root
	}
	if text, _ := fsys.ReadFile(path); !model.HasClassSection(text) {
		return ""
	}
	library := config.FindLibrary(fsys, filepath.Dir(path))
	if config.IsCommodores(fsys, library) {
		return ""
	}
	return library
}

type locationSearch struct {
	fsys    source.FS
	found   []model.Location
	folders int
}

func (s *locationSearch) below(dir string, owner int) {
	root := s.found[owner].Root
	s.folders++
	if s.folders > model.MaxSearchFolders || source.Within(filepath.Join(root, "classes"), dir) || source.Within(filepath.Join(root, "nodes"), dir) {
		return
	}
	// A formula's states are no pillars, and its test pillars are not the model's.
	if dir == filepath.Join(root, config.FormulasFolder) && config.IsRoot(s.fsys, root) {
		return
	}
	children, _ := s.fsys.ReadDir(dir)
	if config.MayBeRoot(children) && dir != root && config.IsRoot(s.fsys, dir) {
		if config.Claims(s.fsys, root, dir) {
			return
		}
		owner, s.found = len(s.found), append(s.found, model.Location{Root: dir})
	}
	for _, child := range children {
		switch path := filepath.Join(dir, child.Name()); {
		case child.IsDir() && !config.SearchSkips(child.Name()):
			s.below(path, owner)
		case !child.IsDir() && config.IsPillarName(path) && !strings.HasPrefix(child.Name(), "."):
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

// rootsByTarget holds the first path by which each root was reached, under its real path.
type rootsByTarget map[string]string

// respell returns a path in a model as it reads from the first path to that model's root.
func (r rootsByTarget) respell(fsys source.FS, root, path string) string {
	target, err := fsys.RealPath(root)
	if err != nil || !source.Within(root, path) {
		return path
	}
	r[target] = cmp.Or(r[target], root)
	return r[target] + path[len(root):]
}

// join returns a location as it reads from there.
func (r rootsByTarget) join(fsys source.FS, location model.Location) model.Location {
	joined := model.Location{Root: r.respell(fsys, location.Root, location.Root)}
	for _, path := range location.Loose {
		joined.Loose = append(joined.Loose, r.respell(fsys, location.Root, path))
	}
	return joined
}
