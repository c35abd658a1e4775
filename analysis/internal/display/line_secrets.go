package display

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A lineSearch finds the text on one line of a file that must be hidden.
type lineSearch struct {
	Secrecy
	// content is nil for a file that is no part of the model.
	content *model.Content
	line    source.Span
	// isAllSecret is set for a pillar that is included under a secret's key.
	isAllSecret bool
	// feedsSecret says whether a secret is made from the parameter at a path.
	feedsSecret func(path []string) bool
	// isSecretKey says whether the key at a span is a secret itself.
	isSecretKey func(key *yamldoc.Element) bool

	// hidden is in order. codeEnd is where the last value on the line ends.
	hidden  []source.Span
	codeEnd int
	comment source.Span
}

// searchForLogs returns the search for a line of a model that goes to a log.
func searchForLogs(m *model.Model, span source.Span) lineSearch {
	return lineSearch{
		Secrecy: Public(nil), content: contentOf(m, span), line: span, feedsSecret: m.IsSourceOfSecret,
		isAllSecret: m.IsIncludedAsSecret(span.File.Path),
		isSecretKey: func(key *yamldoc.Element) bool { return slices.Contains(m.SecretKeysAt(key.Span()), key.Text) },
	}
}

// searchForScreen returns the search for a line that only the user sees.
func searchForScreen(content *model.Content) lineSearch {
	return lineSearch{
		Secrecy: Hide, content: content,
		feedsSecret: func([]string) bool { return false },
		isSecretKey: func(*yamldoc.Element) bool { return false },
	}
}

func (s *lineSearch) run() {
	s.codeEnd = s.line.Start
	if s.content == nil || s.content.Entity == nil || len(s.content.Doc.Errors) > 0 || s.content.IsTemplate {
		s.searchUnparsed()
		return
	}
	if s.content.Doc.Root != nil {
		s.visit(s.content.Doc.Root, nil, false)
	}
	s.searchComment()
}

// mask returns a part of the line.
func (s *lineSearch) mask(start, end int) string {
	var text strings.Builder
	for _, span := range s.hidden {
		if span.End > start && span.Start < end {
			text.WriteString(s.line.File.Text[start:max(span.Start, start)] + secret.Mask)
			start = min(span.End, end)
		}
	}
	return text.String() + s.line.File.Text[start:end]
}

func (s *lineSearch) hide(start, end int) {
	span := s.line.File.Span(max(start, s.line.Start), min(end, s.line.End))
	if span.Start < span.End && strings.Trim(span.Text(), ` '".,:/`) != "" {
		s.hidden = append(s.hidden, span)
	}
}

func (s *lineSearch) visit(n *yamldoc.Element, path []string, isSecret bool) {
	if span := n.Span(); span.End < s.line.Start || span.Start > s.line.End {
		return
	}
	if n == s.content.Parameters() {
		path, isSecret = nil, n.File.IsSecret || s.isAllSecret
	}
	for step := range n.Between(s.line.Start, s.line.End) {
		name := ""
		if step.Key != nil {
			name = s.content.Options.KeyName(step.Key)
			if s.Key(name) != name || s.isSecretKey(step.Key) {
				s.hide(step.Key.Span().Start, step.Key.Span().End)
			}
		}
		below := append(slices.Clip(path), name)
		s.visit(step.Value, below, isSecret || s.givesDefaults(below) || reclass.IsSecretStep(n, step) || s.feedsSecret(below))
	}
	if !n.IsScalar() {
		return
	}
	s.codeEnd = max(s.codeEnd, min(n.Span().End, s.line.End))
	switch {
	case n.Kind == yamldoc.Null:
	case s.isPublic && !isSecret && len(n.Text) > secret.LongestHarmless:
		s.hideAllBut(n, slices.Concat(s.referencesOnLine(n), s.slipsOnLine(n)))
	case isSecret || secret.IsContent(n.Text) || n.Anchor() != "" && s.isPublic, !s.isPublic && secret.SpeaksOfSecret(reclass.ShapeOf(n.Text)):
		s.hideAllBut(n, s.referencesOnLine(n))
	case s.isPublic && !isHarmlessAsWritten(n):
		s.hideAllBut(n, slices.Concat(s.referencesOnLine(n), s.slipsOnLine(n)))
	}
}

// givesDefaults is true of the variables that an include hands to a pillar, which may print them as anything.
func (s *lineSearch) givesDefaults(path []string) bool {
	return s.isPublic && s.content.IsPillar && path[0] == "include" && path[len(path)-1] == "defaults"
}

var (
	// slip matches what is nearly a reference, which is the very thing that a finding on it must show.
	slip         = regexp.MustCompile(`[$%#&@]? ?[{(<]{0,2} ?\$?_param[:.;]\w*(?:[:-]\w+)* ?[})>]{0,2}`)
	slipOrOpener = regexp.MustCompile(slip.String() + `|\$[{\[]`)
)

