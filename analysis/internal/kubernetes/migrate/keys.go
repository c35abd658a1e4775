package migrate

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A siteEdit is the migration of one site. Paths are below its network key.
type siteEdit struct {
	*fileEdit
	*site
}

func (e siteEdit) at(path ...string) yamldoc.Holder {
	return e.find(kubernetes.Path(e.role, path...)...)
}

// place returns where a key stood before any edit, or else where the site does.
func (e siteEdit) place(name string) source.Span {
	if member, _ := kubernetes.Member(e.visits[0].definition.Value, name); member.Written().Key != nil {
		return member.Written().KeySpan()
	}
	return e.visits[0].definition.KeySpan()
}

func (e siteEdit) isEditable() bool {
	if section := e.at().Mapping(); e.entity == e.content.Entity && section != nil && section.Kind == yamldoc.Map {
		return true
	}
	// A copy of the other role's section migrates with it.
	if references := e.visits[0].definition.Value.References(); len(references) == 1 {
		if _, _, isCopy := kubernetes.Split(references[0].Path); isCopy {
			return false
		}
	}
	e.refuse(e.place(""), "this network section is made elsewhere, by a reference or a reclass:storage entry, and changing it there would change more than the network; write it out in a class")
	return false
}

// clearCommon drops the switches under common, which no formula reads.
func (e siteEdit) clearCommon() {
	if e.target == kubernetes.Enabled {
		e.remove(kubernetes.CNIsKey)
	}
	e.remove(kubernetes.EngineKey)
	if section := e.at(); section.Mapping().PairCount() == 0 {
		e.Apply(e.find(kubernetes.Formula, e.role).Remove(section.Pair)...)
	}
}

func (e siteEdit) remove(path ...string) {
	// An earlier key of the same name would come to light.
	for entry := e.at(path...); entry.Key != nil && e.Err == nil; entry = e.at(path...) {
		e.Apply(e.at(path[:len(path)-1]...).Remove(entry.Pair)...)
	}
}

func (e siteEdit) renameSections() {
	for _, old := range kubernetes.Sections(e.target.Other()) {
		current := kubernetes.Section(old.CNI, e.target)
		switch entry := e.at(old.Name); {
		case entry.Key == nil || current == nil || current == old:
		case e.at(current.Name).Key == nil:
			e.Apply(renaming(entry.Key, old.Name, current.Name))
		default:
			e.move([]string{old.Name}, []string{current.Name}, false)
		}
	}
}

// renaming keeps the key's quotes and prefix.
func renaming(key *yamldoc.Element, from, to string) source.Edit {
	return source.Edit{Span: key.Span(), NewText: strings.Replace(key.Span().Text(), from, to, 1)}
}

func (e siteEdit) moveFlatKeys() {
	var names []string
	for key := range e.at().Mapping().Pairs() {
		names = append(names, e.content.Options.KeyName(key))
	}
	// Dead keys go last, or the keys that move would take their comments along.
	var dead []string
	for _, name := range names {
		homes, isFlat := kubernetes.Homes(name)
		if !isFlat {
			continue
		}
		if len(homes) == 1 && e.lacksWrappedKey(homes[0].Key.Flat) {
			e.leave(name, "%s has no key %s, and no formula reads anything else in it; correct or remove it", name, homes[0].Key.Flat[1])
			continue
		}
		pointers := e.pointersAt(e.role, name)
		if kubernetes.IsShared(name) {
			owners, decided := e.ownersOf(name, homes, names)
			if !decided && len(pointers) == 0 {
				e.leave(name, "no node and no key beside it says which CNI %s is for; move it by hand", name)
				continue
			}
			homes = slices.DeleteFunc(slices.Clone(homes), func(home kubernetes.Home) bool {
				return !slices.Contains(owners, home.CNI) && !slices.ContainsFunc(pointers, func(p pointer) bool { return e.ownerFor(p) == home.CNI })
			})
		}
		if slices.ContainsFunc(pointers, func(p pointer) bool { _, vanishes, _ := newPath(p.below, e.target, ""); return vanishes }) {
			e.leave(name, "%s stays, because a reference points at it and it has no place in the %s layout", name, e.target)
			if len(homes) == 0 {
				continue
			}
			pointers = nil
		} else if len(homes) == 0 {
			dead = append(dead, name)
		}
		if len(homes) > 0 && e.anyVisit(func(v visit) bool { return v.node.IsMachine() && v.final.Exist() && !v.final.Engine.Exists() }) {
			e.remarks = append(e.remarks, Remark{e.place(name), name + " has no effect today on nodes without engine; in its new place the formula reads it"})
		}
		for i, home := range homes {
			section := kubernetes.Section(home.CNI, e.target).Name
			e.ensureSection(section, name)
			e.move(home.Key.Flat, []string{section, home.Key.Name}, i < len(homes)-1 || len(pointers) < len(e.pointersAt(e.role, name)))
		}
	}
	for _, name := range dead {
		e.remove(name)
	}
}

// lacksWrappedKey reports whether a key such as calicoctl holds something, but not the one key that has a new home.
func (e siteEdit) lacksWrappedKey(flat []string) bool {
	wrapper := e.at(flat[0]).Mapping()
	return len(flat) == 2 && wrapper != nil && e.at(flat...).Key == nil && wrapper.Kind != yamldoc.Null &&
		(wrapper.Kind != yamldoc.Map || wrapper.PairCount() > 0) && !e.content.Options.HasSentinel(wrapper.Text)
}

func (e siteEdit) leave(name, format string, args ...any) {
	e.leftovers = append(e.leftovers, Remark{e.place(name), fmt.Sprintf(format, args...)})
}

