package salt

import (
	"cmp"
	"maps"
	"path/filepath"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/suggest"
)

// A formula's service classes are service.NAME.…, and set values under NAME. The system classes are a git submodule.
const (
	serviceTree = "service"
	systemTree  = "system"
)

// Mounts implements model.Dialect. It takes service classes from checkouts of formulas, as if each were linked into
// classes/service. A configured folder is a checkout or holds several.
func (Dialect) Mounts(fsys source.FS, settings *config.Config) []model.Mount {
	var mounts []model.Mount
	for _, folder := range settings.Formulas {
		checkouts := []string{folder}
		children, _ := fsys.ReadDir(folder)
		for _, child := range children {
			checkouts = append(checkouts, filepath.Join(folder, child.Name()))
		}
		for _, checkout := range checkouts {
			if classes := filepath.Join(checkout, config.ServiceClasses); source.IsFolder(fsys, classes) {
				mounts = append(mounts, model.Mount{Folder: classes, As: serviceTree + "/" + config.FormulaName(fsys, checkout)})
			}
		}
	}
	return mounts
}

// Absence implements model.Dialect.
func (Dialect) Absence(m *model.Model, class string) reclass.Absence {
	top, second := model.TopNames(class)
	if m.Config.Kind == config.Library && top != serviceTree && !belongsToLibrary(m, class) {
		return reclass.Absence{IsAbsent: true, Reason: "it is no part of this library"}
	}
	if top != serviceTree || m.HasClassesUnder(second) {
		return reclass.Absence{IsAbsent: top == systemTree && !m.HasClassesUnder(top) || m.HasOnlyLooseFiles()}
	}
	// reclass would stop at a slip on the Salt master too.
	if ignored, _ := m.Config.Reclass.IgnoresMissing(class); !ignored && MeantServiceClass(m, class) != "" {
		return reclass.Absence{}
	}
	return reclass.Absence{IsAbsent: true, Key: cmp.Or(FormulaOf(class), serviceTree)}
}

// AbsenceGoesByNames implements model.Dialect.
func (Dialect) AbsenceGoesByNames() bool { return true }

// IsInstalledOrGenerated reports whether a file is a class of the two trees that teams install, or a node that Salt writes.
func IsInstalledOrGenerated(file *model.File) bool {
	if file.Role == model.NodeFile {
		return strings.HasPrefix(file.Relative, "_generated/")
	}
	top, _ := model.TopNames(file.Name)
	return top == serviceTree || top == systemTree
}

// FormulaOf returns the formula that a service class belongs to, or "" for any other class.
func FormulaOf(class string) string {
	rest, isService := strings.CutPrefix(class, serviceTree+".")
	if !isService {
		return ""
	}
	formula, _, _ := strings.Cut(rest, ".")
	return formula
}

// Formulas returns the folder of each formula's service classes, by the formula's name.
func Formulas(m *model.Model) map[string]string { return m.Subtrees(serviceTree) }

// ServiceFolder returns where the service classes are installed.
func ServiceFolder(m *model.Model) string { return m.ClassFolder(serviceTree) }

// MeantServiceClass returns the installed class that a service class is, once a slip in its formula's name is mended, or "".
func MeantServiceClass(m *model.Model, class string) string {
	formula := FormulaOf(class)
	nearest := suggest.Nearest(formula, maps.Keys(Formulas(m)))
	meant := serviceTree + "." + nearest + strings.TrimPrefix(class, serviceTree+"."+formula)
	if nearest == "" || m.Class(meant) == nil {
		return ""
	}
	return meant
}

// belongsToLibrary reports whether a class would be in the library that is the model, or is but for the prefix.
func belongsToLibrary(m *model.Model, class string) bool {
	if m.Config.ClassPrefix == "" {
		top, _ := model.TopNames(class)
		return m.HasClassesUnder(top)
	}
	prefix := strings.ReplaceAll(m.Config.ClassPrefix, "/", ".")
	return strings.HasPrefix(class+".", prefix) || m.Class(prefix+class) != nil
}
