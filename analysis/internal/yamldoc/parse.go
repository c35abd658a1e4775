package yamldoc

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"k8s-pillar-ls/analysis/internal/source"
)

// Limits on one file, far above any real class.
const (
	MaxDepth = 200
	// MaxElements counts keys and values after aliases are expanded.
	MaxElements = 1_000_000
	// MaxText is the number of bytes of keys and values that aliases may repeat.
	MaxText = source.MaxFileSize
)

// A Doc is a parsed file.
type Doc struct {
	File   *source.File
	Loader Loader
	// Root is nil for an empty file. After a syntax error it holds what could be read around the error, if anything.
	Root *Element
	// Errors says why reclass cannot load the file.
	Errors []Error
	// Repeats lists the entries that a later one with the same key replaces.
	Repeats []Repeat
	// Count is the number of keys and values, and RepeatedText the bytes of text that aliases add.
	// Both are measured with aliases expanded.
	Count, RepeatedText int
}

// An Error is a place that makes a file unreadable.
type Error struct {
	Span    source.Span
	Message string
	// Limit is set when the file may be valid but is past one of the limits.
	Limit bool
}

// A Repeat is a key written twice in one mapping.
type Repeat struct{ Lost, Kept Pair }

// largeFiles are parsed one at a time, since each may take hundreds of megabytes for a moment.
var largeFiles sync.Mutex

// Parse reads a file as reclass does.
func Parse(file *source.File) *Doc { return PyYAML.Parse(file) }

// Parse reads a file. It always returns a Doc; what is wrong is in its Errors.
func (l Loader) Parse(file *source.File) *Doc {
	doc := &Doc{File: file, Loader: l}
	if at, message := firstUnreadable(file.Text); at >= 0 {
		doc.Errors = []Error{{Span: file.Span(at, at), Message: message}}
		return doc
	}
	if len(file.Text) > MaxElements {
		if separatorsIn(file.Text) > MaxElements {
			doc.Errors = []Error{{Span: file.Span(0, 0), Message: tooManyMessage, Limit: true}}
			return doc
		}
		largeFiles.Lock()
		defer largeFiles.Unlock()
	}

	text := file.Text
	tree, err := decodeLeniently(text)
	if err != nil {
		var syntaxError Error
		syntaxError, text, tree = recoverFrom(doc.File, err)
		doc.Errors = []Error{syntaxError}
	}
	if tree != nil {
		convert(doc, text, tree)
	}
	return doc
}

// separatorsIn estimates the number of keys and values. yaml.v3 needs some 200 bytes for each before they can be counted.
func separatorsIn(text string) (count int) {
	for _, separator := range []string{",", ": ", ":\n", "- ", "? ", "[", "{"} {
		count += strings.Count(text, separator)
	}
	return count + min(strings.Count(text, ": "), strings.Count(text, "\n"))
}

var isOrdinary = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= ' ' && c < 0x7f || c == '\n' || c == '\t' || c == '\r'
	}
	return table
}()

func firstUnreadable(text string) (offset int, message string) {
	for i := 0; i < len(text); i++ {
		if isOrdinary[text[i]] {
			continue
		}
		switch r, size := utf8.DecodeRuneInString(text[i:]); {
		case r == 0:
			return i, "the file holds a NUL byte, so it is binary or UTF-16; save it as UTF-8 text"
		case r == utf8.RuneError && size == 1:
			return i, fmt.Sprintf("byte 0x%02X is not UTF-8, so reclass cannot read the file; save it as UTF-8", text[i])
		case r < 0xa0 && r != 0x85 || r == 0xfffe || r == 0xffff:
			return i, fmt.Sprintf("YAML does not allow the control character U+%04X; remove it", r)
		default:
			i += size - 1
		}
	}
	return -1, ""
}

// secondDocumentError is at the one-based line where reclass, which reads one document, gives up.
type secondDocumentError int

func (line secondDocumentError) Error() string {
	return fmt.Sprintf("yaml: line %d: found a second document", int(line))
}

// decode returns the root of the only document in text, or nil if there is none.
func decode(text string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); err == nil {
		return nil, secondDocumentError(second.Line)
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return first.Content[0], nil
}

// ParseValue reads text as it would be read after a key in a block mapping.
func ParseValue(text string) (*Element, error) {
	if IsWord(text) {
		kind, spelling, err := typePlain(text)
		return &Element{Kind: kind, Text: spelling}, err
	}
	doc := Parse(source.NewFile("", "key: "+text))
	if len(doc.Errors) > 0 {
		return nil, errors.New(doc.Errors[0].Message)
	}
	return doc.Root.Get("key"), nil
}

// IsWord reports whether text is one plain scalar wherever it is written, in a block or in brackets.
func IsWord(text string) bool {
	return text != "" && text[0] != '-' && text[0] != '.' && !strings.ContainsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("_-./", r)
	})
}
