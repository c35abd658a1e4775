package display

import (
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/secret"
	"k8s-pillar-ls/analysis/source"
	"k8s-pillar-ls/analysis/words"
	"k8s-pillar-ls/analysis/yamldoc"
)

// An Excerpt is the line on which a span starts, in three parts, with its secrets hidden.
type Excerpt struct{ Before, Culprit, After string }

// ExcerptOf returns the line of a span in a model.
func ExcerptOf(m *model.Model, span source.Span) Excerpt { return excerptIn(contentOf(m, span), span) }

func contentOf(m *model.Model, span source.Span) *model.Content {
	if file := m.File(span.File.Path); file != nil && file.Source() == span.File {
		return file.Content()
	}
	return nil
}

func excerptIn(content *model.Content, span source.Span) Excerpt {
	line := span.File.LineAt(span.Start)
	span.Start = min(max(span.Start, line.Start), line.End)
	span.End = min(max(span.End, span.Start), line.End)
	var hidden []source.Span
	if content != nil && content.Entity != nil && len(content.Doc.Errors) == 0 {
		hidden = secretsOn(content, line)
	} else {
		hidden = possibleSecretsOn(line)
	}
	return Excerpt{mask(line.Start, span.Start, line, hidden), mask(span.Start, span.End, line, hidden), mask(span.End, line.End, line, hidden)}
}

// Written returns the first line of a value as it is written, with secrets hidden. It is "" for a block of keys or items.
func Written(m *model.Model, place reclass.Place, limit int) string {
	if place.Value == nil {
		return ""
	}
	return WrittenIn(contentOf(m, place.Value.Span()), place, limit)
}

// WrittenIn is Written for a place in a known file.
func WrittenIn(content *model.Content, place reclass.Place, limit int) string {
	if place.Value == nil || !place.Value.IsScalar() && place.Value.Style != yamldoc.Flow {
		return ""
	}
	span := place.Value.Span()
	text := excerptIn(content, span).Culprit
	if span.End > span.File.LineAt(span.Start).End {
		text += " …"
	}
	return words.Shorten(text, limit)
}

func mask(start, end int, line source.Span, hidden []source.Span) string {
	var text strings.Builder
	for _, span := range hidden {
		if span.End > start && span.Start < end {
			text.WriteString(line.File.Text[start:max(span.Start, start)] + secret.Mask)
			start = min(span.End, end)
		}
	}
	return text.String() + line.File.Text[start:end]
}

// secretsOn returns the secret text of a line, in order. The references in a secret value give nothing away.
func secretsOn(content *model.Content, line source.Span) []source.Span {
	var hidden []source.Span
	codeEnd := line.Start
	hide := func(start, end int) {
		if start, end = max(start, line.Start), min(end, line.End); start < end && strings.Trim(line.File.Text[start:end], ` '"`) != "" {
			hidden = append(hidden, line.File.Span(start, end))
		}
	}
	var visit func(n *yamldoc.Node, underSecret bool)
	visit = func(n *yamldoc.Node, underSecret bool) {
		span := n.Span()
		if span.End < line.Start || span.Start > line.End {
			return
		}
		for step := range n.Between(line.Start, line.End) {
			visit(step.Value, underSecret || step.Key != nil && reclass.IsSecretEntry(n, step.Key))
		}
		if !n.IsScalar() {
			return
		}
		if codeEnd = max(codeEnd, min(span.End, line.End)); underSecret && n.Kind != yamldoc.Null || secret.IsContent(n.Text) {
			for _, reference := range content.Entity.ReferencesIn(n) {
				if inner := reference.Span(); inner.Start >= span.Start && !strings.Contains(inner.Text(), " ") && !reference.MayBeText() {
					hide(span.Start, inner.Start)
					span.Start = inner.End
				}
			}
			hide(span.Start, span.End)
		}
	}
	if content.Doc.Root != nil {
		visit(content.Doc.Root, false)
	}
	// A comment beside a secret is often its former value.
	if at := strings.Index(line.File.Text[codeEnd:line.End], "#"); at >= 0 {
		if comment := line.File.Text[codeEnd+at : line.End]; len(hidden) > 0 || secret.IsContent(comment) {
			hide(codeEnd+at+1, line.End)
		}
	}
	return hidden
}

var (
	leadingKey = regexp.MustCompile(`^[\s-]*(?:["']?[\w.~=-]+["']?:\s*)?`)
	encoded    = regexp.MustCompile(`[A-Za-z0-9+/=]{40}`)
)

// possibleSecretsOn is for a file that does not parse. It hides a line's value if anything about it or the keys
// above it speaks of a secret.
func possibleSecretsOn(line source.Span) []source.Span {
	file, text := line.File, line.Text()
	suspects := []string{text}
	indent := yamldoc.IndentOf(text)
	for number := file.LineOf(line.Start) - 1; number >= 0 && (indent > 0 || len(suspects) == 1); number-- {
		above := file.Line(number).Text()
		content := strings.TrimLeft(above, " ")
		// The line before counts whatever its indentation, which may be the very mistake.
		if depth := len(above) - len(content); content != "" && (depth < indent || len(suspects) == 1 || depth == indent && strings.HasSuffix(content, ":")) {
			suspects, indent = append(suspects, above), min(indent, depth)
		}
	}
	if !slices.ContainsFunc(suspects, func(text string) bool {
		return secret.IsKey(text) || secret.IsContent(text) || encoded.MatchString(text)
	}) {
		return nil
	}
	if start := line.Start + len(leadingKey.FindString(text)); start < line.End {
		return []source.Span{file.Span(start, line.End)}
	}
	return nil
}
