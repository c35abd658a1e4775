package yamldoc

import (
	"errors"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
)

// An Editor changes a document step by step, and touches only the bytes that each step must.
// Every step parses the text again, so elements from before a step are of no use after it.
type Editor struct {
	Doc *Doc
	// Err is the first step that failed. Later steps do nothing.
	Err error
}

// Apply makes one step of several edits.
func (e *Editor) Apply(edits ...source.Edit) {
	if e.Err != nil || len(edits) == 0 {
		return
	}
	rewrites, err := source.Apply(edits)
	e.Err = err
	if err != nil {
		return
	}
	doc := e.Doc.Loader.Parse(source.NewFile(e.Doc.File.Path, rewrites[0].NewText))
	if len(doc.Errors) > 0 {
		e.Err = errors.New("the edit would not be valid YAML: " + doc.Errors[0].Message)
		return
	}
	e.Doc = doc
}

// Add writes key: value into the mapping at path, and creates the mappings on the way that are missing.
func (e *Editor) Add(path []string, key, value string) {
	if file := e.Doc.File; e.Doc.Root.Get(path[0]) == nil {
		separator := file.LineBreak()
		if file.Line(file.LineCount()-1).Text() == "" {
			separator = ""
		}
		e.Apply(source.Edit{Span: file.Span(len(file.Text), len(file.Text)), NewText: separator + path[0] + ": {}" + file.LineBreak()})
	}
	for depth := 1; depth <= len(path) && e.Err == nil; depth++ {
		parent := e.Doc.Root.Get(path[:depth-1]...)
		holder := Holder{Parent: parent, Pair: parent.Pair(path[depth-1])}
		switch mapping := holder.Mapping(); {
		case !mapping.IsMappingOrEmpty():
			e.Err = errors.New(path[depth-1] + " is not written out as a mapping")
		case depth == len(path):
			e.Apply(holder.Insert(NewSnippet(key, value), Pair{})...)
		case mapping.Get(path[depth]) == nil:
			e.Apply(holder.Insert(NewSnippet(path[depth], "{}"), Pair{})...)
		}
	}
}

// A Snippet is an entry that is on its way into a mapping.
type Snippet struct {
	// Comments stand above the entry.
	Comments []string
	// Key is as it is written. Rest follows it, with its further lines indented from the key's column.
	Key, Rest string
	// fitsBraces is set when the entry is also valid inside { }.
	fitsBraces bool
}

// NewSnippet returns the entry key: value, for a value that is valid both in a block and in braces.
func NewSnippet(key, value string) Snippet {
	return Snippet{Key: key, Rest: ": " + value, fitsBraces: true}
}

func (s Snippet) text(indent int, lineBreak string) string {
	lines := slices.Concat(s.Comments, strings.Split(s.Key+s.Rest, "\n"))
	for i, line := range lines {
		if line != "" {
			lines[i] = strings.Repeat(" ", indent) + line
		}
	}
	return strings.Join(lines, lineBreak)
}

// Copy returns an entry of mapping with its comments.
func Copy(mapping *Element, p Pair) Snippet {
	file, span, column := p.Key.File, p.Span(), p.Key.Column()
	value := p.Value
	s := Snippet{Key: p.Key.FullSpan().Text()}
	first := file.LineOf(span.Start)
	if mapping.Style == Flow {
		s.Rest, s.fitsBraces = file.Text[p.Key.end:span.End], true
		s.Rest = strings.NewReplacer("\r\n", "\n  ", "\n", "\n  ").Replace(s.Rest)
		if after, isTight := strings.CutPrefix(s.Rest, ":"); isTight && !strings.HasPrefix(after, " ") || s.Rest == "" {
			s.Rest = ": " + strings.TrimPrefix(s.Rest, ":")
		}
		return s
	}

	dedent := func(line int) string {
		text := file.Line(line).Text()
		return text[min(IndentOf(text), column):]
	}
	firstComment, lastComment := p.lines(mapping)
	for line := firstComment; line < first; line++ {
		s.Comments = append(s.Comments, dedent(line))
	}
	s.Rest = file.Text[p.Key.end:file.Line(first).End]
	for line := first + 1; line <= lastComment; line++ {
		s.Rest += "\n" + dedent(line)
	}
	s.fitsBraces = first == lastComment && s.Comments == nil && span.End == file.Line(first).End &&
		(value.Style != Plain && value.Style != BlockText || value.Kind == Alias || IsWord(value.Span().Text()))
	return s
}

// CopyInner returns the only entry of outer's value, with the comments of both.
func CopyInner(mapping *Element, outer, inner Pair) Snippet {
	s := Copy(outer.Value.Target(), inner)
	if mapping.Style != Flow {
		file := outer.Key.File
		keyLine := file.Span(outer.Span().Start, file.LineAt(outer.Span().Start).End)
		s.Comments = slices.Concat(Copy(mapping, outer).Comments, outer.commentsIn(keyLine), s.Comments)
		_, last := outer.lines(mapping)
		for line := file.LineOf(outer.Span().End) + 1; line <= last; line++ {
			if comment := strings.TrimSpace(file.Line(line).Text()); !strings.Contains(s.Rest, comment) {
				s.Comments = append(s.Comments, comment)
			}
		}
		s.fitsBraces = s.fitsBraces && s.Comments == nil
	}
	return s
}

