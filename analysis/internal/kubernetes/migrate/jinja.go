package migrate

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A disguise makes a template YAML that can be edited: each statement becomes a comment, and each print a word.
type disguise struct{ tags []string }

var (
	statementLines = regexp.MustCompile(`(?ms)^[ \t]*(?:\{%.*?%\}|\{#.*?#\})`)
	printTag       = regexp.MustCompile(`\{\{.*?\}\}`)
	standIn        = regexp.MustCompile(`[#_]⟦(\d+)⟧`)
)

func (d *disguise) hide(tag string) string {
	d.tags = append(d.tags, tag)
	return fmt.Sprintf("⟦%d⟧", len(d.tags)-1)
}

// putOn keeps every line where it is.
func (d *disguise) putOn(template *source.File) *yamldoc.Doc {
	text := statementLines.ReplaceAllStringFunc(template.Text, func(statement string) string {
		lines := strings.Split(statement, "\n")
		for i, line := range lines {
			code := strings.Trim(line, " \t\r")
			lines[i] = strings.Replace(line, code, "#"+d.hide(code), 1)
		}
		return strings.Join(lines, "\n")
	})
	return yamldoc.Salt.Parse(source.NewFile(template.Path, printTag.ReplaceAllStringFunc(text, func(tag string) string { return "_" + d.hide(tag) })))
}

func (d *disguise) takeOff(text string) string {
	if d.tags == nil {
		return text
	}
	return standIn.ReplaceAllStringFunc(text, func(word string) string {
		number, _ := strconv.Atoi(standIn.FindStringSubmatch(word)[1]) // it is all digits
		if number >= len(d.tags) {
			return word
		}
		return d.tags[number]
	})
}