// ownersOf returns the CNIs that a shared key is for: those of the nodes on which it wins, or else of the nodes that
// it is overridden on, or else of the keys beside it.
func (e siteEdit) ownersOf(name string, homes []kubernetes.Home, beside []string) (owners []string, decided bool) {
	var winning, reached, neighbours []string
	for _, v := range e.visits {
		active := v.final.Active(e.target)
		if v.final.IsUnsure() {
			continue
		}
		reached = append(reached, active...)
		if own, _ := kubernetes.Member(v.definition.Value, name); v.node.Pillar.Get(kubernetes.Path(e.role, name)...).Written() == own.Written() {
			winning = append(winning, active...)
		}
	}
	for _, other := range beside {
		if key := kubernetes.Keys().Member(other); key != nil && key.CNI != "" {
			neighbours = append(neighbours, key.CNI)
		} else if homes, _ := kubernetes.Homes(other); len(homes) == 1 && !kubernetes.IsShared(other) {
			neighbours = append(neighbours, homes[0].CNI)
		}
	}
	for _, cnis := range [][]string{winning, reached, neighbours} {
		hasHome := slices.ContainsFunc(homes, func(home kubernetes.Home) bool { return slices.Contains(cnis, home.CNI) })
		// Calico's own range and version are dead, which is a decision too.
		if hasHome || slices.Contains(cnis, kubernetes.Calico) {
			return cnis, true
		}
	}
	return nil, false
}

// ensureSection adds an empty section in front of the named key, or last.
func (e siteEdit) ensureSection(name, before string) {
	if e.at(name).Key == nil {
		e.Apply(e.at().Insert(yamldoc.NewSnippet(name, "{}"), e.at(before).Pair)...)
	}
}

// move carries the entry at from to the path to, joining it with what is there already.
func (e siteEdit) move(from, to []string, keep bool) {
	snippet, removal, value, ok := e.take(from, to)
	if !ok || e.Err != nil {
		return
	}
	if keep {
		removal = nil
	}
	switch parent, existing := e.at(to[:len(to)-1]...), e.at(to...).Mapping(); {
	case !parent.Mapping().IsMappingOrEmpty():
		e.refuse(e.place(from[0]), "%s belongs in %s, which is not written out here; move it by hand", from[0], to[0])
	case existing == nil:
		e.Apply(slices.Concat(parent.Insert(snippet, yamldoc.Pair{}), removal)...)
	case yamldoc.Equal(value, existing) && keep:
	case yamldoc.Equal(value, existing):
		e.remove(from...)
		e.removeIfEmpty(from[:len(from)-1])
	case value != nil && value.Kind == yamldoc.Map && existing.IsMappingOrEmpty() && !keep:
		var names []string
		for key := range value.Pairs() {
			names = append(names, e.content.Options.KeyName(key))
		}
		for _, name := range names {
			e.move(append(slices.Clip(from), name), append(slices.Clip(to), name), false)
		}
		e.removeIfEmpty(from)
	default:
		e.refuse(e.place(from[0]), "%s and %s are both set, to different values; remove the one that is not meant", strings.Join(from, ":"), strings.Join(to, ":"))
	}
}

func (e siteEdit) removeIfEmpty(path []string) {
	if len(path) > 0 && e.at(path...).Key != nil && e.at(path...).Mapping().PairCount() == 0 {
		e.remove(path...)
	}
}

// take returns the entry at from under its new name, with the edits that cut it out.
func (e siteEdit) take(from, to []string) (snippet yamldoc.Snippet, removal []source.Edit, value *yamldoc.Element, ok bool) {
	entry, parent := e.at(from...), e.at(from[:len(from)-1]...)
	oldName, newName := from[len(from)-1], to[len(to)-1]
	// calicoctl: {image: X} becomes calicoctl_image: X.
	unwraps := len(from) == 2 && oldName != newName
	switch wrapper := parent.Mapping(); {
	case unwraps && wrapper != nil && wrapper.Kind == yamldoc.String:
		return e.takeThroughReference(parent, oldName, newName)
	case entry.Key == nil:
		e.removeIfEmpty(from[:len(from)-1])
		return snippet, nil, nil, false
	case unwraps && wrapper.PairCount() == 1:
		snippet, removal = yamldoc.CopyInner(parent.Parent, parent.Pair, entry.Pair), e.at().Cut(parent.Pair)
	default:
		snippet, removal = yamldoc.Copy(entry.Parent, entry.Pair), parent.Cut(entry.Pair)
		if unwraps {
			e.leave(from[0], "%s has other keys than %s, which no formula reads; remove them", from[0], oldName)
		}
	}
	snippet.Key = strings.Replace(snippet.Key, oldName, newName, 1)
	return snippet, removal, entry.Mapping(), true
}

// takeThroughReference turns calicoctl: ${x} into calicoctl_image: ${x:image}.
func (e siteEdit) takeThroughReference(wrapper yamldoc.Holder, member, newName string) (yamldoc.Snippet, []source.Edit, *yamldoc.Element, bool) {
	options, name := e.content.Options, e.content.Options.KeyName(wrapper.Key)
	own, _ := kubernetes.Member(e.visits[0].definition.Value, name)
	snippet, written := yamldoc.Copy(wrapper.Parent, wrapper.Pair), wrapper.Mapping().Text
	if own.Kind() != reclass.Map || !strings.Contains(snippet.Rest, written) {
		e.refuse(e.place(name), "%s is no mapping with the key %s; write %s by hand", name, member, newName)
		return snippet, nil, nil, false
	}
	longer := strings.TrimSuffix(written, options.ReferenceClose) + options.Delimiter + member + options.ReferenceClose
	snippet.Key, snippet.Rest = strings.Replace(snippet.Key, name, newName, 1), strings.Replace(snippet.Rest, written, longer, 1)
	return snippet, e.at().Cut(wrapper.Pair), nil, true
}
