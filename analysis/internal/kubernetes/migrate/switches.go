package migrate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/schema"
)

// switchesAreClear refuses a site whose choice of CNIs has no sure meaning, or none in the target layout.
func (e siteEdit) switchesAreClear() bool {
	if engine := e.at(kubernetes.EngineKey).Value; engine != nil && e.content.IsTemplate && standIn.MatchString(engine.Text) {
		e.refuse(e.place(kubernetes.EngineKey), "Jinja prints the CNI here, and would no longer choose it; migrate the file by hand")
		return false
	}
	for _, v := range e.visits {
		at := v.own.Place(e.target.Other(), "").Written().KeySpan()
		chosen := slices.Concat(v.own.ByEngine(), v.own.Listed(), v.own.Flagged(true))
		switch unknown := kubernetes.Without(chosen, kubernetes.CNINames(e.target)); {
		case !v.own.Exist() || v.own.IsUnsure():
		case v.final.Disagreement() != "":
			e.refuse(at, "on %s, %s; remove the one that is not meant", v.node.ID, v.final.Disagreement())
			return false
		case len(unknown) > 0:
			e.refuse(at, "this chooses %s, which the %s layout does not have", kubernetes.Spell(unknown[:1]), e.target)
			return false
		}
	}
	return true
}

// noteLostOverride tells of an unused class whose engine would have replaced a CNI that nothing here shows.
func (e siteEdit) noteLostOverride() {
	isSeenInFull := func(v visit) bool { return v.node.Origin != model.Alone || v.inherits }
	if engine := e.visits[0].own.Engine; engine.Exists() && len(e.model.Machines) > 0 && !e.anyVisit(isSeenInFull) {
		e.remarks = append(e.remarks, Remark{engine.Written().KeySpan(),
			"no node includes this class; if one includes it after a class with another CNI, it will get both, where engine replaced that one"})
	}
}

func (e siteEdit) anyVisit(holds func(visit) bool) bool { return slices.ContainsFunc(e.visits, holds) }

// switchByList writes cnis. Lists append where scalars override, so a class that departs from its base gets ~cnis.
func (e siteEdit) switchByList() {
	own := e.visits[0].own
	usesFlags := e.anyVisit(func(v visit) bool {
		return len(v.own.Flags) > 0 || !v.own.Engine.Exists() && !v.own.List.Exists() && len(kubernetes.Without(v.before, v.after)) > 0
	})
	flagged := slices.DeleteFunc(slices.Clone(kubernetes.Keys().Members), func(section *schema.Key) bool {
		return section.CNI == "" || e.at(section.Name, kubernetes.EnabledKey).Key == nil
	})
	switch {
	case own.List.Exists():
		if list := e.at(kubernetes.CNIsKey); own.Engine.Exists() && e.anyVisit(func(v visit) bool { return v.inherits }) && list.Key != nil {
			e.Apply(renaming(list.Key, list.Key.Text, e.replacing(list.Key.Text)))
		}
		e.remove(kubernetes.EngineKey)
	case usesFlags:
		e.listFromFlags()
	case e.at(kubernetes.EngineKey).Key != nil:
		e.listFromEngine()
	}
	for _, section := range flagged {
		e.remove(section.Name, kubernetes.EnabledKey)
		if _, replaces := kubernetes.Member(e.visits[0].definition.Value, section.Name); !replaces {
			e.removeIfEmpty([]string{section.Name})
		}
	}
}

// replacing returns a key with the override prefix, which it may have already.
func (e siteEdit) replacing(key string) string {
	if _, has, _ := e.content.Options.SplitKey(key); has {
		return key
	}
	return e.content.Options.OverridePrefix + key
}

func choosesNone(v visit) bool { return !v.own.IsUnsure() && v.own.ByEngine() == nil }

