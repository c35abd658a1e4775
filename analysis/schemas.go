package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/internal/suggest"
	"k8s-pillar-ls/schema"
)

// A schemasOf is the schemas of one version of a model.
type schemasOf struct {
	model *model.Model
	*formula.Schemas
}

// schemas goes through the templates the first time, and again only when they have changed.
func (s *Snapshot) schemas() *schema.Set {
	known := s.knownSchemas.Load()
	if known.model != s.model {
		s.knownSchemas.CompareAndSwap(known, &schemasOf{s.model, formula.OpenSchemas(s.model, known.Schemas)})
	}
	return s.knownSchemas.Load().Set()
}

// Schema returns the JSON Schema of one formula's pillar, as a value that encodes as JSON.
func (s *Snapshot) Schema(name string) (any, error) { return export(s.schemas(), name) }

// BuiltinSchema is Schema for where there is no model.
func BuiltinSchema(name string) (any, error) { return export(schema.Builtin(), name) }

func export(set *schema.Set, name string) (any, error) {
	if exported := set.Export(name); exported != nil {
		return exported, nil
	}
	var names []string
	for _, top := range set.Root().Members {
		if !top.IsPartial {
			names = append(names, top.Name)
		}
	}
	nearest := suggest.DidYouMean(suggest.Several(name, slices.Values(names)))
	return nil, fmt.Errorf("no formula %s is at hand%s", name, cmp.Or(nearest, "; k8s-pillar-ls formulas says how to get it"))
}
