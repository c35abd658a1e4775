package migrate

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// networkPath matches the path to a key of a network section, as a Salt target, pillar.get or Jinja spells it.
var networkPath = regexp.MustCompile(`\bkubernetes` + step + `(master|pool|common)` + step + `network` + step + `(\w+)`)

// step leads from one key to the next: a colon, or the end of one look-up and the start of another.
const step = `(?::|(?:["']\]|["'](?:, *\{\})?\))?(?:\.get\(["']|\.|\[["']))`

// wholeSection matches where a template takes a network section as a whole.
var wholeSection = regexp.MustCompile(`\bkubernetes` + step + `(master|pool|common)` + step + `network` + model.WholeMapping)

var writtenSection = regexp.MustCompile(`(?s)\bkubernetes:.*\b(?:master|pool):.*\bnetwork:`)

// requireNoMention fails if a value or a state names a key that goes by its path, which only Salt follows.
func (m *Migration) requireNoMention(around *model.Surroundings) error {
	for _, text := range m.textsThatMayMention(around) {
		if model.IsClassTemplate(text) && writtenSection.MatchString(text.Text) {
			return fmt.Errorf("the template %s has a network section, which no proof sees; migrate it by hand, and then exclude it in the config",
				m.before.Config.Relative(text.Path))
		}
		if span, path := m.firstMention(text); path != "" {
			return fmt.Errorf("%s names %s, which the migration takes away; change that first or, if it reads both layouts, exclude the file in the config",
				m.before.Config.Place(span), path)
		}
	}
	return nil
}

// noteScripts names the scripts that pick nodes by a key that goes. They are no part of what Salt deploys, so they stop nothing.
func (m *Migration) noteScripts(around *model.Surroundings) {
	for _, text := range slices.DeleteFunc(around.Scripts(), cannotMention) {
		if span, path := m.firstMention(text); path != "" {
			m.Notes = append(m.Notes, Remark{span, "this script names " + path + ", which the migration takes away; change it too"})
		}
	}
}

// firstMention returns where a text names a key that goes, and that key's path, which is "" if there is none.
func (m *Migration) firstMention(text *source.File) (source.Span, string) {
	for _, match := range networkPath.FindAllStringSubmatchIndex(text.Text, -1) {
		span := text.Span(match[0], match[1])
		path := kubernetes.Path(text.Text[match[2]:match[3]], text.Text[match[4]:match[5]])
		if !isInComment(span) && !m.isInReference(span) && m.removes(path) {
			return span, strings.Join(path, ":")
		}
	}
	for _, match := range wholeSection.FindAllStringSubmatch(text.Text, -1) {
		for _, key := range kubernetes.Keys().Members {
			path := kubernetes.Path(match[1], key.Name)
			if span := model.FirstLookUp(text, key.Name); span.File != nil && !isInComment(span) && m.removes(path) {
				return span, strings.Join(path, ":")
			}
		}
	}
	return source.Span{}, ""
}

// textsThatMayMention leaves out the formulas, which are rendered instead.
func (m *Migration) textsThatMayMention(around *model.Surroundings) []*source.File {
	formulas := slices.Collect(maps.Values(formula.Find(m.before.Model)))
	texts := slices.DeleteFunc(around.Templates(), func(text *source.File) bool {
		holdsIt := func(root string) bool { return source.Within(root, text.Path) }
		folders := strings.Split(m.before.Config.Relative(filepath.Dir(text.Path)), "/")
		return !model.IsClassTemplate(text) && (slices.Contains(folders, kubernetes.Formula) || slices.ContainsFunc(formulas, holdsIt))
	})
	for _, file := range m.before.Files() {
		if file.Content().Entity != nil && !m.before.Config.Excludes(file.Path) {
			texts = append(texts, file.Source())
		}
	}
	return slices.DeleteFunc(texts, cannotMention)
}

// cannotMention keeps the patterns away from most texts.
func cannotMention(text *source.File) bool {
	return !strings.Contains(text.Text, "network") || !strings.Contains(text.Text, kubernetes.Formula)
}

func isInComment(span source.Span) bool {
	before := " " + span.File.Text[span.File.LineAt(span.Start).Start:span.Start]
	return strings.Contains(before, " #")
}

func (m *Migration) isInReference(span source.Span) bool {
	file := m.before.File(span.File.Path)
	holdsIt := func(reference *reclass.Reference) bool { return reference.Span().Touches(span.Start) }
	return file != nil && file.Content().Entity != nil && slices.ContainsFunc(file.Content().Entity.References, holdsIt)
}

// removes reports whether any node has a value at a path only before the migration.
func (m *Migration) removes(path []string) bool {
	return slices.ContainsFunc(model.Pair(m.before.All, m.after.All), func(pair model.NodePair) bool { return loses(pair, path) })
}

func loses(pair model.NodePair, path []string) bool {
	return pair.Before != nil && pair.After != nil && pair.Before.Pillar.Get(path...).Exists() && !pair.After.Pillar.Get(path...).Exists()
}