func (e siteEdit) listFromEngine() {
	engine := e.at(kubernetes.EngineKey)
	name := strings.Replace(engine.Key.Text, kubernetes.EngineKey, kubernetes.CNIsKey, 1)
	if e.anyVisit(func(v visit) bool { return v.inherits }) {
		name = e.replacing(name)
	}
	edits := []source.Edit{renaming(engine.Key, engine.Key.Text, name)}
	value, file := engine.Value.FullSpan(), e.Doc.File
	switch text := engine.Mapping().Text; {
	case strings.HasSuffix(text, e.content.Options.Delimiter+kubernetes.CNIsKey+e.content.Options.ReferenceClose):
		// It was a copy of the other role's engine, and is now one of its list.
	case engine.Mapping().Kind == yamldoc.Null && value.Start == value.End:
		edits = append(edits, source.Edit{Span: value, NewText: " []"})
	case engine.Mapping().Kind == yamldoc.Null || text == kubernetes.NoEngine:
		edits = append(edits, source.Edit{Span: value, NewText: "[]"})
	case e.anyVisit(choosesNone):
		e.noteLostReferences()
		if e.anyVisit(func(v visit) bool { return !choosesNone(v) }) {
			e.refuse(e.place(kubernetes.EngineKey), "a reference chooses the CNI here, and on some nodes none, which a list cannot say; set cnis in each cluster by hand")
		}
		edits = append(edits, source.Edit{Span: value, NewText: "[]"})
	case engine.Value.Style == yamldoc.BlockText:
		edits = append(edits, source.Edit{Span: value, NewText: "[" + strconv.Quote(text) + "]"})
	case engine.Value.Kind == yamldoc.Alias || yamldoc.IsWord(text) || engine.Parent.Style == yamldoc.Flow:
		edits = append(edits, source.Edit{Span: value, NewText: "[" + value.Text() + "]"})
	default:
		// A reference cannot stand unquoted in brackets.
		gap := file.Span(len(strings.TrimRight(file.Text[:value.Start], " \t\r\n")), value.Start)
		dash := file.LineBreak() + strings.Repeat(" ", engine.Key.Column()+e.Doc.ListIndent()) + "- "
		edits = append(edits, source.Edit{Span: gap, NewText: dash})
	}
	e.Apply(edits...)
}

func (e siteEdit) listFromFlags() {
	sure := func(pick func(visit) []string) func(visit) ([]string, bool) {
		return func(v visit) ([]string, bool) { return pick(v), !v.own.IsUnsure() }
	}
	takesAway := e.anyVisit(func(v visit) bool {
		return len(kubernetes.Without(v.before, v.after)) > 0 || v.node.Pillar.IsPartial() && len(v.own.Flagged(false)) > 0
	})
	key := kubernetes.CNIsKey
	cnis, ok := uniform(e.visits, sure(func(v visit) []string { return kubernetes.Without(v.after, v.before) }))
	switch {
	case takesAway && e.anyVisit(func(v visit) bool { return v.node.Pillar.IsPartial() }):
		e.refuse(e.place(""), "this turns a CNI off, which takes the whole list in the cnis layout, and some of the classes that add to the list are missing")
		return
	case takesAway:
		key = e.replacing(key)
		cnis, ok = uniform(e.visits, sure(func(v visit) []string { return v.after }))
	case !ok:
		// Some nodes then list a CNI twice, which does no harm.
		cnis, ok = uniform(e.visits, sure(func(v visit) []string { return kubernetes.AsSet(append(v.own.Flagged(true), v.own.ByEngine()...)) }))
	}
	if !ok {
		e.refuse(e.place(""), "the CNIs that this class leaves on differ from node to node, or are not known, so no one list can say them; set cnis in each cluster by hand")
		return
	}
	e.noteLostReferences()
	if len(cnis) > 0 || takesAway || e.anyVisit(func(v visit) bool { return !v.inherits }) {
		list := yamldoc.NewList(key, e.takeFlags(cnis), e.Doc.ListIndent())
		e.Apply(e.at().Insert(list, e.at().Mapping().PairAt(0))...)
	}
	e.remove(kubernetes.EngineKey)
}

// takeFlags returns the items of a list of CNIs, each with the comments of its flag, which it cuts out.
func (e siteEdit) takeFlags(cnis []string) []yamldoc.Item {
	items := make([]yamldoc.Item, len(cnis))
	for i, cni := range cnis {
		items[i].Text = cni
		name := kubernetes.Section(cni, e.target).Name
		if flag := e.at(name, kubernetes.EnabledKey); flag.Key != nil && flag.Value.Anchor() == "" {
			items[i].Remarks = flag.RemarksIn(flag.Parent)
			e.Apply(e.at(name).Cut(flag.Pair)...)
		}
	}
	return items
}

