package move

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/diff/revision"
	"k8s-pillar-ls/analysis/internal/model"
)

// This file is for what lies outside the proof, and so cannot follow a move.

func (m *mover) requireNothingLeftBehind() error {
	var renamed []string
	for _, class := range m.plan.Classes {
		if class.Old != class.New {
			renamed = append(renamed, class.Old)
		}
	}
	around := m.Surroundings()
	return cmp.Or(
		m.requireIgnoredAlike(),
		m.requireNoPathInTexts(around),
		m.requireNoLinkTo(around),
		around.RequireUnlisted(renamed...),
		around.RequireUnasked(renamed...),
		around.RequireUnshared(m.plan.Rewrites),
	)
}

// requireIgnoredAlike keeps a move from handing a private file to git, and from taking one away from it.
func (m *mover) requireIgnoredAlike() error {
	// Only git knows the user's own list, which is outside the checkout.
	ignored := revision.Ignored(slices.Concat(slices.Collect(maps.Keys(m.targets)), slices.Collect(maps.Values(m.targets))))
	ignores := func(path string) bool { return ignored[path] || m.GitIgnoresFile(path) }
	for _, path := range slices.Sorted(maps.Keys(m.targets)) {
		from, to := m.Config.Relative(path), m.Config.Relative(m.targets[path])
		switch wasIgnored, isIgnored := ignores(path), ignores(m.targets[path]); {
		case wasIgnored && !isIgnored:
			return fmt.Errorf("git ignores %s, and would commit %s; add the new path to .gitignore first", from, to)
		case isIgnored && !wasIgnored:
			return fmt.Errorf("git would ignore %s, so the next commit would lose %s; choose another name, or change .gitignore first", to, from)
		}
	}
	return nil
}

// requireNoPathInTexts refuses while a value or a template names a moving file by its path, as Kapitan's input_paths do.
// For a file that is no class, its folder's path counts too.
func (m *mover) requireNoPathInTexts(around *model.Surroundings) error {
	paths := map[string]bool{}
	add := func(path string) {
		relative, _ := filepath.Rel(filepath.Dir(m.ClassFolder()), path) // it is below the classes
		paths[filepath.ToSlash(relative)] = true
	}
	for path := range m.targets {
		add(path)
	}
	for _, other := range m.others {
		add(filepath.Dir(other.Path))
	}
	sorted := slices.Sorted(maps.Keys(paths))
	start := filepath.Base(m.ClassFolder()) + "/"
	texts := around.Templates()
	for _, file := range m.Files() {
		texts = append(texts, file.Source())
	}
	for _, text := range texts {
		if !strings.Contains(text.Text, start) {
			continue
		}
		for _, path := range sorted {
			if !strings.Contains(text.Text, path) {
				continue
			}
			mention := regexp.MustCompile(`(?m)^[^#\n]*` + regexp.QuoteMeta(path) + `(?:[^\w.-]|$)`)
			if at := mention.FindStringIndex(text.Text); at != nil {
				return fmt.Errorf("%s names %s by its path, which would not follow", m.Config.Place(text.Span(at[0], at[0])), path)
			}
		}
	}
	return nil
}

// requireNoLinkTo refuses while a link elsewhere in the repository leads to a moving file, or to a folder that moves whole.
func (m *mover) requireNoLinkTo(around *model.Surroundings) error {
	vacated := map[string]bool{}
	for _, path := range slices.Concat(slices.Collect(maps.Keys(m.targets)), m.wholeFolders) {
		target, _ := m.FS.RealPath(path)
		vacated[target] = true
	}
	for _, link := range around.Links {
		if target, err := m.FS.RealPath(link); err == nil && vacated[target] {
			return fmt.Errorf("the link %s leads to what would move, and would not follow", m.Config.Relative(link))
		}
	}
	return nil
}
