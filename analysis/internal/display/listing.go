package display

import (
	"context"
	"strings"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/internal/parallel"
)

// ForListing is Hide for output that lists values which the user has not named one by one. It also hides what the
// nodes' secrets are made from, which would else stand right beside them.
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
	return Secrecy{hidesSecrets: true, known: known}
}

func appendSecretTexts(texts []string, value reclass.Value) []string {
	if kind, text := value.Scalar(); IsTelling(kind, text) {
		texts = append(texts, text)
	}
	for item := range value.Items() {
		texts = appendSecretTexts(texts, item)
	}
	return texts
}

// IsTelling reports whether a secret is worth hiding wherever its text stands. A switch, or a number of a few digits,
// is equal to too much that has nothing to do with it.
func IsTelling(kind reclass.Kind, text string) bool {
	const fewDigits = 3
	return kind == reclass.String && text != "" || kind == reclass.Int && len(text) > fewDigits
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
