// Package formula renders a node's states and managed files from Salt formulas, as Salt would, without running anything.
package formula

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// Roots holds, for each formula at hand, the folder that salt:// stands for in its paths.
type Roots map[string]string

// usualFolders are where Salt's packages and manuals put formulas.
var usualFolders = []string{"/srv/salt/env/prd", "/usr/share/salt-formulas/env", "/srv/formulas", "/srv/spm/salt", "/srv/salt"}

// Find looks for formulas in the configured folders, then where the service classes are linked from, then where Salt has them.
func Find(m *model.Model) Roots {
	roots := Roots{}
	if m.Config.Kind == config.Kapitan {
		return roots
	}
	for _, folder := range m.Config.Formulas {
		roots.addCheckouts(m.FS, folder)
	}
	services := salt.Formulas(m)
	for _, name := range slices.Sorted(maps.Keys(services)) {
		if roots[name] == "" {
			roots.addLinked(m.FS, services[name])
		}
	}
	for _, folder := range usualFolders {
		if filepath.IsAbs(folder) {
			roots.addCheckouts(m.FS, folder)
		}
	}
	return roots
}

// addCheckouts takes the formulas of a folder that is a root, or holds several.
func (r Roots) addCheckouts(fsys source.FS, folder string) {
	for _, other := range r.add(fsys, folder) {
		r.add(fsys, other)
	}
}

// addLinked takes the formula whose service classes are in a folder, which may be a link.
func (r Roots) addLinked(fsys source.FS, classes string) {
	target, err := fsys.RealPath(classes)
	if err != nil {
		return
	}
	if checkout, found := strings.CutSuffix(target, filepath.FromSlash("/metadata/service")); found {
		r.add(fsys, checkout)
	} else if prefix, found := strings.CutSuffix(filepath.Dir(target), filepath.FromSlash("/reclass/service")); found {
		r.add(fsys, filepath.Join(prefix, "env"))
	}
}

// add takes the formulas right below a root, and returns its other folders.
func (r Roots) add(fsys source.FS, root string) (others []string) {
	entries, _ := fsys.ReadDir(root)
	for _, entry := range entries {
		path := filepath.Join(root, entry.Name())
		name, isState := strings.CutSuffix(entry.Name(), ".sls")
		if strings.HasPrefix(name, ".") || entry.Type().IsRegular() && !isState {
			continue
		}
		if _, err := fsys.Stat(filepath.Join(path, "init.sls")); err != nil && !isState {
			others = append(others, path)
		} else if r[name] == "" {
			r[name] = root
		}
	}
	return others
}

// Folder returns where a formula's templates are, or "".
func (r Roots) Folder(name string) string {
	if r[name] == "" {
		return ""
	}
	return filepath.Join(r[name], name)
}

// Of returns the formula that a state or an application belongs to.
func Of(state string) string {
	name, _, _ := strings.Cut(state, ".")
	return name
}
