package model

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A Gap is a part of a model that could not be read and may list classes. Any node might then include any class,
// so no edit across files can be proved.
type Gap struct {
	Span source.Span
	// Reason names the cause and the remedy.
	Reason string
}

// Gaps returns every gap of the model.
func (r *Resolution) Gaps() []Gap {
	var gaps []Gap
	for _, f := range r.Findings {
		if f.Severity == finding.Error && (f.Rule == string(reclass.UnreadableFile) || f.Rule == string(reclass.LimitExceeded)) {
			gaps = append(gaps, Gap{f.Span, f.Text()})
		}
	}
	for _, file := range r.files {
		if file.Role != LooseFile && file.Content().mayHideClasses() {
			problem := file.Content().Entity.Problems[0]
			gaps = append(gaps, Gap{problem.Span, problem.Message})
		}
	}
	if span, reason := r.firstUseOfAbsentTree(); reason != "" {
		gaps = append(gaps, Gap{span, "this is absent, since " + reason})
	} else if span.File != nil {
		gaps = append(gaps, Gap{span, "this class is in a tree that the checkout lacks; run git submodule update --init"})
	}
	gaps = append(gaps, r.privateClasses()...)
	for _, folder := range r.tree.unseen {
		gaps = append(gaps, Gap{source.NewFile(folder, "").Span(0, 0), "the classes of this folder are not here; run git submodule update --init, or mend the link"})
	}
	if folder := r.sparseFolder(); folder != "" {
		gaps = append(gaps, Gap{source.NewFile(folder, "").Span(0, 0), "a sparse checkout may have left out some of this folder; add all of it"})
	}
	if MayBeCutShort(r.Machines) {
		gaps = append(gaps, Gap{r.Machines[0].Place, "nodes past a limit are left out"})
	}
	return gaps
}

// mayHideClasses reports whether the part of a file that cannot be read may list classes.
func (c *Content) mayHideClasses() bool {
	// A pillar that is partial without a fault makes just its own nodes so.
	if !c.Entity.IsPartial() || len(c.Entity.Problems) == 0 {
		return false
	}
	text := c.Doc.File.Text
	if c.Options.Engine == reclass.Plain || c.Doc.Root == nil || c.Doc.Root.Kind != yamldoc.Map {
		return true
	}
	// What stands above the first fault has been read, unless the fault is in the midst of the list.
	unread := text
	if parameters := c.Doc.Root.Pair("parameters").Key; parameters != nil && parameters.Span().End < c.Entity.Problems[0].Span.Start {
		unread = text[parameters.Span().End:]
	}
	return strings.Contains(unread, "classes")
}

// firstUseOfAbsentTree also returns the reason for the absence, if one is known.
func (r *Resolution) firstUseOfAbsentTree() (source.Span, string) {
	for _, node := range r.Machines {
		for _, include := range node.Pillar.Absent() {
			if r.Absence(include.Name).IsTotal() {
				return node.SpanOf(include), r.Absence(include.Name).Reason
			}
		}
		for _, problem := range node.Pillar.Problems {
			if problem.Kind == reclass.ClassNotFound && r.isInEmptyFolder(problem.Class) {
				return problem.Span, ""
			}
		}
	}
	return source.Span{}, ""
}

// privateClasses returns the missing classes that the deployment has all the same.
func (r *Resolution) privateClasses() (gaps []Gap) {
	seen := map[string]bool{}
	for _, node := range r.Machines {
		for _, class := range node.Pillar.Sought() {
			if seen[class] || node.Pillar.Options.Engine == reclass.Plain || r.Absence(class).IsAbsent {
				continue
			}
			seen[class] = true
			if !r.isKeptPrivate(class) {
				continue
			}
			if slices.ContainsFunc(node.Pillar.Computed(), func(include reclass.Include) bool { return include.IsSecret && include.Name == class }) {
				class = secret.Mask
			}
			gaps = append(gaps, Gap{node.Place, "its class " + class + " is kept out of git, or encrypted; put the plain file in its place first"})
		}
	}
	return gaps
}

// isKeptPrivate reports whether a missing class is ignored by git, or has an encrypted copy. A whole tree that git ignores
// and that is here, such as a clone of a library, has no more to come.
func (m *Model) isKeptPrivate(class string) bool {
	top, _ := TopNames(class)
	isInPresentTree := m.HasClassesUnder(top) && m.GitIgnores(top+".any")
	if m.GitIgnores(class) && !isInPresentTree {
		return true
	}
	hasCopy := func(ending string) bool { return exists(m.FS, m.FileFor(class)+ending) }
	return slices.ContainsFunc([]string{".gpg", ".asc", ".age", ".enc", ".secret"}, hasCopy)
}

// isInEmptyFolder reports whether a class would be below a folder with nothing in it, as a submodule is before its checkout.
func (m *Model) isInEmptyFolder(class string) bool {
	names := strings.Split(class, ".")
	for depth := 1; depth < len(names); depth++ {
		if children, err := m.FS.ReadDir(m.ClassFolder(names[:depth]...)); err == nil && len(children) == 0 {
			return true
		}
	}
	return false
}
