package config

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A library has no folder of classes. Its own includes tell under which name the models mount it.

// ServiceClasses is where a formula keeps its classes.
var ServiceClasses = filepath.Join("metadata", "service")

// longestPrefix is in parts, as in service.linux.
const longestPrefix = 2

var (
	classList = regexp.MustCompile(`(?m)^\x{FEFF}?classes:((?:.*\n?)(?:[ \t#-].*\n?|\r?\n)*)`)
	className = regexp.MustCompile(`[A-Za-z][\w-]*(?:\.[\w-]+)+`)
)

// FindLibrary returns the root of the library that a folder is in, or "".
func FindLibrary(fsys source.FS, dir string) string {
	// Outside a repository, nothing says how far up a library may reach.
	const mostLevels = 4
	repository := source.RepositoryOf(fsys, dir)
	names := includedNames(fsys, cmp.Or(repository, dir))
	for level := 0; level <= mostLevels || repository != ""; level++ {
		if _, found := prefixAmong(fsys, dir, names); found {
			return dir
		}
		if dir == repository || dir == filepath.Dir(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return ""
}

// includedNames returns the classes that some of the files below a folder list.
func includedNames(fsys source.FS, dir string) []string {
	var names []string
	for _, file := range sample(fsys, dir, reclass.HasModelExtension) {
		if list := classList.FindStringSubmatch(file.Text); list != nil {
			names = append(names, className.FindAllString(list[1], -1)...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// prefixAmong returns the prefix under which most of the names are files of a folder, as a path with a slash at its end.
func prefixAmong(fsys source.FS, dir string, names []string) (prefix string, found bool) {
	if checkout, isFormulas := strings.CutSuffix(dir, string(filepath.Separator)+ServiceClasses); isFormulas {
		return "service/" + FormulaName(fsys, checkout) + "/", true
	}
	votes := map[string]int{}
	for _, name := range names {
		parts := strings.Split(name, ".")
		for length := range min(longestPrefix+1, len(parts)) {
			rest := filepath.Join(parts[length:]...)
			if has(fsys, dir, rest+".yml") || has(fsys, dir, filepath.Join(rest, "init.yml")) {
				votes[strings.Join(append(parts[:length:length], ""), "/")]++
				break
			}
		}
	}
	if len(votes) == 0 {
		return "", false
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(votes)), func(a, b string) int { return votes[a] - votes[b] }), true
}

// FormulaName returns the name under which a checkout of a formula is installed.
func FormulaName(fsys source.FS, checkout string) string {
	name := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(checkout), "salt-formula-"), "-formula")
	metadata, _ := readMapping(fsys, filepath.Join(checkout, "metadata.yml")) // the folder's name will do
	if own := metadata.Get("name"); own != nil && own.Kind == yamldoc.String {
		name = own.Text
	}
	return strings.ReplaceAll(name, "-", "_")
}
