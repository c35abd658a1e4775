package yamldoc

import (
	"errors"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"k8s-pillar-ls/analysis/internal/source"
)

const (
	maxRepairs = 4
	// searchBudget is the number of bytes that may be parsed again to place and repair the errors of one file.
	searchBudget = 16 << 20

	// NoBreakSpace comes with text that is pasted from a web page. To YAML it is a letter.
	NoBreakSpace = "\u00a0"

	tabMessage = "a tab cannot indent YAML; use spaces"
)

var (
	errorPattern = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)$`)
	entryStart   = regexp.MustCompile(`^ *(?:- +)*(?:[\w~=.\-]+: )?`)
)

func splitError(err error) (line int, problem string) {
	match := errorPattern.FindStringSubmatch(err.Error())
	if match == nil {
		return 0, err.Error()
	}
	line, _ = strconv.Atoi(match[1])
	return line, match[2]
}

// recoverFrom places a syntax error, then blanks out faulty lines until the rest parses, so that a file still has
// a meaning while it is being typed. The returned text has the offsets of the original.
func recoverFrom(file *source.File, err error) (first Error, text string, tree *yaml.Node) {
	search := errorSearch{file: file, budget: searchBudget}
	if at := strings.Index(file.Text, ":"+NoBreakSpace); at >= 0 {
		text = strings.ReplaceAll(file.Text, ":"+NoBreakSpace, ":  ")
		if tree, failure := search.decode(text); failure == nil {
			return Error{Span: file.Span(at, at+1+len(NoBreakSpace)), Message: "a no-break space (U+00A0) follows this colon; use an ordinary space"}, text, tree
		}
	}
	line := search.faultyLine(file.Text, err)
	first = describeError(line, err)
	text = file.Text
	if errors.As(err, new(secondDocumentError)) {
		tree, _ = search.decode(text[:line.Start]) // the first document has been read once already
		return first, text, tree
	}
	for range maxRepairs {
		if first.Limit || search.budget < 0 {
			break
		}
		// Keeping the key keeps the parameter defined.
		from := line.Start + len(entryStart.FindString(text[line.Start:line.End]))
		for _, start := range []int{from, line.Start} {
			text = text[:start] + strings.Repeat(" ", line.End-start) + text[line.End:]
			if tree, err = search.decode(text); err == nil {
				return first, text, tree
			}
		}
		line = search.faultyLine(text, err)
	}
	return first, text, nil
}

type errorSearch struct {
	file   *source.File
	budget int
}

func (s *errorSearch) decode(text string) (*yaml.Node, error) {
	s.budget -= len(text)
	return decodeLeniently(text)
}

// faultyLine finds the first line with which the text fails as err says.
// yaml.v3 names the start of the enclosing block, or no line at all.
func (s *errorSearch) faultyLine(text string, err error) source.Span {
	reported, problem := splitError(err)
	last := s.file.LineOf(len(strings.TrimRight(text, " \t\r\n")))
	from := min(max(reported-1, 0), last)
	if strings.Contains(problem, "end of stream") && reported > last {
		from = 0
	}
	return s.file.Line(from + sort.Search(last-from, func(i int) bool {
		if s.budget < 0 {
			return true
		}
		_, err := s.decode(text[:s.file.Line(from+i+1).Start])
		if err == nil {
			return false
		}
		_, found := splitError(err)
		return found == problem
	}))
}

var plainWords = []struct{ jargon, message string }{
	{"second document", "a second YAML document starts here, and reclass reads only files with one; remove the ---"},
	{"tab character", tabMessage},
	{"expected key", "this line does not fit the mapping above it; check its indentation and quotes"},
	{"expected '-' indicator", "this line does not fit the list above it; check its indentation"},
	{"expected <document start>", "this line is outside the file's top mapping; check its indentation"},
	{"expected ':'", "a key needs a colon and a space after it"},
	{"mapping values are not allowed", "a key cannot start here; check the indentation, or quote a value that holds \": \""},
	{"sequence entries are not allowed", "a list item cannot start here; put it on a line of its own"},
	{"expected ',' or ']'", "this [ ] list is not closed, or holds a value that needs quotes, such as a reference"},
	{"expected ',' or '}'", "this { } mapping is not closed, or holds a value that needs quotes, such as a reference"},
	{"expected node content", "a value is missing, or a bracket is not closed"},
	{"end of stream", "this quote is not closed"},
	{"unknown escape", "a backslash in double quotes starts an escape that YAML does not know; double it or use single quotes"},
	{"cannot start any token", "a plain value cannot start with %, @ or `; quote it"},
	// The name is left out: an unquoted password that starts with * ends up here.
	{"unknown anchor", "this * names no anchor defined above it; quote the value if it is text"},
}

func describeError(line source.Span, err error) Error {
	_, problem := splitError(err)
	text := line.Text()
	content := strings.TrimLeft(text, " ")
	line.Start += len(text) - len(content)
	line.End = line.Start + len(strings.TrimRight(content, " "))
	first, _ := utf8.DecodeRuneInString(content)
	switch {
	case strings.Contains(problem, "max depth"):
		return Error{Span: line, Message: tooDeepMessage, Limit: true}
	case first == '\t':
		return Error{Span: line, Message: tabMessage}
	case first == '\u00a0':
		return Error{Span: line, Message: "a no-break space (U+00A0) cannot indent YAML; use ordinary spaces"}
	case strings.HasPrefix(text, "<<<<<<<") || strings.HasPrefix(text, "=======") || strings.HasPrefix(text, ">>>>>>>"):
		return Error{Span: line, Message: "this is a merge conflict marker; finish the merge"}
	}
	for _, known := range plainWords {
		if strings.Contains(problem, known.jargon) {
			return Error{Span: line, Message: known.message}
		}
	}
	return Error{Span: line, Message: "this is not valid YAML: " + problem}
}
