package display

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/schema"
)

// A Masker hides values in what the formulas make of one node. A template's own text is shown unless git keeps it encrypted.
type Masker struct {
	secrecy Secrecy
	pillar  *reclass.Pillar
	// secrets holds their texts in lower case, since a template can pass one on in ways that lose its origin.
	secrets []string
	// freeTexts holds the texts that are hidden for their shape, any part of which may look harmless alone.
	freeTexts []string
}

// shortestInside is the length from which a secret is also looked for inside other text.
const shortestInside = 4

// Masker returns the masker for one node.
func (s Secrecy) Masker(pillar *reclass.Pillar) *Masker {
	m := &Masker{secrecy: s, pillar: pillar.Remembering()}
	if s.hidesSecrets {
		texts := map[string]bool{}
		maps.Copy(texts, s.known)
		m.addSecrets(texts, m.pillar.Parameters())
		for text := range texts {
			m.secrets = append(m.secrets, strings.ToLower(text))
		}
	}
	return m
}

func (m *Masker) addSecrets(texts map[string]bool, v reclass.Value) {
	for item := range v.Items() {
		m.addSecrets(texts, item)
	}
	switch kind, text := v.Scalar(); {
	case kind != reclass.String && (kind != reclass.Int || len(text) < shortestInside):
	case v.IsSecret():
		for _, spelling := range spellingsOf(text) {
			texts[spelling] = true
		}
		delete(texts, "")
	case m.secrecy.hides(v):
		m.freeTexts = append(m.freeTexts, strings.ToLower(text))
	}
}

// spellingsOf returns the ways in which a secret may turn up: by lines, as the password in it, and escaped.
func spellingsOf(text string) []string {
	spellings := secret.Embedded(text)
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		quoted := strconv.QuoteToASCII(line)
		spellings = append(spellings, line, quoted[1:len(quoted)-1])
		for part := range strings.FieldsFuncSeq(line, mayBeEscaped) {
			if len(part) >= shortestInside {
				spellings = append(spellings, part)
			}
		}
	}
	return spellings
}

func mayBeEscaped(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"'\<>&`, r) }

// Lines returns the lines of a text between two offsets, without their line breaks.
func (m *Masker) Lines(t formula.Text, start, end int) (lines []string) {
	for line := range strings.Lines(t.Text[start:end]) {
		lines = append(lines, m.line(t, start, start+len(strings.TrimSuffix(line, "\n"))))
		start += len(line)
	}
	return lines
}

func (m *Masker) line(t formula.Text, start, end int) string {
	if t.IsSecret && m.secrecy.hidesSecrets {
		return secret.Mask
	}
	first, _ := slices.BinarySearchFunc(t.Marks, start, func(mark jinja.Mark, offset int) int { return mark.End - offset })
	var shown strings.Builder
	done := start
	for _, mark := range t.Marks[first:] {
		if mark.Start >= end {
			break
		}
		from, to := max(mark.Start, start), min(mark.End, end)
		if m.hides(t.Text[start:from], strings.TrimSpace(t.Text[from:to]), t.Text[to:end], mark.Origin) {
			shown.WriteString(t.Text[done:from] + secret.Mask)
			done = to
		}
	}
	return shown.String() + t.Text[done:end]
}

// NameOf is Name for a text that may be absent.
func (m *Masker) NameOf(t formula.Text, name string) string {
	if t.HasSecretName && m.secrecy.hidesSecrets {
		return secret.Mask
	}
	if t.HasLiteralName {
		return name
	}
	return m.Name(name)
}

// Name returns the name of a state or a file, which may be made of values too.
func (m *Masker) Name(name string) string {
	if m.holdsSecret(name) || m.isUnfit(name) {
		return secret.Mask
	}
	return name
}

var (
	placeholder = regexp.MustCompile(`⟨[^⟩]*⟩|⟪[^⟫]*⟫`)
	// label matches the name that a value is given, as in password = or --token.
	label = regexp.MustCompile(`([\w.-]+)["']?\s*[=:>]?\s*["']?$`)
	// login matches the start of a URL up to where its password stands, or else its port.
	login = regexp.MustCompile(`://[^/@:\s]*:$`)
)

// hides judges a printed piece by where it comes from, by what stands around it on its line, and by its text.
func (m *Masker) hides(before, piece, after string, origin *jinja.Path) bool {
	if !m.secrecy.hidesSecrets || piece == "" {
		return false
	}
	isCopy := false
	if origin != nil {
		value := m.pillar.Get(origin.Names()...)
		if m.secrecy.IsSecret(value) {
			return true
		}
		isCopy = value.Text() == piece
	}
	return standsAsSecret(before, piece, after) || m.holdsSecret(piece) || !isCopy && (isCutFrom(m.freeTexts, piece) || isCutFrom(m.secrets, piece)) || m.isUnfit(piece)
}

// standsAsSecret judges a printed piece by what stands around it on its line.
func standsAsSecret(before, piece, after string) bool {
	const longestLabel = 100
	before = before[max(len(before)-longestLabel, 0):]
	followsFlag := secret.AwaitsPassword(before) && strings.HasSuffix(strings.TrimRight(before, ` "'`), " -p")
	if followsFlag || login.MatchString(before) && strings.HasPrefix(after, "@") {
		return true
	}
	name := label.FindStringSubmatch(before)
	return name != nil && secret.IsEntry(name[1], piece)
}

// IsPrintedAsSecret reports whether a template prints a key's text where a password stands.
func IsPrintedAsSecret(key *schema.Key, text string) bool {
	return slices.ContainsFunc(key.Uses, func(use schema.Use) bool {
		before := use.Text[strings.LastIndexByte(use.Text[:use.Start], '\n')+1 : use.Start]
		return standsAsSecret(before, text, use.Text[use.End:])
	})
}

func (m *Masker) holdsSecret(piece string) bool {
	lower := strings.ToLower(piece)
	holds := func(text string) bool {
		return lower == text || len(text) >= shortestInside && strings.Contains(lower, text)
	}
	return m.secrecy.hidesSecrets && (secret.IsContent(piece) || slices.ContainsFunc(m.secrets, holds))
}

func isCutFrom(texts []string, piece string) bool {
	lower := strings.ToLower(piece)
	return len(piece) >= shortestInside && slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, lower) })
}

func (m *Masker) isUnfit(piece string) bool {
	return m.secrecy.isPublic && !secret.IsHarmless(placeholder.ReplaceAllLiteralString(piece, secret.Placeholder))
}
