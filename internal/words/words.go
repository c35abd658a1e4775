// Package words has the small pieces of English and Markdown that messages share.
package words

import (
	"fmt"
	"strings"
)

// Count returns a number with its noun.
func Count(number int, noun string) string {
	switch {
	case number == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", number, noun)
}

// List names about the first few, and counts the rest.
func List(names []string, few int) string { return ListOf(len(names), names, few) }

// ListOf is List for count names, of which it needs only the first few and one more.
func ListOf(count int, names []string, few int) string {
	switch last := count - 1; {
	case last > few:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), count-few)
	case last < 1:
		return strings.Join(names, "")
	default:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
}

// Shorten cuts text down to limit characters.
func Shorten(text string, limit int) string {
	for offset := range text {
		limit--
		if limit < 0 {
			return text[:offset] + "…"
		}
	}
	return text
}

// Abridge cuts the middle out of text, since names of images and files differ most at their end.
func Abridge(text string, limit int) string {
	if characters := []rune(text); len(characters) > limit {
		return string(characters[:limit/3]) + "…" + string(characters[len(characters)-(limit-limit/3):])
	}
	return text
}

// fence returns a run of backticks that is longer than any in text.
func fence(text string, shortest int) string {
	fence := strings.Repeat("`", shortest)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

// CodeSpan returns Markdown that shows text as it is, on one line. It returns "" for "".
func CodeSpan(text string) string {
	if text == "" {
		return ""
	}
	text = strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(text)
	fence := fence(text, 1)
	if len(fence) > 1 || strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return fence + text + fence
}

// CodeBlock returns Markdown that shows text as it is.
func CodeBlock(language, text string) string {
	fence := fence(text, 3)
	return fence + language + "\n" + text + "\n" + fence
}
