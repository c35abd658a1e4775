package analysis

import (
	"context"

	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/ide"
	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/model"
)

// A Template is one file of a formula that a model has at hand.
type Template struct {
	project Project
	// name is its path below salt://.
	name string
	file *File
}

// A Guide answers the questions that a class and a template have in common.
type Guide interface {
	Hover(offset int, markup Markup) *Hover
	Definition(offset int) (origin Span, places []Span)
}

// TemplateOf returns the file at path as a template of the model that holds it, or else of the first that uses its formula.
// It returns nil if there is no such model.
func TemplateOf(projects []Project, path string) *Template {
	holder := ProjectOf(projects, path)
	if file := holder.file(path); file != nil && file.Role != model.LooseFile {
		return nil
	}
	for _, project := range append([]Project{holder}, projects...) {
		if !project.IsModel() || project.Snapshot.model.HasOnlyLooseFiles() {
			continue
		}
		m := project.Snapshot.model
		name := formula.Find(m).NameAt(m.FS, path)
		if name == "" {
			continue
		}
		if text, err := m.ReadInput(path); err == nil {
			return &Template{project, name, NewFile(path, text)}
		}
	}
	return nil
}

// File returns the template's text.
func (t *Template) File() *File { return t.file }

// Guide waits until the model is checked.
func (t *Template) Guide(ctx context.Context) (Guide, error) {
	snapshot := t.project.Snapshot
	result, err := snapshot.check(ctx, nil)
	if err != nil {
		return nil, err
	}
	// This brings knownSchemas up to this version of the templates.
	snapshot.schemas()
	return &ide.TemplateView{
		Model: &ide.View{Result: result, Pinned: t.project.Pinned, Keys: snapshot.schemas},
		Watch: func(offset int) *jinja.Watch { return snapshot.knownSchemas.Load().Watch(t.name, t.file, offset) },
	}, nil
}
