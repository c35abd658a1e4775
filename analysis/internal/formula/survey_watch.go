package formula

import (
	"path"
	"path/filepath"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/source"
)

// NameAt returns the path below salt:// of a file of one of the formulas, or "". Links may lead to either.
func (r Roots) NameAt(fsys source.FS, file string) string {
	realFile, err := fsys.RealPath(file)
	if err != nil {
		return ""
	}
	for formula := range r {
		if state, _ := fsys.RealPath(r.Folder(formula) + ".sls"); state == realFile {
			return formula + ".sls"
		}
		if folder, err := fsys.RealPath(r.Folder(formula)); err == nil && source.Within(folder, realFile) {
			return formula + filepath.ToSlash(realFile[len(folder):])
		}
	}
	return ""
}

// Watch finds the pillar paths that the expression at offset stands for, in the file that has a name below salt://.
// It returns nil if no expression is there.
func (s *Schemas) Watch(name string, file *source.File, offset int) *jinja.Watch {
	watch := jinja.NewWatch(jinja.Parse(name, file), offset)
	if watch == nil {
		return nil
	}
	l := s.library.surveyor()
	survey := func(template *jinja.Template) {
		// What is included by a computed name is left out.
		l.surveyTemplate(template, &jinja.Survey{Matching: func(string) []*jinja.Template { return nil }}, watch)
	}
	survey(watch.Template)
	if watch.Paths != nil {
		return watch
	}
	// A macro gets its arguments, and an included file its variables, from the files that name this one.
	for _, other := range l.fileNamesOf(formulaOfFile(name)) {
		if template := l.template(other); other != name && template != nil && strings.Contains(template.File.Text, path.Base(name)) {
			survey(template)
		}
	}
	return watch
}