// givesDefault matches the default of a shell's variable, or of a reference.
var givesDefault = regexp.MustCompile(`:-|\$\{.*::.*\}`)

func isHarmlessAsWritten(n *yamldoc.Element) bool {
	text := slip.ReplaceAllLiteralString(reclass.ShapeOf(n.Text), secret.Placeholder)
	return secret.IsHarmless(fact.ReplaceAllLiteralString(text, secret.Placeholder)) && !givesDefault.MatchString(n.Text)
}

func (s *lineSearch) slipsOnLine(n *yamldoc.Element) (spans []source.Span) {
	start, end := max(n.Span().Start, s.line.Start), min(n.Span().End, s.line.End)
	for _, match := range slipOrOpener.FindAllStringIndex(n.File.Text[start:end], mostShown) {
		spans = append(spans, n.File.Span(start+match[0], start+match[1]))
	}
	return spans
}

// mostShown is more references than an excerpt has room for.
const mostShown = 300

// referencesOnLine returns the references of a scalar that give nothing away.
func (s *lineSearch) referencesOnLine(n *yamldoc.Element) (spans []source.Span) {
	references := s.content.Entity.ReferencesIn(n)
	first := sort.Search(len(references), func(i int) bool { return references[i].Span().Start >= s.line.Start })
	for _, reference := range references[first:min(first+mostShown, len(references))] {
		if span := reference.Span(); span.End <= s.line.End && !strings.Contains(span.Text(), " ") && !reference.MayBeText() && !reference.HasDefault() {
			spans = append(spans, span)
		}
	}
	return spans
}

func (s *lineSearch) hideAllBut(n *yamldoc.Element, shown []source.Span) {
	slices.SortFunc(shown, source.Span.Compare)
	from := n.Span().Start
	for _, span := range shown {
		s.hide(from, span.Start)
		from = max(from, span.End)
	}
	s.hide(from, n.Span().End)
}

func (s *lineSearch) searchComment() {
	at := strings.Index(s.line.File.Text[s.codeEnd:s.line.End], "#")
	if at < 0 {
		return
	}
	s.comment = s.line.File.Span(s.codeEnd+at, s.line.End)
	text := s.comment.Text()
	// A comment beside a secret is often its former value.
	if len(s.hidden) > 0 || secret.IsContent(text) || s.isPublic && (s.line.File.IsSecret || secret.MayBeToken(text) || secret.IsMentioned(ruleNames.ReplaceAllString(text, ""))) {
		s.hide(s.comment.Start+1, s.line.End)
	}
}

var (
	// Some rules have the word key in their name.
	ruleNames  = regexp.MustCompile(`k8s-pillar-ls:(?: *[a-z]+(?:-[a-z]+)*,?){0,2}`)
	leadingKey = regexp.MustCompile(`^[\s-]*(?:["']?[\w.~=-]+["']?:\s*)?`)
	encoded    = regexp.MustCompile(`[A-Za-z0-9+/=]{40}`)
	syntax     = regexp.MustCompile(`:(?:\s|$)|[\[\]{}'"\t\x{a0}]|^(?:<{7}|={7}|>{7}|-{3})`)
)

// searchUnparsed is for a file that does not parse. It hides a line's value if anything about it or the keys
// above it speaks of a secret.
func (s *lineSearch) searchUnparsed() {
	text := s.line.Text()
	key := leadingKey.FindString(text)
	isFreeText := func(piece string) bool { return !secret.IsHarmless(strings.TrimSpace(piece)) }
	switch {
	case s.Key(key) != key:
		s.hide(s.line.Start, s.line.End)
	case MayHoldSecret(s.line) || s.isAllSecret,
		s.isPublic && slices.ContainsFunc(syntax.Split(reclass.ShapeOf(text[len(key):]), -1), isFreeText):
		s.hide(s.line.Start+len(key), s.line.End)
	}
}

// MayHoldSecret reports whether a line that is not read as YAML, or a key above it, speaks of a secret.
func MayHoldSecret(line source.Span) bool {
	isSuspect := func(text string) bool {
		return secret.IsMentioned(text) || secret.IsContent(text) || encoded.MatchString(text)
	}
	return line.File.IsSecret || isSuspect(line.Text()) || slices.ContainsFunc(linesAbove(line), isSuspect)
}

// linesAbove returns the lines whose keys may hold a line.
func linesAbove(line source.Span) (lines []string) {
	indent := yamldoc.IndentOf(line.Text())
	for number := line.File.LineOf(line.Start) - 1; number >= 0 && (indent > 0 || lines == nil); number-- {
		above := line.File.Line(number).Text()
		content := strings.TrimLeft(above, " ")
		// The line before counts whatever its indentation, which may be the very mistake.
		if depth := len(above) - len(content); content != "" && (depth < indent || lines == nil || depth == indent && strings.HasSuffix(content, ":")) {
			lines, indent = append(lines, above), min(indent, depth)
		}
	}
	return lines
}
