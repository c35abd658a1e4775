package reclass

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/dlclark/regexp2/v2"
)

// A classMapping gives classes to the nodes whose name fits a pattern.
type classMapping struct {
	pattern *pattern
	// expands is set for a /regex/, whose groups the class names may use.
	expands bool
	classes []string
}

var (
	groupReference = regexp.MustCompile(`\\(?:(\d\d?)|g<(\w+)>)|\$\{(\d+)\}`)
	globPart       = regexp.MustCompile(`(?s)\[!?\]?[^\]]*\]|.`)
)

func parseClassMapping(entry string) (classMapping, error) {
	isRegexp := strings.HasPrefix(entry, "/")
	words, err := splitWords(entry, isRegexp)
	if err != nil {
		return classMapping{}, err
	}
	pattern := words[0]
	if !isRegexp {
		pattern = `(?s)^` + globPart.ReplaceAllStringFunc(pattern, translateGlobPart) + `\Z`
	}
	compiled, err := compilePython(pattern)
	return classMapping{pattern: compiled, expands: isRegexp, classes: words[1:]}, err
}

func translateGlobPart(part string) string {
	switch {
	case part == "*":
		return ".*"
	case part == "?":
		return "."
	case len(part) < 3 || part[0] != '[':
		return regexp.QuoteMeta(part)
	}
	set := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "^", `\^`).Replace(part[1 : len(part)-1])
	if set[0] == '!' {
		set = "^" + set[1:]
	}
	return "[" + set + "]"
}

// splitWords splits like a shell, except that slashes are a third kind of quote in an entry that starts with one.
func splitWords(entry string, slashQuotes bool) ([]string, error) {
	var words []string
	var word []byte
	var quote byte
	inWord := false
	for i := 0; i < len(entry); i++ {
		switch c := entry[i]; {
		case c == '\\' && quote != '\'' && i+1 < len(entry):
			i++
			if quote != 0 && entry[i] != quote && entry[i] != '\\' {
				word = append(word, c)
			}
			word, inWord = append(word, entry[i]), true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\'' || c == '/' && slashQuotes):
			quote, inWord = c, true
		case quote != 0 || !strings.ContainsRune(" \t\r\n", rune(c)):
			word, inWord = append(word, c), true
		case inWord:
			words, word, inWord = append(words, string(word)), nil, false
		}
	}
	if inWord {
		words = append(words, string(word))
	}
	if quote != 0 || len(words) == 0 {
		return nil, errors.New("expected a pattern and class names, with every quote and slash closed")
	}
	return words, nil
}

// mappedClasses returns the classes that class_mappings gives to a node.
func (o *Options) mappedClasses(node *Input) ([]string, error) {
	subject := node.Name
	if o.mappingsMatchPath {
		subject = node.PathName
	}
	var classes []string
	for _, mapping := range o.classMappings {
		match, err := mapping.pattern.find(subject)
		if err != nil {
			return nil, fmt.Errorf("a pattern of class_mappings %w", err)
		}
		if match == nil {
			continue
		}
		for _, class := range mapping.classes {
			if mapping.expands {
				class = o.expandGroups(class, match)
			}
			classes = append(classes, class)
		}
	}
	return classes, nil
}

func (o *Options) expandGroups(class string, match *regexp2.Match) string {
	return groupReference.ReplaceAllStringFunc(class, func(reference string) string {
		parts := groupReference.FindStringSubmatch(reference)
		name := parts[1] + parts[2]
		if o.Engine == Rust {
			name += parts[3]
		}
		group := match.GroupByName(name)
		if number, err := strconv.Atoi(name); err == nil {
			group = match.GroupByNumber(number)
		}
		if group == nil {
			return reference
		}
		return group.String()
	})
}
