package migrate

import (
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A fileEdit is the migration of one file, step by step.
type fileEdit struct {
	*chain
	yamldoc.Editor
	disguise
	content *model.Content
	// refusals are the reasons for which the file cannot be migrated, and leftovers the keys that stay without harm.
	refusals, leftovers, remarks []Remark
}

// rewrite works out the chain's edits, or why there can be none.
func (c *chain) rewrite() {
	if c.blocked {
		return
	}
	c.rewrites, c.obstacles, c.notes, c.outOfReach, c.leftOut = nil, nil, nil, nil, map[*source.File]bool{}
	var files []*source.File
	sites, pointers := map[*source.File][]*site{}, map[*source.File][]pointer{}
	for _, s := range c.sites {
		files, sites[s.entity.File] = append(files, s.entity.File), append(sites[s.entity.File], s)
	}
	for _, p := range c.pointers {
		if _, _, moves := newPath(p.below, c.target, ""); moves {
			files, pointers[p.Element.File] = append(files, p.Element.File), append(pointers[p.Element.File], p)
		}
	}
	for _, p := range c.strays {
		if _, _, moves := newPath(p.below, c.target, ""); moves {
			c.notes = append(c.notes, Remark{p.Span(), "this refers to a key that the new layout has elsewhere; no node includes the class, so correct it by hand"})
		}
	}
	slices.SortFunc(files, func(a, b *source.File) int { return a.Span(0, 0).Compare(b.Span(0, 0)) })

	for _, file := range slices.Compact(files) {
		if _, inside := source.Reach(c.model.FS, c.model.Config.Root, file.Path); !inside {
			c.outOfReach = append(c.outOfReach, file.Path)
			continue
		}
		content := c.model.File(file.Path).Content()
		f := &fileEdit{chain: c, content: content, Doc: content.Doc}
		if content.IsTemplate {
			f.Doc = f.putOn(file)
		}
		f.run(sites[file], pointers[file])
		switch including := includingByAnyName(c.model, file.Path); {
		case f.Err != nil && !c.expandsAliases:
			c.expandsAliases, c.blocked = true, false
			c.rewrite()
			return
		case f.Err != nil:
			f.refuse(file.Span(0, 0), "the way in which this file writes its network section is too rare to edit safely; migrate it by hand")
			fallthrough
		case f.refusals != nil:
			// An unused class does not hold up the machines.
			c.blocked = c.blocked || slices.ContainsFunc(including, (*model.Node).IsMachine) || !slices.ContainsFunc(c.nodes, (*model.Node).IsMachine)
			c.obstacles, c.leftOut[file] = append(c.obstacles, f.refusals...), true
		default:
			c.obstacles, c.notes = append(c.obstacles, f.leftovers...), append(c.notes, f.remarks...)
			if text := f.takeOff(f.Doc.File.Text); text != file.Text {
				c.rewrites = append(c.rewrites, source.Replacement(file, text))
			}
		}
	}
}

func (f *fileEdit) refuse(at source.Span, format string, args ...any) {
	f.refusals = append(f.refusals, Remark{at, fmt.Sprintf(format, args...)})
}

func (f *fileEdit) run(sites []*site, pointers []pointer) {
	if len(f.Doc.Errors) > 0 && len(f.content.Doc.Errors) == 0 {
		f.refuse(f.Doc.Errors[0].Span, "Jinja shapes this line; migrate the file by hand")
		return
	}
	if len(f.Doc.Errors) > 0 {
		f.refuse(f.Doc.Errors[0].Span, "the file must be valid YAML first")
		return
	}
	if file := f.model.File(f.Doc.File.Path); f.content.IsPillar && f.model.IsImported(file) {
		f.refuse(file.Source().Span(0, 0), "the Jinja of another pillar imports this one, and may read the old keys; migrate the two by hand")
		return
	}
	if !f.isUnambiguous(sites) {
		return
	}
	f.redirect(pointers)
	f.expandAliases(sites)
	for _, s := range sites {
		e := siteEdit{f, s}
		if !e.isEditable() {
			continue
		}
		switch {
		case s.role == kubernetes.Common:
			e.clearCommon()
		case e.switchesAreClear():
			e.renameSections()
			e.moveFlatKeys()
			e.noteLostOverride()
			if f.target == kubernetes.CNIs {
				e.switchByList()
			} else {
				e.switchByFlags()
			}
		}
	}
}

// find follows keys, whatever their prefixes, through the file as it is now. It returns the zero Holder at a dead end.
func (f *fileEdit) find(path ...string) yamldoc.Holder {
	holder := yamldoc.Holder{Value: f.Doc.Root}
	if !f.content.IsPillar {
		holder.Pair = f.Doc.Root.Pair("parameters")
	}
	for _, name := range path {
		holder = yamldoc.Holder{Parent: holder.Mapping(), Pair: f.pair(holder.Mapping(), name)}
	}
	return holder
}

func (f *fileEdit) pair(mapping *yamldoc.Element, name string) (found yamldoc.Pair) {
	for key, value := range mapping.Pairs() {
		if f.content.Options.KeyName(key) == name {
			found = yamldoc.Pair{Key: key, Value: value}
		}
	}
	return found
}

// expandAliases writes out each << inside a site, since it is shallow and would not merge with a new section.
// On the second attempt it writes out every alias that leads to a site, into one, or out of one.
func (f *fileEdit) expandAliases(sites []*site) {
	overlapsSite := func(n *yamldoc.Element, orHoldsIt bool) bool {
		return slices.ContainsFunc(sites, func(s *site) bool {
			section := f.find(kubernetes.Path(s.role)...).Mapping()
			if section == nil {
				return false
			}
			inner, outer := n.Span(), section.Span()
			return outer.Start <= inner.Start && inner.End <= outer.End || orHoldsIt && inner.Start <= outer.Start && outer.End <= inner.End
		})
	}
	var edits []source.Edit
	step := f.find(kubernetes.Formula).IndentStep()
	f.Doc.Root.Walk(func(steps []yamldoc.Step) {
		last := steps[len(steps)-1]
		isMerge := last.Key != nil && last.Key.Kind == yamldoc.Merge
		if !isMerge && last.Value.Kind != yamldoc.Alias {
			return
		}
		sources := append(slices.Collect(last.Value.Items()), last.Value)
		inList := slices.ContainsFunc(steps[1:], func(s yamldoc.Step) bool { return s.Key == nil })
		if isMerge && !inList && overlapsSite(last.Key, false) || f.expandsAliases && (overlapsSite(last.Value, false) ||
			slices.ContainsFunc(sources, func(n *yamldoc.Element) bool { return overlapsSite(n.Target(), true) })) {
			edits = append(edits, yamldoc.Expansion(steps, step)...)
		}
	})
	f.Apply(edits...)
}
