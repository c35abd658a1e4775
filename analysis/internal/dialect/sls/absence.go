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
	var reason string
	if imported, isImport := strings.CutPrefix(name, "/"); isImport {
		reason = whyImportIsAbsent(m, filepath.FromSlash(imported))
	} else {
		reason = whyPillarIsAbsent(m, name)
	}
	return reclass.Absence{IsAbsent: reason != "", Reason: reason}
}

const inAnotherRoot = "it is in another folder of pillars"

func whyPillarIsAbsent(m *model.Model, name string) string {
	top, _ := model.TopNames(name)
	lacksFolder := top != name && !m.HasClassesUnder(top)
	switch {
	case m.GitIgnores(name):
		return model.IgnoredByGit
	case isInSiblingRoot(m, filepath.Join(strings.Split(name, ".")...)):
		return inAnotherRoot
	case m.HasOnlyLooseFiles():
		return "the checkout has no pillar beside this top file"
	case !lacksFolder && !isOneOfSeveralRoots(m), suggest.Nearest(name, m.ClassNames()) != "":
		return ""
	case lacksFolder:
		return "the checkout has nothing of its folder"
	}
	return "most of what the top file names must be in another root"
}

func whyImportIsAbsent(m *model.Model, relative string) string {
	path := filepath.Join(m.Config.Root, relative)
	switch {
	case m.GitIgnoresFile(path):
		return model.IgnoredByGit
	case config.HoldsPillarRoots(filepath.Dir(m.Config.Root)), m.Top() == nil, isOneOfSeveralRoots(m), !source.IsFolder(m.FS, filepath.Dir(path)):
		return inAnotherRoot
	}
	// A file that is there and was not read lies behind a link.
	if _, err := m.FS.Stat(path); err == nil {
		return inAnotherRoot
	}
	return ""
}

// isOneOfSeveralRoots reports whether the top file names many pillars that are missing, and fewer that are here.
func isOneOfSeveralRoots(m *model.Model) bool {
	const fewestMissing = 10
	if m.Top() == nil {
		return false
	}
	missing, present := map[string]bool{}, map[string]bool{}
	for _, entry := range m.Top().Content().Entity.Classes {
		if m.Class(entry.Name) != nil {
			present[entry.Name] = true
		} else if !reclass.PillarOptions.IsPattern(entry.Name) {
			missing[entry.Name] = true
		}
	}
	return len(missing) >= fewestMissing && len(missing) > 2*len(present)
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
