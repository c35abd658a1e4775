package sls

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/suggest"
)

// AbsenceGoesByNames implements model.Dialect. It goes by git's ignore files too.
func (Dialect) AbsenceGoesByNames() bool { return false }

// Absence implements model.Dialect. Teams keep some pillars out of the repository, and a master may have several roots.
func (Dialect) Absence(m *model.Model, name string) reclass.Absence {
	relative := filepath.Join(strings.Split(name, ".")...)
	reason := ""
	switch {
	case m.GitIgnores(name):
		reason = model.IgnoredByGit
	case isInSiblingRoot(m, relative):
		reason = "it is in another folder of pillars"
	case m.HasOnlyLooseFiles():
		reason = "the checkout has no pillar beside this top file"
	case lacksWholeFolder(m, name):
		reason = "the checkout has nothing of its folder"
	}
	return reclass.Absence{IsAbsent: reason != "", Reason: reason}
}

func lacksWholeFolder(m *model.Model, name string) bool {
	top, _ := model.TopNames(name)
	return top != name && !m.HasClassesUnder(top) && suggest.Nearest(name, m.ClassNames()) == ""
}

func isInSiblingRoot(m *model.Model, relative string) bool {
	parent := filepath.Dir(m.Config.Root)
	if !config.HoldsPillarRoots(parent) {
		return false
	}
	// What follows a wildcard is left out.
	fixed, _, isPattern := strings.Cut(relative, "*")
	siblings, _ := m.FS.ReadDir(parent)
	return slices.ContainsFunc(siblings, func(sibling fs.DirEntry) bool {
		path := filepath.Join(parent, sibling.Name(), fixed)
		_, err := m.FS.Stat(path + ".sls")
		return filepath.Join(parent, sibling.Name()) != m.Config.Root && (err == nil || source.IsFolder(m.FS, path) && (isPattern || hasInit(m, path)))
	})
}

func hasInit(m *model.Model, folder string) bool {
	_, err := m.FS.Stat(filepath.Join(folder, "init.sls"))
	return err == nil
}
