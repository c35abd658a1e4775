package reclass

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A Reference is one ${…} in a string.
type Reference struct {
	// Element is the string that holds the reference.
	Element *yamldoc.Element
	// Path is nil when references inside this one compute it.
	Path []string

	parts []part
	// holders lists the paths whose values have the reference in them. The Readers fill it in.
	holders    [][]string
	start, end int32
	// hashes holds the hash of each part of Path, as far as it has room.
	hashes [3]nameHash
	// anchored is set when the text is generated, so that Node is only its nearest cause.
	anchored bool
	// isSecret is set when the reference makes up a secret.
	isSecret bool
	// isPassword is set when it is the password within a longer text.
	isPassword bool
	// mayBeText is set in the midst of a secret, for what may be a part of that and not meant as a reference.
	mayBeText  bool
	hasDefault bool
	// fallback is the default, if that and the path are literal.
	fallback *term
}

// A part is literal text or a reference.
type part struct {
	text      string
	reference *Reference
}

// Span covers the reference from its opener to its closer.
func (r *Reference) Span() source.Span {
	if r.anchored {
		return r.Element.Span()
	}
	return r.Element.TextSpan(int(r.start), int(r.end))
}

// referenceTo returns a reference that is written nowhere.
func referenceTo(path []string) *Reference {
	reference := &Reference{Path: path, anchored: true}
	reference.prepare()
	return reference
}

// prepare works out what each use of Path would.
func (r *Reference) prepare() {
	for i := range min(len(r.Path), len(r.hashes)) {
		r.hashes[i] = hashName(r.Path[i])
	}
}

// Offsets returns where the reference starts and ends in Node.Text.
func (r *Reference) Offsets() (start, end int) { return int(r.start), int(r.end) }

// Pieces returns the literal texts of a computed path. A reference stands between each one and the next.
func (r *Reference) Pieces() []string {
	var pieces []string
	start := 0
	for i, part := range r.parts {
		if part.reference != nil {
			pieces = append(pieces, literalText(r.parts[start:i]))
			start = i + 1
		}
	}
	return append(pieces, literalText(r.parts[start:]))
}

// Inner returns the references written directly inside this one.
func (r *Reference) Inner() []*Reference { return referencesOf(r.parts) }

func referencesOf(parts []part) []*Reference {
	var references []*Reference
	for _, part := range parts {
		if part.reference != nil {
			references = append(references, part.reference)
		}
	}
	return references
}

// literalText joins parts that have no references.
func literalText(parts []part) string {
	if len(parts) == 1 {
		return parts[0].text
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.text)
	}
	return text.String()
}

// A template is a string with references in it, or one inventory query.
type template struct {
	parts  []part
	query  *query
	nested bool
}

type syntaxError struct {
	start, end int
	message    string
	kind       ProblemKind
}

// maxReferenceNesting bounds ${a:${b:${…}}}.
const maxReferenceNesting = 50

type templateParser struct {
	*Options
	element  *yamldoc.Element
	text     string
	at       int
	anchored bool
	// references collects every reference, inner ones first.
	references []*Reference
	err        *syntaxError
	// column is that of the text at counted, with tabs expanded.
	counted, column int
	// isSimple says whether reclass takes its shortcut for the text. It is nil until a blank makes that matter.
	isSimple *bool
}

// HasSentinel reports whether reclass parses text for references and queries.
func (o *Options) HasSentinel(text string) bool {
	return strings.Contains(text, o.ReferenceOpen) || strings.Contains(text, o.QueryOpen)
}

// ScanReferences returns the complete references in a span of text that is not, or not yet, valid.
func (o *Options) ScanReferences(span source.Span) []*Reference {
	parser := templateParser{Options: o, element: yamldoc.TextElement(span), text: span.Text()}
	for from := 0; strings.Contains(parser.text[from:], o.ReferenceOpen); {
		parser.at = from + strings.Index(parser.text[from:], o.ReferenceOpen)
		from, parser.err = parser.at+len(o.ReferenceOpen), nil
		found := len(parser.references)
		parser.reference(0)
		if parser.err == nil {
			from = parser.at
		} else {
			parser.references = parser.references[:found]
		}
	}
	return parser.references
}

func (p *templateParser) next(token string) bool { return strings.HasPrefix(p.text[p.at:], token) }

// nextEscaped reports whether token follows after the given number of escape characters.
func (p *templateParser) nextEscaped(escapes int, tokens ...string) bool {
	rest := p.text[p.at:]
	for range escapes {
		var found bool
		rest, found = strings.CutPrefix(rest, p.Escape)
		if !found {
			return false
		}
	}
	for _, token := range tokens {
		if strings.HasPrefix(rest, token) {
			return true
		}
	}
	return false
}

func (p *templateParser) fail(start int, format string, args ...any) {
	if p.err == nil {
		p.err = &syntaxError{start, min(max(p.at, start+1), len(p.text)), fmt.Sprintf(format, args...), ReferenceSyntax}
	}
	p.at = len(p.text)
}

func (p *templateParser) parse() template {
	var t template
	queryStart := 0
	for p.at < len(p.text) {
		switch {
		case p.next(p.ReferenceOpen):
			reference := p.reference(0)
			t.nested = t.nested || reference.Path == nil
			t.parts = append(t.parts, part{reference: reference})
		case p.next(p.QueryOpen) && p.Engine != Rust:
			queryStart = p.at
			t.query = p.query()
			t.parts = append(t.parts, part{})
		default:
			t.parts = append(t.parts, part{text: p.literal(p.ReferenceOpen, p.QueryOpen)})
		}
	}
	if t.query != nil && len(t.parts) > 1 {
		p.at = queryStart + len(p.QueryOpen)
		p.fail(queryStart, "an inventory query must be the whole value; write %s%s for plain text", p.Escape, p.QueryOpen)
	}
	return t
}

