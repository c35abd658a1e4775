package yamldoc

import (
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
)

// PrependItem returns the edit that puts a plain item first in the list under a top-level key, which it adds if need be.
// Where the document has another shape, the result is not valid YAML.
func (d *Doc) PrependItem(key, item string) source.Edit {
	insert := func(at int, text string) source.Edit { return source.Edit{Span: d.File.Span(at, at), NewText: text} }
	lineBreak, pair := d.File.LineBreak(), d.Root.Pair(key)
	line := strings.Repeat(" ", d.ListIndent()) + "- " + item
	switch list := pair.Value; {
	case list == nil && d.Root != nil:
		return insert(d.Root.Span().Start, key+":"+lineBreak+line+lineBreak)
	case list == nil:
		return insert(0, key+":"+lineBreak+line+lineBreak)
	case list.Kind != List:
		return insert(d.File.LineAt(pair.Key.Span().Start).End, lineBreak+line)
	case list.Style != Flow:
		return insert(list.Span().Start, "- "+item+lineBreak+strings.Repeat(" ", list.Column()))
	case len(list.Children()) == 0:
		return insert(list.Span().Start+len("["), item)
	default:
		return insert(list.Children()[0].FullSpan().Start, item+", ")
	}
}
