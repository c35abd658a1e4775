package jinja

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	textToken
	printOpen
	tagOpen
	// tagClose ends a print too.
	tagClose
	nameToken
	numberToken
	stringToken
	operatorToken
)

type token struct {
	kind       tokenKind
	text       string
	start, end int
}

// A lexer hands out the tokens of a template one by one.
type lexer struct {
	text   string
	offset int
	// closer is what ends the tag that the lexer is in, or "".
	closer string
	// brackets counts the open ones, inside which a closer is none.
	brackets int
	// afterDot keeps the 0.1 of a.0.1 from being one number.
	afterDot bool
}

type syntaxError struct {
	offset  int
	message string
}

var (
	rawOpen    = regexp.MustCompile(`^\{%[-+]?\s*raw\s*(?:-%\}\s*|%\})`)
	rawClose   = regexp.MustCompile(`\{%([-+]?)\s*endraw\s*(?:-%\}\s*|\+?%\})`)
	number     = regexp.MustCompile(`^(?i:0x[0-9a-f_]+|0o[0-7_]+|0b[01_]+|\d+(?:_\d+)*(?:\.\d+(?:_\d+)*)?(?:e[-+]?\d+)?)`)
	lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameByte(c byte) bool {
	return c == '_' || isDigit(c) || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c >= 0x80
}

func (l *lexer) fail(message string) { panic(syntaxError{l.offset, message}) }

func (l *lexer) take(kind tokenKind, length int) token {
	start := l.offset
	l.offset += length
	return token{kind, l.text[start:l.offset], start, l.offset}
}

func (l *lexer) skipSpace() {
	l.offset = len(l.text) - len(strings.TrimLeftFunc(l.text[l.offset:], unicode.IsSpace))
}

func (l *lexer) next() token {
	if l.closer != "" {
		t := l.nextInTag()
		l.afterDot = t.kind == operatorToken && t.text == "."
		return t
	}
	for strings.HasPrefix(l.text[l.offset:], "{#") {
		l.skipComment()
	}
	rest := l.text[l.offset:]
	switch length := textLength(rest); {
	case rest == "":
		return l.take(endOfFile, 0)
	case length > 0:
		return l.takeText(length, len(rest) > length+2 && rest[length+2] == '-')
	case rest[1] == '{':
		return l.open(printOpen, "}}")
	case strings.HasPrefix(strings.TrimLeft(rest[2:], "-+ \t\r\n"), "raw") && rawOpen.MatchString(rest):
		return l.takeRaw()
	}
	return l.open(tagOpen, "%}")
}

// textLength returns where the first tag starts.
func textLength(text string) int {
	for offset := 0; ; offset++ {
		brace := strings.IndexByte(text[offset:], '{')
		offset += brace
		if brace < 0 || offset+1 == len(text) {
			return len(text)
		}
		if c := text[offset+1]; c == '{' || c == '%' || c == '#' {
			return offset
		}
	}
}

func (l *lexer) takeText(length int, trimsEnd bool) token {
	t := l.take(textToken, length)
	if trimsEnd {
		t.text = strings.TrimRightFunc(t.text, unicode.IsSpace)
	}
	if strings.Contains(t.text, "\r") {
		t.text = lineBreaks.Replace(t.text)
	}
	return t
}

func (l *lexer) skipComment() {
	body, _, found := strings.Cut(l.text[l.offset+2:], "#}")
	if !found {
		l.fail("the comment has no end")
	}
	l.offset += len(body) + len("{##}")
	if len(body) > 1 && strings.HasSuffix(body, "-") {
		l.skipSpace()
	}
}

func (l *lexer) takeRaw() token {
	l.offset += len(rawOpen.FindString(l.text[l.offset:]))
	start := l.offset
	end := rawClose.FindStringSubmatchIndex(l.text[start:])
	if end == nil {
		l.fail("raw has no endraw")
	}
	t := l.takeText(end[0], l.text[start+end[2]:start+end[3]] == "-")
	l.offset = start + end[1]
	return t
}

func (l *lexer) open(kind tokenKind, closer string) token {
	l.closer = closer
	if rest := l.text[l.offset+2:]; strings.HasPrefix(rest, "-") || strings.HasPrefix(rest, "+") {
		return l.take(kind, 3)
	}
	return l.take(kind, 2)
}

func (l *lexer) nextInTag() token {
	l.skipSpace()
	rest := l.text[l.offset:]
	if rest == "" {
		l.fail("the tag has no end")
	}
	switch c := rest[0]; {
	case l.brackets == 0 && strings.HasPrefix(rest, l.closer):
		l.closer = ""
		return l.take(tagClose, 2)
	case l.brackets == 0 && (c == '-' || c == '+' && l.closer == "%}") && strings.HasPrefix(rest[1:], l.closer):
		l.closer = ""
		t := l.take(tagClose, 3)
		if c == '-' {
			l.skipSpace()
		}
		return t
	case isDigit(c) && l.afterDot:
		return l.take(numberToken, runLength(rest, isDigit))
	case isDigit(c):
		return l.take(numberToken, len(number.FindString(rest)))
	case isNameByte(c):
		return l.take(nameToken, runLength(rest, isNameByte))
	case c == '"' || c == '\'':
		return l.takeString(rest)
	}
	return l.takeOperator(rest)
}

func runLength(text string, belongs func(byte) bool) (length int) {
	for length < len(text) && belongs(text[length]) {
		length++
	}
	return length
}

func (l *lexer) takeOperator(rest string) token {
	switch rest[:min(2, len(rest))] {
	case "//", "**", "==", "!=", "<=", ">=":
		return l.take(operatorToken, 2)
	}
	switch rest[0] {
	case '(', '[', '{':
		l.brackets++
	case ')', ']', '}':
		l.brackets--
	case '+', '-', '*', '/', '%', '~', '<', '>', '=', '.', ':', '|', ',':
	default:
		l.fail("unexpected character")
	}
	return l.take(operatorToken, 1)
}

func (l *lexer) takeString(rest string) token {
	for i := 1; i < len(rest); i++ {
		switch rest[i] {
		case '\\':
			i++
		case rest[0]:
			t := l.take(stringToken, i+1)
			t.text = unescape(rest[1:i])
			return t
		}
	}
	panic(syntaxError{l.offset, "the string has no end"})
}

var escape = regexp.MustCompile(`\\(?:[0-7]{1,3}|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[abfnrtv\\'"\n])`)

// unescape leaves an escape that Python does not know as it is.
func unescape(text string) string {
	if !strings.ContainsAny(text, "\\\r") {
		return text
	}
	return escape.ReplaceAllStringFunc(lineBreaks.Replace(text), func(sequence string) string {
		switch c := sequence[1]; {
		case c == '\n':
			return ""
		case c == '"' || c == '\'':
			return string(c)
		case isDigit(c):
			code, _ := strconv.ParseInt(sequence[1:], 8, 32)
			return string(rune(code))
		}
		character, _, _, _ := strconv.UnquoteChar(sequence, 0)
		return string(character)
	})
}

// HasTag reports whether a tag or a comment starts in a text.
func HasTag(text string) bool { return textLength(text) < len(text) }
