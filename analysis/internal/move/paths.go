package move

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// This file is for what goes by the paths of files, and so cannot follow a move.

// requireIgnoredAlike keeps a move from handing a private file to git, and from taking one away from it.
func (m *mover) requireIgnoredAlike() error {
	for _, path := range slices.Sorted(maps.Keys(m.targets)) {
		from, to := m.Config.Relative(path), m.Config.Relative(m.targets[path])
		switch wasIgnored, isIgnored := m.GitIgnoresFile(path), m.GitIgnoresFile(m.targets[path]); {
		case wasIgnored && !isIgnored:
			return fmt.Errorf("git ignores %s, and would commit %s; add the new path to .gitignore first", from, to)
		case isIgnored && !wasIgnored:
			return fmt.Errorf("git would ignore %s, so the next commit would lose %s; choose another name, or change .gitignore first", to, from)
		}
	}
	return nil
}

// requireNoPathInValues refuses to move a file that is no class while a value names its folder, as Kapitan's input_paths do.
func (m *mover) requireNoPathInValues() error {
	folders := map[string]bool{}
	for _, other := range m.others {
		folder, _ := filepath.Rel(filepath.Dir(m.ClassFolder()), filepath.Dir(other.Path)) // it is below the classes
		folders[filepath.ToSlash(folder)] = true
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		mention := regexp.MustCompile(`(?m)^[^#\n]*` + regexp.QuoteMeta(folder) + `(?:[^\w.-]|$)`)
		for _, file := range m.Files() {
			if text := file.Source(); strings.Contains(text.Text, folder) && mention.MatchString(text.Text) {
				at := mention.FindStringIndex(text.Text)[0]
				return fmt.Errorf("%s names the folder %s by its path, which would not follow", m.Config.Place(text.Span(at, at)), folder)
			}
		}
	}
	return nil
}