// switchByFlags sets enabled for the CNIs that the class chooses, and clears it for those that it overrides.
func (e siteEdit) switchByFlags() {
	own := e.visits[0].own
	var on, off []string
	if own.Engine.Exists() || own.List.Exists() {
		var ok bool
		on, ok = uniform(e.visits, func(v visit) ([]string, bool) {
			return kubernetes.AsSet(append(v.own.ByEngine(), v.own.Listed()...)), !v.own.IsUnsure()
		})
		if !ok {
			e.refuse(own.Place(kubernetes.CNIs, "").Written().KeySpan(),
				"a reference chooses the CNI here, and it differs from node to node or is not known; no key can say that, so set enabled in each cluster by hand")
			return
		}
		e.noteLostReferences()
	}
	for _, v := range e.visits {
		off = append(off, kubernetes.Without(v.before, v.after)...)
		if _, replaces := kubernetes.Member(v.definition.Value, kubernetes.CNIsKey); v.inheritsUnseen && (own.Engine.Exists() || replaces) {
			off = append(off, kubernetes.Without(kubernetes.Keys().Member(kubernetes.EngineKey).Values, []string{kubernetes.NoEngine})...)
		}
		for _, key := range kubernetes.Keys().Members {
			if _, replaces := kubernetes.Member(v.definition.Value, key.Name); replaces && v.switchesByReplacing(key.Name, e.target) {
				on = append(on, key.CNI)
			}
		}
	}
	if len(on) == 0 && (own.Engine.Exists() || own.List.Exists()) && len(own.Flags) == 0 && e.anyVisit(func(v visit) bool { return !v.inherits }) {
		// Without any flag, nothing would show which layout this is.
		off = append(off, kubernetes.Calico)
	}
	for _, cni := range kubernetes.AsSet(slices.Concat(on, off)) {
		if kubernetes.Section(cni, e.target) != nil {
			e.setFlag(cni, slices.Contains(on, cni))
		}
	}
	e.remove(kubernetes.EngineKey)
	e.remove(kubernetes.CNIsKey)
}

func (e siteEdit) setFlag(cni string, on bool) {
	name, old := kubernetes.Section(cni, e.target).Name, kubernetes.EngineKey
	if e.at(old).Key == nil {
		old = kubernetes.CNIsKey
	}
	e.ensureSection(name, old)
	section, flag := e.at(name), yamldoc.NewSnippet(kubernetes.EnabledKey, strconv.FormatBool(on))
	// A section that is a reference has no room for the flag; the proof shows whether it gets it from there.
	if !section.Mapping().IsMappingOrEmpty() || e.at(name, kubernetes.EnabledKey).Key != nil {
		return
	}
	var first yamldoc.Pair
	if section.Mapping().PairCount() > 0 {
		first = section.Mapping().PairAt(0)
	}
	var removal []source.Edit
	if engine := e.at(kubernetes.EngineKey); on && engine.Key != nil && engine.Value.Anchor() == "" {
		// The flag takes over from engine, comments and all.
		flag, removal = flag.With(engine.RemarksIn(engine.Parent)), e.at().Cut(engine.Pair)
	} else if on {
		var remarks yamldoc.Remarks
		remarks, removal = e.at(kubernetes.CNIsKey).TakeItemRemarks(cni)
		flag = flag.With(remarks)
	}
	e.Apply(slices.Concat(section.Insert(flag, first), removal)...)
}

// noteLostReferences tells the user of a parameter that no longer steers the choice.
func (e siteEdit) noteLostReferences() {
	own := e.visits[0].own
	switches := append(own.Items(), own.Engine, own.List)
	for _, flag := range own.Flags {
		if e.target == kubernetes.CNIs {
			switches = append(switches, flag.Value)
		}
	}
	for _, value := range switches {
		for _, reference := range value.References() {
			e.remarks = append(e.remarks, Remark{reference.Span(), fmt.Sprintf("%s has one value on all these nodes, which is now written out; it no longer chooses the CNI",
				e.content.Options.SpellWritten(reference))})
		}
	}
}
