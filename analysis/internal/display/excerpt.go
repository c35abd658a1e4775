package display

import (
	"strings"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/internal/words"
)

// An Excerpt is the line on which a span starts, in three parts, with its secrets hidden.
type Excerpt struct{ Before, Culprit, After string }

// ExcerptOf returns the line of a span in a model, for a log. meantKey is set where the span is a misspelt key.
func ExcerptOf(m *model.Model, span source.Span, meantKey string) Excerpt {
	excerpt := excerptIn(searchForLogs(m, span), span)
	if secret.IsMentioned(meantKey) && strings.TrimSpace(excerpt.After) != ":" {
		excerpt.After = ": " + secret.Mask
	}
	return excerpt
}

func contentOf(m *model.Model, span source.Span) *model.Content {
	if file := m.File(span.File.Path); file != nil && file.Source() == span.File {
		return file.Content()
	}
	return nil
}

func excerptIn(search lineSearch, span source.Span) Excerpt {
	line := span.File.LineAt(span.Start)
	span.Start = min(max(span.Start, line.Start), line.End)
	span.End = min(max(span.End, span.Start), line.End)
	// Of a very long line, only so much is looked at as could be shown.
	const reach = 1000
	if search.content != nil && len(search.content.Doc.Errors) == 0 && !search.content.IsTemplate {
		span.End = min(span.End, span.Start+reach)
		line.Start, line.End = max(line.Start, span.Start-reach), min(line.End, span.End+reach)
	}
	search.line = line
	search.run()
	for _, hidden := range search.hidden {
		if hidden.Start < span.End && span.Start < hidden.End {
			span.Start, span.End = min(span.Start, hidden.Start), max(span.End, hidden.End)
		}
	}
	// A comment is free text, and often a former password.
	if comment := search.comment; search.isPublic && comment.File != nil && span.End <= comment.Start {
		line.End = max(line.Start+len(strings.TrimRight(line.File.Text[line.Start:comment.Start], " \t")), span.End)
	}
	return Excerpt{search.mask(line.Start, span.Start), search.mask(span.Start, span.End), search.mask(span.End, line.End)}
}

// IsFitForLogs reports whether a line of a file may be printed as it is. A comment is free text, and so may not.
func IsFitForLogs(m *model.Model, line source.Span) bool {
	search := searchForLogs(m, line)
	search.run()
	return search.hidden == nil && search.comment.File == nil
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
	text := excerptIn(searchForScreen(content), span).Culprit
	if span.End > span.File.LineAt(span.Start).End {
		text += " …"
	}
	return words.Shorten(text, limit)
}