// A Holder is an entry whose value is a mapping, or is empty, together with the mapping that it stands in.
type Holder struct {
	Parent *Element
	Pair
}

// Mapping returns the holder's value, through an alias.
func (h Holder) Mapping() *Element { return h.Value.Target() }

// Cut returns the edits that take an entry out along with its comments, which its Copy holds.
func (h Holder) Cut(p Pair) []source.Edit {
	if h.Mapping().Style == Flow {
		return flowRemoval(p)
	}
	first, last := p.lines(h.Mapping())
	return h.keepMapping([]source.Edit{lineRemoval(p.Key.File, first, last)})
}

// Remove returns the edits that take an entry out and leave its comments.
func (h Holder) Remove(p Pair) []source.Edit { return h.keepMapping(Removal(h.Mapping(), p)) }

// keepMapping adds {} where the last entry goes, since an empty block is null and no mapping.
func (h Holder) keepMapping(edits []source.Edit) []source.Edit {
	if h.Mapping().Style == Flow || len(h.Mapping().Children()) > 2 {
		return edits
	}
	at := h.Mapping().contentFollows(h.Key)
	return append([]source.Edit{{Span: h.Key.File.Span(at, at), NewText: " {}"}}, edits...)
}

// contentFollows returns the offset after which the content of key's value begins: its anchor's end, or the colon's.
func (n *Element) contentFollows(key *Element) int {
	text, start := n.File.Text, n.FullSpan().Start
	if start == int(n.start) {
		return afterColon(text, int(key.end))
	}
	return min(wordEnd(text, start), int(n.start))
}

// Insert returns the edits that put an entry before another and its comments, or last if before is the zero Pair.
func (h Holder) Insert(s Snippet, before Pair) []source.Edit {
	mapping, file := h.Mapping(), h.Key.File
	lineBreak := file.LineBreak()
	insert := func(at int, text string) []source.Edit {
		return []source.Edit{{Span: file.Span(at, at), NewText: text}}
	}
	switch last := len(mapping.Children()) - 1; {
	case mapping.Kind == Map && mapping.Style != Flow && before.Key != nil:
		first, _ := before.lines(mapping)
		return insert(file.Line(first).Start, s.text(before.Key.Column(), lineBreak)+lineBreak)
	case mapping.Kind == Map && mapping.Style != Flow:
		_, end := Pair{&mapping.Children()[last-1], &mapping.Children()[last]}.lines(mapping)
		return insert(file.Line(end).End, lineBreak+s.text(mapping.Children()[0].Column(), lineBreak))
	case h.Parent.Style != Flow && (last < 0 || !s.fitsBraces):
		return h.toBlock(s)
	case before.Key != nil:
		return insert(before.Span().Start, s.text(0, lineBreak)+", ")
	case last < 0 && mapping.Span().Start == mapping.Span().End:
		return insert(int(mapping.start), " {"+s.text(0, lineBreak)+"}")
	case last < 0:
		return []source.Edit{{Span: mapping.Span(), NewText: "{" + s.text(0, lineBreak) + "}"}}
	default:
		return insert(Pair{&mapping.Children()[last-1], &mapping.Children()[last]}.Span().End, ", "+s.text(0, lineBreak))
	}
}

// toBlock writes a mapping that is empty or in braces as a block, with one more entry.
func (h Holder) toBlock(added Snippet) []source.Edit {
	mapping, file := h.Mapping(), h.Key.File
	lineBreak, indent := file.LineBreak(), h.Key.Column()+h.IndentStep()
	var block strings.Builder
	for key, value := range mapping.Written() {
		block.WriteString(lineBreak + Copy(mapping, Pair{key, value}).text(indent, lineBreak))
	}
	added.Comments = append(h.commentsIn(mapping.Span()), added.Comments...)
	block.WriteString(lineBreak + added.text(indent, lineBreak))
	end := file.LineAt(int(mapping.end)).End
	return []source.Edit{
		{Span: file.Span(min(mapping.contentFollows(h.Key), int(mapping.end)), int(mapping.end))},
		{Span: file.Span(end, end), NewText: block.String()},
	}
}

// IndentStep returns by how much the file indents a mapping, going by the nearest ones.
func (h Holder) IndentStep() int {
	const usual = 2
	if h.Key == nil {
		return usual
	}
	file := h.Key.File
	for line := file.LineOf(int(h.Key.start)) - 1; line >= 0; line-- {
		if text := file.Line(line).Text(); strings.TrimSpace(text) != "" && !isComment(text) && IndentOf(text) < h.Key.Column() {
			return h.Key.Column() - IndentOf(text)
		}
	}
	if mapping := h.Mapping(); mapping.Style != Flow && len(mapping.Children()) > 0 {
		return max(mapping.Children()[0].Column()-h.Key.Column(), 1)
	}
	return usual
}

// ListIndent returns by how much the document indents the dashes of a list from its key.
func (d *Doc) ListIndent() (indent int) {
	d.Root.Walk(func(steps []Step) {
		if step := steps[len(steps)-1]; step.Key != nil && step.Value.Kind == List && step.Value.Style != Flow {
			indent = max(int(step.Value.start)-d.File.LineAt(int(step.Value.start)).Start-step.Key.Column(), 0)
		}
	})
	return indent
}
