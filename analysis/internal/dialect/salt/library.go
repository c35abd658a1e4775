package salt

import (
	"path/filepath"
	"regexp"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

var submodulePath = regexp.MustCompile(`(?m)^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]*[^"\s])`)

// LibraryFolders returns the folders of a model that other teams keep: its submodules, and the formulas' service classes.
func LibraryFolders(m *model.Model) []string {
	folders := submodulesIn(m, m.Config.Root)
	if repository := source.RepositoryOf(m.FS, m.Config.Root); repository != "" && repository != m.Config.Root {
		folders = append(folders, submodulesIn(m, repository)...)
	}
	// A model without clusters may well keep classes of its own under the name service.
	hasClusters := m.HasClassesUnder(clusterTree)
	installed, _ := m.FS.RealPath(ServiceFolder(m))
	for _, folder := range Formulas(m) {
		if target, _ := m.FS.RealPath(folder); hasClusters || filepath.Dir(target) != installed {
			folders = append(folders, folder)
		}
	}
	return folders
}

// submodulesIn leaves out one that holds the model, or its clusters.
func submodulesIn(m *model.Model, repository string) (folders []string) {
	text, _ := m.ReadInput(filepath.Join(repository, ".gitmodules"))
	clusters := m.ClassFolder(clusterTree)
	for _, match := range submodulePath.FindAllStringSubmatch(text, -1) {
		folder := filepath.Join(repository, filepath.FromSlash(match[1]))
		if !source.Within(folder, clusters) {
			folders = append(folders, folder)
		}
	}
	return folders
}
