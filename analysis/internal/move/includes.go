package move

import (
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// An include is a string that names a class: an entry of a file's classes, or of a node that Salt generates.
type include struct {
	*yamldoc.Element
	file *model.File
	// uses says what it comes to on each node.
	uses []use
}

// A use is the class that an include names on one node. That is "" where it is not known.
type use struct {
	class string
	node  *model.Node
}

func (m *mover) followIncludes() error {
	uses := m.findUses()
	followed := map[*yamldoc.Element]bool{}
	for _, file := range m.Files() {
		for _, element := range includesOf(file) {
			if followed[element] {
				continue
			}
			followed[element] = true
			if err := m.follow(include{element, file, uses[element]}); err != nil {
				return err
			}
		}
	}
	// A list of classes may itself be a reference, and is then a value like any other.
	var strays []source.Span
	for element, uses := range uses {
		if element != nil && !followed[element] && slices.ContainsFunc(uses, m.movesClassOf) {
			strays = append(strays, element.Span())
		}
	}
	if len(strays) > 0 {
		return fmt.Errorf("the value at %s names it for nodes that Salt generates, and may serve other ends too; write it into the entry's own classes first",
			m.Config.Place(slices.MinFunc(strays, source.Span.Compare)))
	}
	return nil
}

func (m *mover) movesClassOf(u use) bool { return m.renamed(u.class) != u.class }

func includesOf(file *model.File) (elements []*yamldoc.Element) {
	content := file.Content()
	if content.Entity == nil || content.IsPillar {
		return nil
	}
	for _, entry := range content.Entity.Classes {
		elements = append(elements, entry.Element)
	}
	for _, item := range salt.StorageClasses(content) {
		if item.Target().Kind == yamldoc.String {
			elements = append(elements, item.Target())
		}
	}
	return elements
}

// findUses returns what each computed entry, and each class of a generated node, comes to on the nodes.
func (m *mover) findUses() map[*yamldoc.Element][]use {
	uses := map[*yamldoc.Element][]use{}
	for _, node := range m.All {
		for _, computed := range node.Pillar.Computed() {
			element := node.Pillar.Entry(computed).Element
			uses[element] = append(uses[element], use{computed.Name, node})
		}
		for _, item := range salt.StorageClassValues(node.Pillar) {
			element := item.Written().Value
			uses[element] = append(uses[element], use{salt.ClassOf(item, node.Cluster), node})
		}
	}
	return uses
}

// follow spells an include anew if its class or its file moves.
func (m *mover) follow(in include) error {
	includer := Class{in.file.Name, in.file.Name}
	if in.file.Role == model.ClassFile {
		includer.New = m.renamed(in.file.Name)
	}
	if includer.New == "" {
		return nil
	}
	written := reclass.AbsoluteName(includer.Old, in.Text)
	wanted := m.renamed(written)
	if pattern, isComputed := patternOf(written, in.file.Content().Options); isComputed {
		var err error
		if wanted, err = m.followPattern(in, pattern); err != nil {
			return err
		}
	}
	if wanted == "" {
		return fmt.Errorf("%s includes %s, which would no longer be a class", m.Config.Place(in.Span()), written)
	}
	if reclass.AbsoluteName(includer.New, in.Text) != wanted {
		m.respell(in.TextSpan(0, len(in.Text)), reclass.SpellLike(in.Text, includer.New, wanted))
	}
	return nil
}

func (m *mover) respell(span source.Span, text string) {
	m.edits = append(m.edits, source.Edit{Span: span, NewText: text})
	m.plan.Includes++
}
