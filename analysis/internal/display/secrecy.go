package display

import (
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
)

// Secrecy says which values are hidden.
type Secrecy struct {
	hidesSecrets bool
	// isListing also hides text that has a word which is not known to be harmless.
	isListing bool
	// isPublic also hides what is not known to be harmless, and the texts in known.
	isPublic bool
	known    map[string]bool
	// models know which keys are secrets.
	models []*model.Model
}

var (
	// Reveal is for output that the user has asked to have in full.
	Reveal = Secrecy{}
	// Hide is for the user's own screen.
	Hide = Secrecy{hidesSecrets: true}
)

// Public is for logs and pull requests. known holds texts that are secret in some other place.
func Public(known map[string]bool) Secrecy {
	return Secrecy{hidesSecrets: true, isPublic: true, known: known}
}

// WithKeysOf also hides the keys that are secrets in some versions of a model.
func (s Secrecy) WithKeysOf(models ...*model.Model) Secrecy {
	s.models = models
	return s
}

// IsSecret reports whether a value is masked for being a secret, rather than for its shape.
func (s Secrecy) IsSecret(v reclass.Value) bool {
	// Null, and what is not known, gives nothing away.
	if !s.hidesSecrets || v.Kind() == reclass.Null || v.Kind() >= reclass.Failed {
		return false
	}
	return v.IsSecret() || s.known != nil && s.holdsKnown(v.Text())
}

// holdsKnown reports whether a text is a secret from elsewhere, or has one as a part, as user/password does.
func (s Secrecy) holdsKnown(text string) bool {
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("/:,=@ ", r) })
	return s.known[text] || slices.ContainsFunc(parts, func(part string) bool { return len(part) > 3 && s.known[part] || s.holdsKnownInName(part) })
}

// holdsKnownInName reports whether a name is a secret from elsewhere, or has one between its dashes, dots or underscores.
// A short or plain word does not count, since names have those by chance.
func (s Secrecy) holdsKnownInName(name string) bool {
	const shortest = 8
	if len(name) < shortest || len(name) > secret.LongestHarmless || len(s.known) == 0 {
		return false
	}
	cuts := []int{-1}
	for i := range len(name) {
		if strings.IndexByte("-._", name[i]) >= 0 {
			cuts = append(cuts, i)
		}
	}
	cuts = append(cuts, len(name))
	for i, before := range cuts {
		for _, end := range cuts[i+1:] {
			piece := name[before+1 : end]
			if len(piece) >= shortest && s.known[piece] && strings.ContainsAny(piece, "0123456789-") {
				return true
			}
		}
	}
	return false
}

func (s Secrecy) hides(v reclass.Value) bool {
	switch kind, text := v.Scalar(); {
	case s.IsSecret(v):
		return true
	case !s.isPublic:
		return s.hidesSecrets && (kind == reclass.String || kind == reclass.Unknown) && s.hidesOnScreen(reclass.ShapeOf(text))
	case kind == reclass.Unknown:
		return !secret.IsHarmless(fact.ReplaceAllLiteralString(reclass.ShapeOf(text), secret.Placeholder))
	case kind == reclass.String:
		return !secret.IsHarmless(fact.ReplaceAllLiteralString(text, secret.Placeholder))
	default:
		return kind == reclass.Int && !secret.IsHarmless(text)
	}
}

func (s Secrecy) hidesOnScreen(shape string) bool {
	return secret.SpeaksOfSecret(shape) || s.isListing && !secret.IsPlainText(fact.ReplaceAllLiteralString(shape, secret.Placeholder))
}

// fact matches what Salt fills in when it generates a node.
var fact = regexp.MustCompile(`<<[a-z_]+>>`)

// Key returns the name of a key, unless that is a token itself.
func (s Secrecy) Key(name string) string {
	if s.hidesSecrets && secret.HasTakenInSecret(name) {
		return secret.Mask
	}
	isSecretIn := func(m *model.Model) bool { return m.IsSecretKey(name) }
	if s.isPublic && (secret.IsInKey(name) || s.holdsKnownInName(name) || slices.ContainsFunc(s.models, isSecretIn)) {
		return secret.Mask
	}
	return name
}

// Without returns a text with some words hidden.
func Without(text string, secrets []string) string {
	for _, word := range secrets {
		if word == "" {
			continue
		}
		text = regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(word)+`(\W|$)`).ReplaceAllString(text, "${1}"+secret.Mask+"${2}")
	}
	return text
}
