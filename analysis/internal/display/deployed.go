package display

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
)

// A Masker hides values in what the formulas make of one node. What a template says by itself is always shown.
type Masker struct {
	secrecy Secrecy
	pillar  *reclass.Pillar
	// secrets holds their texts in lower case, since a template can pass one on in ways that lose its origin.
	secrets []string
}

// shortestInside is the length from which a secret is also looked for inside other text.
const shortestInside = 4

// Masker returns the masker for one node.
func (s Secrecy) Masker(pillar *reclass.Pillar) *Masker {
	m := &Masker{secrecy: s, pillar: pillar.Remembering()}
	if s.hidesSecrets {
		texts := map[string]bool{}
		maps.Copy(texts, s.known)
		addSecrets(texts, m.pillar.Parameters())
		for text := range texts {
			m.secrets = append(m.secrets, strings.ToLower(text))
		}
	}
	return m
}

func addSecrets(texts map[string]bool, v reclass.Value) {
	for item := range v.Items() {
		addSecrets(texts, item)
	}
	if kind, text := v.Scalar(); (kind == reclass.String && text != "" || kind == reclass.Int && len(text) >= shortestInside) && v.IsSecret() {
		for line := range strings.SplitSeq(text, "\n") {
			texts[strings.TrimSpace(line)] = true
		}
		delete(texts, "")
	}
}

// Lines returns the lines of a text between two offsets, without their line breaks.
func (m *Masker) Lines(t formula.Text, start, end int) (lines []string) {
	for line := range strings.Lines(t.Text[start:end]) {
		lines = append(lines, m.line(t, start, start+len(strings.TrimSuffix(line, "\n"))))
		start += len(line)
	}
	return lines
}

func (m *Masker) line(t formula.Text, start, end int) string {
	first, _ := slices.BinarySearchFunc(t.Marks, start, func(mark jinja.Mark, offset int) int { return mark.End - offset })
	var shown strings.Builder
	done := start
	for _, mark := range t.Marks[first:] {
		if mark.Start >= end {
			break
		}
		from, to := max(mark.Start, start), min(mark.End, end)
		if m.hides(t.Text[start:from], strings.TrimSpace(t.Text[from:to]), mark.Origin) {
			shown.WriteString(t.Text[done:from] + secret.Mask)
			done = to
		}
	}
	return shown.String() + t.Text[done:end]
}

// Name returns the name of a state or a file, which may be made of values too.
func (m *Masker) Name(name string) string {
	if m.hides("", name, nil) {
		return secret.Mask
	}
	return name
}

var (
	placeholder = regexp.MustCompile(`⟨[^⟩]*⟩|⟪[^⟫]*⟫`)
	// label matches the name that a value is given, as in password = or --token.
	label = regexp.MustCompile(`([\w.-]+)["']?\s*[=:]?\s*["']?$`)
)

// hides judges a printed piece by where it comes from, by what stands before it on its line, and by its text.
func (m *Masker) hides(before, piece string, origin *jinja.Path) bool {
	if !m.secrecy.hidesSecrets || piece == "" {
		return false
	}
	lower := strings.ToLower(piece)
	holds := func(text string) bool {
		return lower == text || len(text) >= shortestInside && strings.Contains(lower, text)
	}
	if origin != nil && m.secrecy.IsSecret(m.pillar.Get(origin.Names()...)) || secret.IsContent(piece) || slices.ContainsFunc(m.secrets, holds) {
		return true
	}
	const longestLabel = 100
	if name := label.FindStringSubmatch(before[max(len(before)-longestLabel, 0):]); name != nil && secret.IsEntry(name[1], piece) {
		return true
	}
	return m.secrecy.isPublic && !secret.IsHarmless(placeholder.ReplaceAllLiteralString(piece, secret.Placeholder))
}
