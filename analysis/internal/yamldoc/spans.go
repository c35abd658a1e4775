package yamldoc

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"k8s-pillar-ls/analysis/internal/source"
)

// yaml.v3 gives only a line and a rune column for the start of each element. This file finds the bytes.

// A cursor turns yaml.v3's positions into offsets. It is quick when they come in file order.
type cursor struct {
	text                 string
	line, column, offset int
	lineStarts           []int32
	isASCII              bool
}

func newCursor(text string) cursor {
	starts := make([]int32, 1, strings.Count(text, "\n")+1)
	if strings.HasPrefix(text, source.BOM) {
		starts[0] = int32(len(source.BOM))
	}
	isASCII := true
	for i := 0; i < len(text); i++ {
		if c := text[i]; c <= '\r' || c >= 0xc2 {
			isASCII = isASCII && c <= '\r'
			if width := breakWidth(text[i:]); width > 0 {
				i += width - 1
				starts = append(starts, int32(i+1))
			}
		}
	}
	return cursor{text: text, lineStarts: starts, isASCII: isASCII}
}

// breakWidth returns the length of the YAML 1.1 line break that text starts with, or 0.
func breakWidth(text string) int {
	switch {
	case text[0] == '\n':
		return 1
	case strings.HasPrefix(text, "\r\n"), strings.HasPrefix(text, "\u0085"):
		return 2
	case text[0] == '\r':
		return 1
	case strings.HasPrefix(text, "\u2028"), strings.HasPrefix(text, "\u2029"):
		return 3
	}
	return 0
}

func (c *cursor) seek(line, column int) int {
	if line > len(c.lineStarts) {
		return len(c.text)
	}
	if c.isASCII {
		return min(int(c.lineStarts[max(line, 1)-1])+max(column, 1)-1, len(c.text))
	}
	if line != c.line || column < c.column {
		c.line, c.column, c.offset = line, 1, int(c.lineStarts[max(line, 1)-1])
	}
	for ; c.column < column && c.offset < len(c.text); c.column++ {
		_, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.offset += size
	}
	return c.offset
}

// blankWidth returns the length of the space, tab or line break at offset, or 0.
func blankWidth(text string, offset int) int {
	switch {
	case offset >= len(text):
		return 0
	case text[offset] == ' ' || text[offset] == '\t':
		return 1
	}
	return breakWidth(text[offset:])
}

func skipBlanks(text string, offset int) int {
	for width := blankWidth(text, offset); width > 0; width = blankWidth(text, offset) {
		offset += width
	}
	return offset
}

func wordEnd(text string, offset int) int {
	for offset < len(text) && blankWidth(text, offset) == 0 {
		offset++
	}
	return offset
}

func lineEnd(text string, offset int) int {
	for offset < len(text) && breakWidth(text[offset:]) == 0 {
		offset++
	}
	return offset
}

// nextToken skips blanks and comments.
func nextToken(text string, offset int) int {
	for offset = skipBlanks(text, offset); strings.HasPrefix(text[offset:], "#"); {
		offset = skipBlanks(text, lineEnd(text, offset))
	}
	return offset
}

// skipProperties returns where an element's content starts, after its anchor and tag.
func skipProperties(text string, offset int, empty bool, y *yaml.Node) int {
	anchor, tag := y.Anchor != "", y.Style&yaml.TaggedStyle != 0 || y.Kind == yaml.ScalarNode
	end := offset
	for {
		switch rest := text[offset:]; {
		case anchor && strings.HasPrefix(rest, "&"+y.Anchor):
			anchor, end = false, offset+1+len(y.Anchor)
		case tag && strings.HasPrefix(rest, "!"):
			tag, end = false, wordEnd(text, offset)
		case empty:
			return end
		default:
			return offset
		}
		offset = nextToken(text, end)
	}
}

// afterColon returns the offset after the colon that follows a key, or the key's end if it has none.
func afterColon(text string, keyEnd int) int {
	if next := nextToken(text, keyEnd); strings.HasPrefix(text[next:], ":") {
		return next + 1
	}
	return keyEnd
}

func flowEnd(text string, n *Element) int {
	end := int(n.end)
	if len(n.Children()) == 0 {
		end = min(end+1, len(text))
	} else if n.Children()[0].FullSpan().Start == int(n.start) {
		// The one pair of [a: 1] has no braces.
		return end
	}
	at := nextToken(text, end)
	for at < len(text) && strings.IndexByte(",?:", text[at]) >= 0 {
		at = nextToken(text, at+1)
	}
	if at < len(text) && (text[at] == ']' || text[at] == '}') {
		return at + 1
	}
	return end
}

func scalarEnd(text string, start int, style Style, value string) int {
	switch style {
	case SingleQuoted, DoubleQuoted:
		return quotedEnd(text, start)
	case BlockText:
		if skipBlanks(value, 0) == len(value) {
			return min(start+1, len(text))
		}
		return align(text, lineEnd(text, start), style, value, len(value))
	default:
		if strings.HasPrefix(text[start:], value) {
			return start + len(value)
		}
		return align(text, start, style, value, len(value))
	}
}

func quotedEnd(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch quote := text[start]; {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return len(text)
}

func hasEscape(quoted string, char byte) bool {
	for i := 0; i+1 < len(quoted); i++ {
		if quoted[i] == '\\' {
			i++
			if quoted[i] == char {
				return true
			}
		}
	}
	return false
}

// align returns the offset in text after the last visible character of value[:length], where value is the content of
// the scalar written at offset. Folding changes only blanks, so the visible characters pair up.
func align(text string, offset int, style Style, value string, length int) int {
	for i := skipBlanks(value, 0); i < length; i = skipBlanks(value, i) {
		_, size := utf8.DecodeRuneInString(value[i:])
		i += size
		_, offset = nextVisible(text, offset, style)
	}
	return offset
}

var hexDigitsAfter = map[byte]int{'x': 2, 'u': 4, 'U': 8}

// nextVisible returns the bytes that write the first visible character at or after offset.
func nextVisible(text string, offset int, style Style) (start, end int) {
	for {
		start = skipBlanks(text, offset)
		rest := text[start:]
		_, size := utf8.DecodeRuneInString(rest)
		switch {
		case style == SingleQuoted && strings.HasPrefix(rest, "''"):
			return start, start + 2
		case style != DoubleQuoted || len(rest) < 2 || rest[0] != '\\':
			return start, start + size
		case blankWidth(rest, 1) > 0:
			offset = start + 1 + blankWidth(rest, 1)
			continue
		}
		offset = min(start+2+hexDigitsAfter[rest[1]], len(text))
		code, _ := strconv.ParseInt(text[start+2:offset], 16, 32)
		if strings.IndexByte("tnrNLP", rest[1]) < 0 && blankWidth(string(rune(code)), 0) == 0 {
			return start, offset
		}
	}
}
