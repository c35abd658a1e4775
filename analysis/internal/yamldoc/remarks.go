package yamldoc

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
)

// Remarks are the comments of an entry or item, on their way to what takes its place.
type Remarks struct {
	Above  []string
	Beside string
}

func (r Remarks) exist() bool { return len(r.Above) > 0 || r.Beside != "" }

func (r Remarks) after(text string) string {
	if r.Beside == "" {
		return text
	}
	return text + "  " + r.Beside
}

// RemarksIn returns the comments of an entry of mapping. They are those that a Cut takes out.
func (p Pair) RemarksIn(mapping *Element) (r Remarks) {
	if mapping.Style == Flow {
		return r
	}
	_, last := p.lines(mapping)
	r.Above = Copy(mapping, p).Comments
	if within := p.commentsIn(p.Key.File.Span(p.Span().Start, p.Key.File.Line(last).End)); within != nil {
		r.Above, r.Beside = append(r.Above, within[1:]...), within[0]
	}
	return r
}

// TakeItemRemarks returns the comments of the item with the given text in a block list, and the edits that cut them out.
func (p Pair) TakeItemRemarks(text string) (r Remarks, cuts []source.Edit) {
	if p.Value == nil || p.Value.Kind != List || p.Value.Style == Flow {
		return r, nil
	}
	for item := range p.Value.Items() {
		if item.Text != text || item.Style == BlockText {
			continue
		}
		file, end := item.File, item.Span().End
		line := file.LineOf(item.Span().Start)
		for above := line - 1; isComment(file.Line(above).Text()); above-- {
			r.Above, cuts = slices.Insert(r.Above, 0, strings.TrimSpace(file.Line(above).Text())), append(cuts, lineRemoval(file, above, above))
		}
		rest := file.Span(end, file.LineAt(end).End)
		r.Beside = strings.TrimSpace(rest.Text())
		return r, append(cuts, source.Edit{Span: rest})
	}
	return r, nil
}

// With returns an entry of one line with comments.
func (s Snippet) With(r Remarks) Snippet {
	s.Comments, s.Rest, s.fitsBraces = r.Above, r.after(s.Rest), !r.exist()
	return s
}

// An Item is a word in a list that is being written.
type Item struct {
	Text string
	Remarks
}

// NewList returns an entry that holds a list: in brackets, unless an item has comments.
func NewList(key string, items []Item, indent int) Snippet {
	var texts, lines []string
	for _, item := range items {
		texts, lines = append(texts, item.Text), append(append(lines, item.Above...), item.after("- "+item.Text))
	}
	if !slices.ContainsFunc(items, Item.exist) {
		return NewSnippet(key, "["+strings.Join(texts, ", ")+"]")
	}
	separator := "\n" + strings.Repeat(" ", indent)
	return Snippet{Key: key, Rest: ":" + separator + strings.Join(lines, separator)}
}
