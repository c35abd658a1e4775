package ide

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/words"
	"k8s-pillar-ls/schema"
)

// describedKey returns nil for a parameter, which spares most questions the wait for the formulas.
func (v *View) describedKey(path []string) *schema.Key {
	if len(path) == 0 || path[0] == salt.Param {
		return nil
	}
	return v.Keys().At(path...)
}

// usesOf returns the places in templates that read the key at a path.
func (v *View) usesOf(path []string) (spans []source.Span) {
	key := v.describedKey(path)
	if key == nil {
		return nil
	}
	files := map[string]*source.File{}
	for _, use := range key.Uses {
		if files[use.Path] == nil {
			files[use.Path] = source.NewFile(use.Path, use.Text)
		}
		spans = append(spans, files[use.Path].Span(use.Start, use.End))
	}
	return spans
}

func (w *hoverWriter) describeUses(path []string) {
	uses := slices.CompactFunc(w.usesOf(path), func(a, b source.Span) bool { return a.File == b.File && a.Line() == b.Line() })
	var links []string
	for _, use := range uses[:min(len(uses), shownPlaces+1)] {
		folder, name := filepath.Split(use.File.Path)
		links = append(links, w.Link(fmt.Sprintf("%s/%s:%d", filepath.Base(folder), name, use.Line()), use))
	}
	if links != nil {
		w.add("Read by " + words.ListOf(len(uses), links, shownPlaces))
	}
}

// factsOf says in a line what a schema knows of a key's value.
func (w *hoverWriter) factsOf(key *schema.Key) string {
	var facts []string
	if key.Expects != "" {
		facts = append(facts, "Must be "+w.Prose(key.Expects)+".")
	}
	if key.Default != "" {
		facts = append(facts, "Default: "+w.Code(key.Default)+".")
	}
	if key.Only != "" {
		facts = append(facts, fmt.Sprintf("Read only in the %s layout.", key.Only))
	}
	return strings.Join(facts, " ")
}
