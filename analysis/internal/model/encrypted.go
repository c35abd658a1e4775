package model

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"k8s-pillar-ls/analysis/internal/source"
)

// An attributeRule is a line of a .gitattributes file that speaks of a filter.
type attributeRule struct {
	folder, pattern string
	encrypts        bool
}

const attributesName = ".gitattributes"

var filterAttribute = regexp.MustCompile(`^\s*("[^"]*"|[^#\s]\S*)\s(?:.*\s)?([-!]filter|filter=\S+)`)

// readAttributesDownTo reads the rules of each folder from the top of the repository down to the given one.
func (s *scanner) readAttributesDownTo(folder, top string) {
	if s.attributesRead[folder] || !source.Within(top, folder) {
		return
	}
	s.attributesRead[folder] = true
	s.readAttributesDownTo(filepath.Dir(folder), top)
	s.readAttributes(folder, attributesName)
}

// readAttributes takes every filter but that for large files to be there for secrets, as git-crypt's and transcrypt's are.
func (s *scanner) readAttributes(folder, name string) {
	text, _ := s.fsys.ReadFile(filepath.Join(folder, name))
	for line := range strings.Lines(strings.TrimPrefix(text, source.BOM)) {
		match := filterAttribute.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		pattern := strings.Trim(match[1], `"`)
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		encrypts := strings.HasPrefix(match[2], "filter=") && match[2] != "filter=lfs"
		s.attributes = append(s.attributes, attributeRule{folder, strings.TrimPrefix(pattern, "/"), encrypts})
	}
}

// isEncrypted goes by the last rule that matches, as git does.
func (s *scanner) isEncrypted(path string) bool {
	for _, rule := range slices.Backward(s.attributes) {
		relative, err := filepath.Rel(rule.folder, path)
		if err == nil && source.Within(rule.folder, path) && doublestar.MatchUnvalidated(rule.pattern, filepath.ToSlash(relative)) {
			return rule.encrypts
		}
	}
	return false
}
