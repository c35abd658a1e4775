package model

import (
	"cmp"
	"path/filepath"
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
)

// IgnoredByGit is the reason for the absence of a class that GitIgnores.
const IgnoredByGit = "git is told to ignore it"

// GitIgnores reports whether a .gitignore names the file that a class would have, or a folder that holds it.
func (m *Model) GitIgnores(class string) bool {
	path := m.FileFor(class)
	inFolder := filepath.Join(strings.TrimSuffix(path, filepath.Ext(path)), "init"+filepath.Ext(path))
	return m.GitIgnoresFile(path) || m.GitIgnoresFile(inFolder)
}

// GitIgnoresFile reports whether a .gitignore, or the checkout's own list, names a file or a folder that holds it.
func (m *Model) GitIgnoresFile(path string) bool {
	top := cmp.Or(source.RepositoryOf(m.FS, m.Config.Root), m.Config.Project)
	for dir := filepath.Dir(path); source.Within(top, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if m.listIgnores(filepath.Join(dir, ".gitignore"), dir, path) {
			return true
		}
	}
	return m.listIgnores(filepath.Join(commonGitFolder(m.FS, top), "info", "exclude"), top, path)
}

func (m *Model) listIgnores(list, dir, path string) bool {
	text, _ := m.ReadInput(list) // most folders have none
	for line := range strings.Lines(text) {
		if m.ignoresByName(dir, strings.TrimSpace(line), path) {
			return true
		}
	}
	return false
}

// ignoresByName is false for a line that covers all classes, which a team must have overruled to have any.
func (m *Model) ignoresByName(dir, line, path string) bool {
	if line == "" || line[0] == '#' || line[0] == '!' {
		return false
	}
	pattern := strings.TrimSuffix(line, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	pattern = strings.TrimPrefix(pattern, "/")
	covers := func(file string) bool {
		return attributeRule{folder: dir, pattern: pattern}.matches(file) || attributeRule{folder: dir, pattern: pattern + "/**"}.matches(file)
	}
	return covers(path) && !covers(m.FileFor("any"))
}
