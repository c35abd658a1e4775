package display

import (
	"context"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/internal/parallel"
	"k8s-pillar-ls/internal/words"
)

// ForListing is Hide for output that lists values which the user has not named one by one. It shows only plain text,
// and hides what the nodes' secrets are made from, which would else stand right beside them.
func ForListing(ctx context.Context, m *model.Model, nodes []*model.Node) Secrecy {
	paths := m.HarmlessLookingSources()
	known := map[string]bool{}
	for _, texts := range parallel.Map(ctx, nodes, func(node *model.Node) (texts []string) {
		for _, path := range paths {
			texts = appendSecretTexts(texts, node.Pillar.Get(path...))
		}
		return texts
	}) {
		for _, text := range texts {
			known[text] = true
		}
	}
	return Secrecy{hidesSecrets: true, isListing: true, known: known, models: []*model.Model{m}}
}

// Inside is Hide for showing a value. In a list or mapping it also hides what the node's secrets are made from.
func Inside(value reclass.Value) Secrecy {
	pillar := value.Pillar()
	if value.Len() == 0 || pillar == nil {
		return Hide
	}
	known := map[string]bool{}
	for entity := range pillar.Entities() {
		for _, reference := range entity.References {
			if !reference.IsWholeSecret() || reference.Path == nil || secret.IsPath(reference.Path) {
				continue
			}
			for _, text := range appendSecretTexts(nil, pillar.Get(reference.Path...)) {
				known[text] = true
			}
		}
	}
	return Secrecy{hidesSecrets: true, known: known}
}

// Listing is Inside for output that may be copied elsewhere. In a list or mapping it shows only plain text.
func Listing(value reclass.Value) Secrecy { return Inside(value).ForNamed(value) }

// ForNamed returns the secrecy of a listing for a value whose whole path the user has given. What is inside a list or a
// mapping has not been named.
func (s Secrecy) ForNamed(value reclass.Value) Secrecy {
	s.isListing = value.Len() > 0
	return s
}

// For returns the secrecy of a listing for some of its values: that of a log, if they hold a key that is a secret.
func (s Secrecy) For(values ...reclass.Value) Secrecy {
	public := s
	public.isPublic = true
	if slices.ContainsFunc(values, public.hidesKeyIn) {
		return public
	}
	return s
}

func (s Secrecy) hidesKeyIn(value reclass.Value) bool {
	isMapping := value.Kind() == reclass.Map
	for item := range value.Items() {
		if isMapping && s.Key(item.Name()) != item.Name() || s.hidesKeyIn(item) {
			return true
		}
	}
	return false
}

// Lines returns the value on one line or, if it is a list or mapping that does not fit one, as the start of its YAML.
func (m Masked) Lines() []string {
	const widestInline, widest, mostLines = 100, 300, 40
	// Only the form on one line can hide a key.
	if inline := m.Secrecy.Inline(m.Value, widest); m.Value.Len() == 0 || len(inline) <= widestInline || m.Secrecy.isPublic {
		return []string{inline}
	}
	w := yamlWriter{secrecy: m.Secrecy}
	w.block(m.Value, 0, true)
	lines := strings.Split(strings.TrimSuffix(string(w.text), "\n"), "\n")
	if len(lines) > mostLines {
		lines = append(lines[:mostLines], "… and "+words.Count(len(lines)-mostLines, "more line"))
	}
	for i, line := range lines {
		lines[i] = words.Shorten(line, widest)
	}
	return lines
}

func appendSecretTexts(texts []string, value reclass.Value) []string {
	if kind, text := value.Scalar(); IsTelling(value.Name(), kind, text) {
		texts = append(texts, text)
	}
	for item := range value.Items() {
		texts = appendSecretTexts(texts, item)
	}
	return texts
}

// IsTelling reports whether a secret is worth hiding wherever its text stands. A switch, an address, or a number of a few
// digits, is equal to too much that has nothing to do with it. name is the value's own key.
func IsTelling(name string, kind reclass.Kind, text string) bool {
	const fewDigits = 3
	return (kind == reclass.String && text != "" || kind == reclass.Int && len(text) > fewDigits) && !secret.IsCommonplace(name, text)
}

// Path spells a path of a model without the keys that are secrets themselves.
func Path(m *model.Model, path []string) string {
	public := Public(nil).WithKeysOf(m)
	keys := make([]string, len(path))
	for i, key := range path {
		keys[i] = public.Key(key)
	}
	return strings.Join(keys, m.Config.Reclass.Delimiter)
}
