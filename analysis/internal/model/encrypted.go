package model

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"k8s-pillar-ls/analysis/internal/source"
)

// Every git filter but that for large files is taken to be there for secrets, as git-crypt's and transcrypt's are.

const attributesName = ".gitattributes"

// attributes knows which files git holds through such a filter.
type attributes struct {
	fsys source.FS
	// top is the repository's folder.
	top string
	// rules are from the .gitattributes files, outer ones first. Those of the checkout itself win over them.
	rules, ownRules []attributeRule
	// macros says, for each name that stands for a filter or for none, whether it encrypts.
	macros map[string]bool
	isRead map[string]bool
}

// An attributeRule is a line that gives some files attributes.
type attributeRule struct {
	folder, pattern string
	settings        []string
}

func readAttributes(fsys source.FS, top string) *attributes {
	a := &attributes{fsys: fsys, top: top, macros: map[string]bool{}, isRead: map[string]bool{}}
	a.readDownTo(top)
	a.ownRules = a.parse(top, filepath.Join(commonGitFolder(fsys, top), "info", "attributes"))
	return a
}

// commonGitFolder follows a worktree or a submodule to where its settings are.
func commonGitFolder(fsys source.FS, top string) string {
	folder := filepath.Join(top, ".git")
	if source.IsFolder(fsys, folder) {
		return folder
	}
	folder = followPointer(fsys, folder, folder)
	return followPointer(fsys, filepath.Join(folder, "commondir"), folder)
}

// followPointer returns the folder that one of git's files names.
func followPointer(fsys source.FS, path, otherwise string) string {
	text, err := fsys.ReadFile(path)
	if err != nil {
		return otherwise
	}
	target := strings.TrimSpace(strings.TrimPrefix(text, "gitdir:"))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(path), target)
}

// readDownTo reads the rules of each folder from the top of the repository down to the given one.
func (a *attributes) readDownTo(folder string) {
	if a.isRead[folder] || !source.Within(a.top, folder) {
		return
	}
	a.isRead[folder] = true
	a.readDownTo(filepath.Dir(folder))
	a.read(folder)
}

func (a *attributes) read(folder string) {
	a.rules = append(a.rules, a.parse(folder, filepath.Join(folder, attributesName))...)
}

var (
	attributeLine = regexp.MustCompile(`^\s*("[^"]*"|[^#\s]\S*)\s(.*)`)
	// For git a brace is a plain character.
	asGlob = strings.NewReplacer(
		`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`, "[:alpha:]", "a-zA-Z", "[:alnum:]", "a-zA-Z0-9", "[:digit:]", "0-9",
		"[:lower:]", "a-z", "[:upper:]", "A-Z", "[:xdigit:]", "0-9a-fA-F", "[:space:]", " \t", "[:blank:]", " \t",
		"[:punct:]", "!-/:-@^-`", "[:graph:]", "!-~", "[:print:]", " -~",
	)
)

func (a *attributes) parse(folder, path string) (rules []attributeRule) {
	text, _ := a.fsys.ReadFile(path)
	for line := range strings.Lines(strings.TrimPrefix(text, source.BOM)) {
		match := attributeLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		pattern, settings := strings.Trim(match[1], `"`), strings.Fields(match[2])
		if name, isMacro := strings.CutPrefix(pattern, "[attr]"); isMacro {
			if encrypts, decides := a.verdictOf(settings); decides {
				a.macros[name] = encrypts
			}
			continue
		}
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		rules = append(rules, attributeRule{folder, asGlob.Replace(strings.TrimPrefix(pattern, "/")), settings})
	}
	return rules
}

// verdictOf goes by the last setting that speaks of a filter.
func (a *attributes) verdictOf(settings []string) (encrypts, decides bool) {
	for _, setting := range slices.Backward(settings) {
		switch encrypts, isMacro := a.macros[setting]; {
		case isMacro:
			return encrypts, true
		case setting == "-filter" || setting == "!filter" || setting == "filter=lfs":
			return false, true
		case strings.HasPrefix(setting, "filter="):
			return true, true
		}
	}
	return false, false
}

// isEncrypted goes by the last rule that matches, as git does.
func (a *attributes) isEncrypted(path string) bool {
	for _, rules := range [][]attributeRule{a.ownRules, a.rules} {
		for _, rule := range slices.Backward(rules) {
			if encrypts, decides := a.verdictOf(rule.settings); decides && rule.matches(path) {
				return encrypts
			}
		}
	}
	return false
}

func (r attributeRule) matches(path string) bool {
	relative, err := filepath.Rel(r.folder, path)
	return err == nil && source.Within(r.folder, path) && doublestar.MatchUnvalidated(r.pattern, filepath.ToSlash(relative))
}

// EncryptedIn returns a test for the files of a folder that holds no classes. It is safe for concurrent use.
func (m *Model) EncryptedIn(folder string) func(path string) bool {
	top := source.RepositoryOf(m.FS, folder)
	if top == "" && source.Within(m.Config.Root, folder) {
		top = m.Config.Root
	}
	a := readAttributes(m.FS, cmp.Or(top, folder))
	var mutex sync.Mutex
	return func(path string) bool {
		mutex.Lock()
		defer mutex.Unlock()
		a.readDownTo(filepath.Dir(path))
		return a.isEncrypted(path)
	}
}

// markEncrypted counts a file as encrypted under all its names if it is under one.
func (s *scanner) markEncrypted() {
	for i := range s.entries {
		file := &s.entries[i]
		file.isEncrypted = s.attributes.isEncrypted(file.Path)
		for _, namesake := range s.namesakes[file.Path] {
			s.attributes.readDownTo(filepath.Dir(namesake))
			file.isEncrypted = file.isEncrypted || s.attributes.isEncrypted(namesake)
		}
	}
}
