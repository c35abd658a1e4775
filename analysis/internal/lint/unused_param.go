package lint

import (
	"cmp"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
)

var unusedParam = &Rule{
	Name:     "unused-param",
	Severity: finding.Hint,
	Summary:  "no reference uses a parameter",
	Kinds:    withClusters,
	Hints:    hintAtUnusedParams,
}

func hintAtUnusedParams(p *ModelPass, file *model.File) {
	content, absent := file.Content(), p.run.absences()
	lacksAllFormulas := absent.service.first.File != nil && len(salt.Formulas(p.Model)) == 0
	if content.Entity == nil || file.Role == model.LooseFile || lacksAllFormulas || absent.system.first.File != nil {
		return
	}
	own := newParamUses(content.Options)
	own.add(content.Entity)
	for key := range content.Parameters().Get(salt.Param).Pairs() {
		name := content.Options.KeyName(key)
		formula, _, _ := strings.Cut(name, "_")
		if _, formulaIsAbsent := absent.formulas[formula]; formulaIsAbsent || own.userOf(name) != nil || isUsedElsewhere(p, name) {
			continue
		}
		f := p.Report(key.Span(), "no reference uses "+name, "remove it, unless a formula or script reads it")
		f.IsUnneeded = true
		f.Affects(p.NodesOf(file))
	}
}

func isUsedElsewhere(p *ModelPass, name string) bool {
	type key string
	return remember(p, key(name), func(p *ModelPass) bool {
		user := p.run.paramUses().userOf(name)
		if user == nil {
			p.require(func(now *run) bool { return now.newParamUses().userOf(name) == nil })
			return false
		}
		// A generated node's entity lasts no longer than its entry says the same.
		if file := p.File(user.File.Path); file == nil || file.Content().Entity != user {
			p.isVolatile = true
		}
		p.pointInto(user.File)
		return true
	})
}

// paramUses holds, for what references may name, the first entity that does.
type paramUses struct {
	options  *reclass.Options
	byName   map[string]*reclass.Entity
	ofAll    *reclass.Entity
	computed []computedUse
}

type computedUse struct {
	reference *reclass.Reference
	user      *reclass.Entity
}

func newParamUses(options *reclass.Options) *paramUses {
	return &paramUses{options: options, byName: map[string]*reclass.Entity{}}
}

func (r *run) findParamUses() *paramUses { return r.paramUsesOf(r.Files(), r.Machines) }

// findNewParamUses looks only at what is new since the earlier check.
func (r *run) findNewParamUses() *paramUses {
	var files []*model.File
	for _, change := range r.Delta.Files {
		if change.After != nil {
			files = append(files, change.After)
		}
	}
	var nodes []*model.Node
	for _, c := range r.clusterList {
		if c.state == replaced {
			nodes = append(nodes, c.nodes...)
		}
	}
	return r.paramUsesOf(files, nodes)
}

func (r *run) paramUsesOf(files []*model.File, nodes []*model.Node) *paramUses {
	uses := newParamUses(r.Config.Reclass)
	for _, file := range files {
		if entity := file.Content().Entity; entity != nil {
			uses.add(entity)
		}
	}
	for _, node := range nodes {
		if node.Master != nil {
			uses.add(node.Pillar.Input.Entity)
		}
	}
	return uses
}

func (u *paramUses) add(entity *reclass.Entity) {
	for _, reference := range entity.References {
		if reference.Path == nil {
			u.computed = append(u.computed, computedUse{reference, entity})
		} else {
			u.addPath(reference.Path, entity)
		}
	}
	for _, path := range entity.QueryOperands {
		u.addPath(path, entity)
	}
}

func (u *paramUses) addPath(path []string, entity *reclass.Entity) {
	switch {
	case path[0] != salt.Param:
	case len(path) == 1:
		u.ofAll = entity
	case u.byName[path[1]] == nil:
		u.byName[path[1]] = entity
	}
}

// userOf returns an entity that may use the named parameter, or nil.
func (u *paramUses) userOf(name string) *reclass.Entity {
	if user := cmp.Or(u.ofAll, u.byName[name]); user != nil {
		return user
	}
	for _, use := range u.computed {
		if u.options.MayLeadTo(use.reference, salt.Param, name) {
			return use.user
		}
	}
	return nil
}
