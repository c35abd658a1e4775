package display

import (
	"strings"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// ForListing is Hide for output that lists values which the user has not named one by one. It also hides what the
// nodes' secrets are made from, which would else stand right beside them.
func ForListing(m *model.Model, nodes []*model.Node) Secrecy {
	known := map[string]bool{}
	for _, path := range m.HarmlessLookingSources() {
		for _, node := range nodes {
			addSecretTexts(known, node.Pillar.Get(path...))
		}
	}
	return Secrecy{hidesSecrets: true, known: known}
}

func addSecretTexts(known map[string]bool, value reclass.Value) {
	// A switch, or a number of a few digits, is equal to too much that has nothing to do with it.
	const fewDigits = 3
	if kind, text := value.Scalar(); kind == reclass.String && text != "" || kind == reclass.Int && len(text) > fewDigits {
		known[text] = true
	}
	for item := range value.Items() {
		addSecretTexts(known, item)
	}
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
