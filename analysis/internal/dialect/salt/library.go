package salt

import (
	"path/filepath"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// LibraryFolders returns the folders of a model that other teams keep: its submodules, and the formulas' service classes.
func LibraryFolders(m *model.Model) []string {
	folders := submodulesIn(m, m.Config.Root)
	if repository := source.RepositoryOf(m.FS, m.Config.Root); repository != "" && repository != m.Config.Root {
		folders = append(folders, submodulesIn(m, repository)...)
	}
	for _, folder := range Formulas(m) {
		// A model without clusters may well keep classes of its own under the name service.
		if m.HasClassesUnder(clusterTree) || isKeptElsewhere(m, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// isKeptElsewhere reports whether a formula's service classes come from a link or a configured checkout.
func isKeptElsewhere(m *model.Model, folder string) bool {
	installed, _ := m.FS.RealPath(ServiceFolder(m))
	target, _ := m.FS.RealPath(folder)
	return filepath.Dir(target) != installed
}

// submodulesIn leaves out one that holds the model, or its clusters.
func submodulesIn(m *model.Model, repository string) (folders []string) {
	text, _ := m.ReadInput(filepath.Join(repository, ".gitmodules"))
	clusters := m.ClassFolder(clusterTree)
	for _, folder := range model.SubmodulesIn(repository, text) {
		if !source.Within(folder, clusters) {
			folders = append(folders, folder)
		}
	}
	return folders
}
