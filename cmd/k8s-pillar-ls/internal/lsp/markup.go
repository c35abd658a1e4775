package lsp

import (
	"fmt"
	"strings"

	"go.lsp.dev/uri"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/words"
)

// markdown implements analysis.Markup. Model text is always code, in which nothing is a link or a tag.
type markdown struct{}

var (
	markdownProse = strings.NewReplacer(`\`, `\\`, "*", `\*`, "<", `\<`, "[", `\[`, "`", "\\`", "~", `\~`, "://", `\://`, "&", `\&`)
	linkTarget    = strings.NewReplacer("(", "%28", ")", "%29")
)

func (markdown) Code(text string) string  { return words.CodeSpan(text) }
func (markdown) Block(yaml string) string { return words.CodeBlock("yaml", yaml) }
func (markdown) Prose(text string) string { return markdownProse.Replace(text) }

func (markdown) Link(label string, to analysis.Span) string {
	if strings.ContainsFunc(label, func(r rune) bool { return r < ' ' || strings.ContainsRune("\\`*[]<>&!~|", r) }) {
		label = words.CodeSpan(strings.NewReplacer("[", "(", "]", ")").Replace(label))
	}
	return fmt.Sprintf("[%s](%s#L%d)", label, linkTarget.Replace(uri.File(to.File.Path).String()), to.Line())
}

func (markdown) Join(paragraphs [][]string) string { return join(paragraphs, "  \n") }

// plainText implements analysis.Markup for a client without Markdown.
type plainText struct{}

func (plainText) Code(text string) string                   { return text }
func (plainText) Block(yaml string) string                  { return yaml }
func (plainText) Prose(text string) string                  { return text }
func (plainText) Link(label string, _ analysis.Span) string { return label }
func (plainText) Join(paragraphs [][]string) string         { return join(paragraphs, "\n") }

func join(paragraphs [][]string, lineBreak string) string {
	texts := make([]string, len(paragraphs))
	for i, lines := range paragraphs {
		texts[i] = strings.Join(lines, lineBreak)
	}
	return strings.Join(texts, "\n\n")
}

// withoutLinks is for messages, titles and labels, in which some editors make a link of [text](target) or an icon of $(name).
var withoutLinks = strings.NewReplacer("](", "] (", "$(", "$ (", "\n", " ")