// literal reads one escape, or the text up to the next of the two tokens, be it escaped or not.
func (p *templateParser) literal(first, second string) string {
	if p.nextEscaped(2, p.ReferenceOpen, p.ReferenceClose, p.QueryOpen, p.QueryClose) {
		p.at += 2 * len(p.Escape)
		return p.Escape
	}
	for _, token := range [...]string{first, second} {
		if p.nextEscaped(1, token) {
			p.at += len(p.Escape) + len(token)
			return token
		}
	}
	start := p.at
	// The first character is text, also where it opens a query that the engine does not have.
	for p.at++; p.at < len(p.text); p.at++ {
		if c := p.text[p.at]; (c == first[0] || c == second[0] || c == p.Escape[0]) &&
			(p.nextEscaped(0, first, second) || p.nextEscaped(1, first, second) || p.nextEscaped(2, first, second)) {
			break
		}
	}
	return p.expandTabs(start, p.at)
}

// expandTabs returns text[start:end] with tabs as spaces, which is a side effect of reclass's parser.
func (p *templateParser) expandTabs(start, end int) string {
	if p.Engine == Rust || !strings.Contains(p.text[start:end], "\t") {
		return p.text[start:end]
	}
	if p.counted > start {
		p.counted, p.column = strings.LastIndexAny(p.text[:start], "\r\n")+1, 0
	}
	var out []byte
	for p.counted < end {
		r, size := utf8.DecodeRuneInString(p.text[p.counted:])
		piece, width := p.text[p.counted:p.counted+size], 1
		switch r {
		case '\t':
			width = 8 - p.column%8
			piece = strings.Repeat(" ", width)
		case '\n', '\r':
			width = -p.column
		}
		if p.counted >= start {
			out = append(out, piece...)
		}
		p.column += width
		p.counted += size
	}
	return string(out)
}

func (p *templateParser) reference(depth int) *Reference {
	start := p.at
	reference := &Reference{Element: p.element, start: int32(start), anchored: p.anchored}
	p.at += len(p.ReferenceOpen)
	var room [2]part
	parts, computed := room[:0], false
	for !p.next(p.ReferenceClose) {
		p.skipBlanks()
		switch {
		case depth > maxReferenceNesting:
			p.fail(start, "references are nested deeper than the limit of %d", maxReferenceNesting)
			p.err.kind = LimitExceeded
			return reference
		case p.at == len(p.text):
			p.at = start + len(p.ReferenceOpen)
			p.fail(start, "this reference has no closing %s; close it, or write %s%s for plain text", p.ReferenceClose, p.Escape, p.ReferenceOpen)
			return reference
		case p.next(p.ReferenceClose):
			p.fail(start, "reclass refuses a blank before the %s here; remove it", p.ReferenceClose)
		case p.next(p.ReferenceOpen):
			parts, computed = append(parts, part{reference: p.reference(depth + 1)}), true
		default:
			parts = append(parts, part{text: p.literal(p.ReferenceOpen, p.ReferenceClose)})
		}
	}
	p.at += len(p.ReferenceClose)
	reference.end = int32(p.at)
	switch {
	case len(parts) == 0:
		p.fail(start, "this reference is empty; name a parameter, or write %s%s for plain text", p.Escape, p.ReferenceOpen)
	case computed:
		reference.parts = append([]part(nil), parts...)
		reference.hasDefault = p.Engine == Rust && strings.Contains(p.text[start:p.at], defaultMark)
	default:
		reference.Path, reference.fallback = p.splitDefault(literalText(parts), reference)
		reference.hasDefault = reference.fallback != nil
		reference.prepare()
	}
	p.references = append(p.references, reference)
	return reference
}

// skipBlanks drops the blanks that start a piece of a reference. reclass keeps them only in a string so simple
// that it takes its shortcut: one reference, and no other character of any sentinel.
func (p *templateParser) skipBlanks() {
	rest := strings.TrimLeft(p.text[p.at:], " \t\r\n")
	if len(rest) == len(p.text)-p.at || p.Engine == Rust {
		return
	}
	if p.isSimple == nil {
		others := strings.Replace(strings.Replace(p.text, p.ReferenceOpen, "", 1), p.ReferenceClose, "", 1)
		p.isSimple = new(!strings.ContainsAny(others, p.Escape+p.ReferenceOpen+p.ReferenceClose+p.QueryOpen+p.QueryClose))
	}
	if !*p.isSimple {
		p.at = len(p.text) - len(rest)
	}
}

func (p *templateParser) query() *query {
	start := p.at
	body, _, closed := strings.Cut(p.text[start+len(p.QueryOpen):], p.QueryClose)
	p.at += len(p.QueryOpen)
	if !closed {
		p.fail(start, "this inventory query has no closing %s; close it, or write %s%s for plain text", p.QueryClose, p.Escape, p.QueryOpen)
		return nil
	}
	p.at += len(body) + len(p.QueryClose)
	parsed, err := p.parseQuery(body)
	if err != nil {
		p.fail(start, "this is no inventory query: %v; write %s%s for plain text", err, p.Escape, p.QueryOpen)
	}
	return parsed
}
