package lint

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// SoftenLibraries turns into hints the findings in those classes of a submodule or a formula that no node includes.
// It leaves alone a library that one of the paths names, or leads into. It changes the list, but none of its findings.
func (r *Result) SoftenLibraries(findings []*finding.Finding, asked []string) []*finding.Finding {
	var folders []string
	for i, f := range findings {
		if f.Severity <= finding.Hint || !r.isInUnusedClass(f) {
			continue
		}
		if folders == nil {
			folders = r.librariesBesides(asked)
		}
		if slices.ContainsFunc(folders, func(folder string) bool { return source.Within(folder, f.Span.File.Path) }) {
			findings[i] = f.AsHint()
		}
	}
	return findings
}

func (r *Result) librariesBesides(asked []string) []string {
	folders := []string{}
	for _, folder := range r.run.libraries() {
		isAsked := func(path string) bool {
			return source.Within(folder, path) || path == salt.ServiceFolder(r.Model) && source.Within(path, folder)
		}
		if !slices.ContainsFunc(asked, isAsked) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (r *Result) isInUnusedClass(f *finding.Finding) bool {
	// Two files of one name stop reclass whether or not a node includes them.
	if f.IsEverywhere || f.Rule == string(reclass.DuplicateClass) || len(r.Machines) == 0 {
		return false
	}
	file := r.File(f.Span.File.Path)
	return file != nil && !r.HasMachines(file) && len(f.Nodes()) == 0
}
