package rules

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/inventory"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/reclass"
)

// paramUses holds what the references of a whole model may name.
type paramUses struct {
	names    map[string]bool
	computed []*reclass.Reference
	all      bool
}

func (r *Result) findParamUses() *paramUses {
	uses := &paramUses{names: map[string]bool{}}
	for entity := range r.Entities() {
		for _, reference := range entity.References {
			if reference.Path == nil {
				uses.computed = append(uses.computed, reference)
			} else {
				uses.add(reference.Path)
			}
		}
		for _, path := range entity.QueryOperands {
			uses.add(path)
		}
	}
	return uses
}

func (u *paramUses) add(path []string) {
	switch {
	case path[0] != inventory.Param:
	case len(path) == 1:
		u.all = true
	default:
		u.names[path[1]] = true
	}
}

func (r *Result) reportUnusedParams(found *collector, file *model.File) {
	content := file.Content()
	params := content.Parameters().Get(inventory.Param)
	if params == nil || content.IsPillar || file.Role == model.LooseFile || r.absent.service || r.absent.system {
		return
	}
	uses, options := r.usedParams(), content.Options
	for key := range params.Pairs() {
		name := options.KeyName(key)
		formula, _, _ := strings.Cut(name, "_")
		_, formulaIsAbsent := r.absent.formulas[formula]
		if uses.all || uses.names[name] || formulaIsAbsent || slices.ContainsFunc(uses.computed, func(reference *reclass.Reference) bool {
			return options.MayLeadTo(reference, inventory.Param, name)
		}) {
			continue
		}
		found.add(finding.New(finding.UnusedParam, key.Span(), "no reference uses "+name, "remove it, unless a formula or script reads it"),
			r.Including(file.Path)...)
	}
}
