package model

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
)

// This file finds the parts of a model that git has, and has not checked out.

var submodulePath = regexp.MustCompile(`(?m)^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]*[^"\s])`)

// SubmodulesIn returns the folders that a repository's .gitmodules, whose text is given, names.
func SubmodulesIn(repository, text string) (folders []string) {
	for _, match := range submodulePath.FindAllStringSubmatch(text, -1) {
		folders = append(folders, filepath.Join(repository, filepath.FromSlash(match[1])))
	}
	return folders
}

func isSubmodule(fsys source.FS, dir string) bool {
	repository := source.RepositoryOf(fsys, dir)
	text, _ := fsys.ReadFile(filepath.Join(repository, ".gitmodules")) // most repositories have none
	return repository != "" && slices.Contains(SubmodulesIn(repository, text), dir)
}

var sparseSetting = regexp.MustCompile(`(?i)sparseCheckout *= *true`)

// sparseFolder returns a folder of the model of which a sparse checkout may have left something out, or "".
func (m *Model) sparseFolder() string {
	repository := source.RepositoryOf(m.FS, m.Config.Root)
	if repository == "" {
		return ""
	}
	git := filepath.Join(repository, ".git")
	git = followPointer(m.FS, git, git)
	read := func(name string) string {
		text, _ := m.FS.ReadFile(filepath.Join(git, name)) // any of them may be absent
		return text
	}
	if !sparseSetting.MatchString(read("config") + read("config.worktree")) {
		return ""
	}
	patterns := strings.Fields(read("info/sparse-checkout"))
	for _, folder := range []string{m.Config.ClassesFolder(), m.Config.NodesFolder()} {
		if source.Within(repository, folder) && !isCheckedOutWhole(patterns, filepath.ToSlash(folder[len(repository):])) {
			return folder
		}
	}
	return ""
}

// isCheckedOutWhole goes by the patterns that git sparse-checkout writes. folder starts with a slash.
func isCheckedOutWhole(patterns []string, folder string) bool {
	for ; folder != ""; folder = folder[:strings.LastIndex(folder, "/")] {
		if slices.Contains(patterns, folder+"/") && !slices.Contains(patterns, "!"+folder+"/*/") {
			return true
		}
	}
	return false
}
