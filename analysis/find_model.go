package analysis

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/source"
)

// FindModel says whether a workspace would have anything to say about the file or folder on disk at an absolute path.
// root is "" for a file that is checked on its own. beside holds the roots of models whose formulas count.
func FindModel(path string, beside []string) (root string, found bool) {
	w := NewWorkspace(disk.FS)
	if source.IsFolder(disk, path) {
		w.ChangeFolders([]string{path}, nil)
		projects := w.Projects()
		return path, slices.ContainsFunc(projects, func(p Project) bool { return p.IsModel() || p.Err != nil })
	}
	text, _ := disk.ReadFile(path) // a new file is empty
	w.SetText(path, text)
	project := ProjectOf(w.Projects(), path)
	isInModel := rootOfFile(disk, path) != ""
	if isInModel && project.has(path) {
		return project.Root, true
	}
	w.ChangeFolders(beside, nil)
	if template := TemplateOf(w.Projects(), path); template != nil {
		return template.project.Root, true
	}
	return "", project.has(path)
}

// has reports whether a file is a part of the model or of its settings. While those have a mistake, any may be.
func (p Project) has(path string) bool {
	if p.Snapshot == nil {
		return p.Err != nil && MayBeModelFile(path)
	}
	return p.Document(path) != nil || p.file(path) != nil && config.IsPillarName(path) || slices.Contains(p.Snapshot.model.Config.Files(), path)
}
