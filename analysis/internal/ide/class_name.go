package ide

import (
	"fmt"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/words"
)

// ClassAt returns the class that the include at offset names, or "" if none is there.
// It fails where that is not one class which exists.
func (v *View) ClassAt(offset int) (span source.Span, class string, err error) {
	t := v.targetAt(offset)
	switch {
	case t == nil || t.classes == nil:
		return span, "", nil
	case len(t.classes) != 1:
		return span, "", fmt.Errorf("this name is computed, and comes to %s; pin a node to mean its own, or use k8s-pillar-ls move", words.Count(len(t.classes), "class"))
	case v.Class(t.classes[0]) == nil:
		return span, "", fmt.Errorf("there is no class %s to move", t.classes[0])
	}
	return nameWithin(t.span, t.classes[0], false), t.classes[0], nil
}

// FilesAt returns the classes that the include at offset names or, anywhere else, the open class or node file.
func (v *View) FilesAt(offset int) (files []Symbol) {
	t := v.targetAt(offset)
	if t == nil || t.classes == nil {
		if v.Open.Role == model.LooseFile {
			return nil
		}
		return []Symbol{symbolOf(v.Open)}
	}
	for _, name := range t.classes {
		if file := v.Class(name); file != nil {
			files = append(files, symbolOf(file))
		}
	}
	return files
}

// An Includer is a file with the entries by which it names a class, for itself or for the nodes that it generates.
type Includer struct {
	Symbol
	Entries []source.Span
}

// Includers returns the files that name the open class.
func (v *View) Includers() (includers []Includer) {
	if v.Open.Role != model.ClassFile {
		return nil
	}
	for _, file := range v.Files() {
		if file.Content().Entity == nil {
			continue
		}
		if entries := v.classEntriesIn(file, []string{v.Open.Name}); entries != nil {
			includers = append(includers, Includer{symbolOf(file), entries})
		}
	}
	return includers
}

func symbolOf(file *model.File) Symbol {
	start := file.Source().Span(0, 0)
	symbol := Symbol{Name: file.Name, Kind: ClassSymbol, Span: start, NameSpan: start}
	if file.Role == model.NodeFile {
		symbol.Kind = NodeSymbol
	}
	return symbol
}
