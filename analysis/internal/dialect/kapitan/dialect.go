// Package kapitan holds the conventions of a Kapitan inventory: a node for each target, and classes that are fetched.
package kapitan

import (
	"path/filepath"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/suggest"
	"k8s-pillar-ls/schema"
)

// Dialect implements model.Dialect.
type Dialect struct{}

// Schemas implements model.Dialect. What a target's values are for is up to its own generators.
func (Dialect) Schemas() *schema.Set { return schema.Empty() }

// Mounts implements model.Dialect.
func (Dialect) Mounts(source.FS, *config.Config) []model.Mount { return nil }

// Read implements model.Dialect.
func (Dialect) Read(text model.Text) model.Reading {
	reading := text.AsClass()
	if text.Role == model.LooseFile {
		reading.Entity, reading.Skipped = nil, "it is neither a class nor a target"
	}
	return reading
}

// FindMachines implements model.Dialect.
func (Dialect) FindMachines(c *model.Census) { c.Admit(c.PlanNodeFiles()) }

// Describe implements model.Dialect.
func (Dialect) Describe(*model.Census, *model.Node, *model.Node) {}

// StandsAlone implements model.Dialect.
func (Dialect) StandsAlone(*model.Model, *model.Node) bool { return true }

// AbsenceGoesByNames implements model.Dialect. Any class may declare a dependency.
func (Dialect) AbsenceGoesByNames() bool { return false }

// Absence implements model.Dialect.
func (Dialect) Absence(m *model.Model, class string) reclass.Absence {
	if m.GitIgnores(class) {
		return reclass.Absence{IsAbsent: true, Reason: model.IgnoredByGit}
	}
	path := m.ClassFolder(strings.Split(class, ".")...)
	for _, output := range fetchedPaths(m) {
		// A folder may bring any class, but a slip from one that is here is more likely.
		isInFolder := source.Within(output, path) && output != m.Config.Project && suggest.Nearest(class, m.ClassNames()) == ""
		if isFileOf(output, path) || isInFolder {
			return reclass.Absence{IsAbsent: true, Reason: "kapitan compile --fetch is still to bring it"}
		}
	}
	return reclass.Absence{}
}

// isFileOf reports whether a file is that of the class whose path, without an ending, is given.
func isFileOf(file, class string) bool {
	bare := strings.TrimSuffix(file, filepath.Ext(file))
	return reclass.HasModelExtension(file) && (bare == class || bare == filepath.Join(class, "init"))
}

// fetchedPaths returns the files and folders that the model's dependencies are fetched to.
func fetchedPaths(m *model.Model) (paths []string) {
	starts := map[string]string{"dependencies": m.Config.Project, "inventory": m.Config.Root}
	for _, file := range m.Files() {
		for list, start := range starts {
			for dependency := range file.Content().Parameters().Get("kapitan", list).Items() {
				if output := dependency.Get("output_path"); output != nil {
					paths = append(paths, filepath.Join(start, fixedPart(output.Text)))
				}
			}
		}
	}
	return paths
}

// fixedPart returns the folders of a path that stand before its first reference.
func fixedPart(path string) string {
	before, _, hasReference := strings.Cut(path, "${")
	if hasReference {
		return filepath.Dir(before + "x")
	}
	return path
}
