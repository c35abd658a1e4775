package yamldoc

import (
	"slices"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
)

// Expansion returns the edits that write out what the alias or << at the end of steps stands for.
// It returns nil for any other value.
func Expansion(steps []Step, indentStep int) []source.Edit {
	if len(steps) < 2 {
		return nil
	}
	step, parent := steps[len(steps)-1], steps[len(steps)-2].Value
	file, pair := step.Value.File, Pair(step)
	writer := expander{lineBreak: file.LineBreak(), step: indentStep}
	switch {
	case step.Key != nil && step.Key.Kind == Merge:
		var entries []string
		written := writtenKeys(parent)
		for key, value := range parent.Pairs() {
			if !written[key] {
				entries = append(entries, writer.entry(key, value, parent.Style == Flow, step.Key.Column()))
			}
		}
		separator := writer.newLine(step.Key.Column())
		if entries == nil {
			return Removal(parent, pair)
		} else if parent.Style == Flow {
			separator = ", "
		}
		span := pair.Span()
		// A comment about the whole must not end up beside the last line.
		if rest := file.Span(span.End, file.LineAt(span.End).End); parent.Style != Flow && isComment(rest.Text()) {
			entries, span.End = slices.Insert(entries, 0, strings.TrimSpace(rest.Text())), rest.End
		}
		return []source.Edit{{Span: span, NewText: strings.Join(entries, separator)}}
	case step.Value.Kind != Alias || slices.ContainsFunc(steps, func(s Step) bool { return s.Key != nil && s.Key.Kind == Merge }):
		return nil
	case step.Key == nil || parent.Style == Flow:
		return []source.Edit{{Span: step.Value.Span(), NewText: writer.flow(step.Value)}}
	default:
		return []source.Edit{{Span: pair.Span(), NewText: writer.entry(step.Key, step.Value, false, step.Key.Column())}}
	}
}

func writtenKeys(mapping *Element) map[*Element]bool {
	keys := map[*Element]bool{}
	for key := range mapping.Written() {
		keys[key.Target()] = true
	}
	return keys
}

type expander struct {
	lineBreak string
	step      int
}

func (x expander) newLine(column int) string { return x.lineBreak + strings.Repeat(" ", column) }

// entry writes a key, which stands at column, and its value.
func (x expander) entry(key, value *Element, inFlow bool, column int) string {
	value = value.Target()
	text := x.scalar(key, inFlow) + ":"
	switch {
	case value.IsScalar():
		return text + " " + x.scalar(value, inFlow)
	case inFlow || len(value.Children()) == 0 || value.Kind == Map && value.PairCount() == 0:
		return text + " " + x.flow(value)
	case value.Kind == Map:
		return text + x.newLine(column+x.step) + x.block(value, column+x.step)
	}
	for item := range value.Items() {
		text += x.newLine(column) + "- "
		item = item.Target()
		switch {
		case item.IsScalar():
			text += x.scalar(item, false)
		case item.PairCount() > 0:
			text += x.block(item, column+2)
		default:
			text += x.flow(item)
		}
	}
	return text
}

func (x expander) block(mapping *Element, column int) string {
	var entries []string
	for key, value := range mapping.Pairs() {
		entries = append(entries, x.entry(key, value, false, column))
	}
	return strings.Join(entries, x.newLine(column))
}

func (x expander) flow(n *Element) string {
	var parts []string
	n = n.Target()
	switch n.Kind {
	case Map:
		for key, value := range n.Pairs() {
			parts = append(parts, x.entry(key, value, true, 0))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case List:
		for item := range n.Items() {
			parts = append(parts, x.flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		return x.scalar(n, true)
	}
}

func (x expander) scalar(n *Element, inFlow bool) string {
	written := n.Span().Text()
	switch {
	case n.Kind == Null:
		return "null"
	case n.Kind != String:
		return written
	case strings.ContainsAny(written, "\r\n") || n.Style == BlockText || n.Style == Plain && (inFlow && !IsWord(written) || !IsPlainString(written)):
		// Go's escapes are a subset of YAML's.
		return strconv.Quote(n.Text)
	}
	return written
}
