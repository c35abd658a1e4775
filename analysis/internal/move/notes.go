package move

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/source"
)

func (m *mover) note(span source.Span, format string, args ...any) {
	m.plan.Notes = append(m.plan.Notes, Note{span, fmt.Sprintf(format, args...)})
}

// addNotes says what lies beyond the proof.
func (m *mover) addNotes() {
	m.noteLibraries()
	m.noteRegistration()
	m.noteSettings()
	m.noteMentions()
}

func (m *mover) noteLibraries() {
	if m.Config.Kind == config.Library {
		m.note(source.Span{}, "this is a library of classes, and the models that use it do not follow")
	}
	folders := salt.LibraryFolders(m.Model)
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		if slices.ContainsFunc(m.plan.Rewrites, func(rewrite source.Rewrite) bool {
			return source.Within(folder, rewrite.File.Path) || source.Within(folder, rewrite.Target())
		}) {
			m.note(source.Span{}, "%s is a submodule or a formula's, so the change must be committed there too, and other models that use it do not follow", m.Config.Relative(folder))
		}
	}
}

func (m *mover) noteRegistration() {
	cluster := m.plan.cluster
	for _, node := range m.Machines {
		if node.Origin == salt.Mapping && cluster.old != "" && node.Cluster == cluster.old {
			m.note(source.Span{}, "machines that register must give %s as their node_cluster from now on", cluster.name)
			return
		}
	}
}

// noteSettings looks at what goes by the paths of files.
func (m *mover) noteSettings() {
	baseline, _ := m.FS.ReadFile(m.Config.Baseline) // without one there is nothing to renew
	isInBaseline, isExcludedOtherwise := false, false
	for path, target := range m.targets {
		isInBaseline = isInBaseline || strings.Contains(baseline, `"`+m.Config.Relative(path)+`"`)
		isExcludedOtherwise = isExcludedOtherwise || m.Config.Excludes(path) != m.Config.Excludes(target)
	}
	if isInBaseline {
		m.note(source.Span{}, "%s knows findings by their old paths; renew it with check --write-baseline", m.Config.Relative(m.Config.Baseline))
	}
	if isExcludedOtherwise {
		m.note(source.Span{}, "the config's exclude fits only one of the old and the new path")
	}
}

var dottedName = regexp.MustCompile(`[\w-]+(?:\.[\w-]+)+`)

// noteMentions finds the old names in comments and in other values. A name of one part is too likely to be a plain word.
func (m *mover) noteMentions() {
	edits := map[string][]source.Edit{}
	for _, rewrite := range m.plan.Rewrites {
		edits[rewrite.File.Path] = rewrite.Edits
	}
	shared := m.sharedStart()
	for _, file := range m.Files() {
		text := m.Original(file.Source())
		if text != file.Source() || !strings.Contains(text.Text, shared) {
			continue
		}
		for _, at := range dottedName.FindAllStringIndex(text.Text, -1) {
			span := text.Span(at[0], at[1])
			isEdited := func(edit source.Edit) bool { return edit.Span.Touches(span.Start) }
			if m.names[span.Text()] != "" && m.names[span.Text()] != span.Text() && !slices.ContainsFunc(edits[file.Path], isEdited) {
				m.plan.Mentions = append(m.plan.Mentions, span)
			}
		}
	}
}

// sharedStart returns what the old names all start with.
func (m *mover) sharedStart() string {
	start, last := m.plan.Classes[0].Old, m.plan.Classes[len(m.plan.Classes)-1].Old
	for !strings.HasPrefix(last, start) {
		start = start[:len(start)-1]
	}
	return start
}
