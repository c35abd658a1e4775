package lint

import (
	"cmp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/internal/suggest"
	"k8s-pillar-ls/internal/words"
	"k8s-pillar-ls/schema"
)

// An unreadKey is one that a file writes and no formula reads.
type unreadKey struct {
	yamldoc.Pair
	path []string
	// meant is the path that it seems to be a slip for, if any.
	meant []string
}

// A keyWalk goes through the parameters of one file beside their schema.
type keyWalk struct {
	content *model.Content
	schemas *schema.Set
	unread  []unreadKey
	free    []freeKey
}

// A level is one mapping on the way, with its description.
type level struct {
	mapping *yamldoc.Element
	key     *schema.Key
	path    []string
	// place is the path with a star for each free key.
	place string
	// isOpen is set at and below a value that is passed on whole.
	isOpen bool
	outer  *level
}

func walkKeys(content *model.Content, schemas *schema.Set) *keyWalk {
	w := &keyWalk{content: content, schemas: schemas}
	root := &level{mapping: content.Parameters(), key: schemas.Root()}
	for key, value := range root.mapping.Pairs() {
		name := content.Options.KeyName(key)
		if name == salt.Param {
			w.findSectionsIn(value)
		} else if top := root.key.Member(name); top != nil {
			w.visit(&level{mapping: value, key: top, path: []string{name}, place: name})
		} else if meant := w.nearMember(root, name, value); meant != nil && w.looksLike(value, meant) {
			w.unread = append(w.unread, unreadKey{yamldoc.Pair{Key: key, Value: value}, []string{name}, []string{meant.Name}})
		}
	}
	return w
}

// findSectionsIn finds a formula's section that is indented under _param.
func (w *keyWalk) findSectionsIn(parameters *yamldoc.Element) {
	for key, value := range parameters.Pairs() {
		if value.Kind != yamldoc.Map {
			continue
		}
		name := w.content.Options.KeyName(key)
		if top := w.schemas.At(name); top != nil && !top.IsPartial && w.looksLike(value, top) {
			w.unread = append(w.unread, unreadKey{yamldoc.Pair{Key: key, Value: value}, []string{salt.Param, name}, []string{name}})
		}
	}
}

var undescribed = new(schema.Key)

func (w *keyWalk) visit(at *level) {
	at.isOpen = at.isOpen || at.key.IsOpen
	if _, _, inNetwork := kubernetes.Split(at.path); inNetwork {
		return
	}
	enter := func(name string, value *yamldoc.Element, key *schema.Key) {
		if value.Kind == yamldoc.Map || value.Kind == yamldoc.List {
			key = cmp.Or(key, undescribed)
			w.visit(&level{value, key, append(slices.Clip(at.path), name), at.place + ":" + cmp.Or(key.Name, "*"), at.isOpen, at})
		}
	}
	for item := range at.mapping.Items() {
		enter("", item, cmp.Or(at.key.Item, at.key.Any))
	}
	for key, value := range at.mapping.Pairs() {
		name := w.content.Options.KeyName(key)
		member := at.key.Member(name)
		// Keys such as _support are for the formulas that gather from all others.
		if strings.HasPrefix(name, "_") {
			continue
		}
		if member != nil {
			enter(name, value, member)
			continue
		}
		found := unreadKey{Key: key, Value: value, path: append(slices.Clip(at.path), name)}
		found.meant = w.meantBy(at, name, value)
		if found.meant != nil || !at.takesAnyKey() {
			w.unread = append(w.unread, found)
		} else {
			w.free = append(w.free, freeKey{unreadKey: found, freeName: freeName{at.place, name}, mapping: at.mapping})
			enter(name, value, at.key.Any)
		}
	}
}

// takesAnyKey is also true of a value that is only tested, or that the schema does not go into.
func (at *level) takesAnyKey() bool { return at.isOpen || at.key.Any != nil || at.key.Members == nil }

// meantBy returns the path that a key seems to be a slip for, or nil.
func (w *keyWalk) meantBy(at *level, name string, value *yamldoc.Element) []string {
	// Another version of the formula reads it right there.
	if schema.Builtin().At(at.path...).Member(name) != nil {
		return nil
	}
	near := w.nearMember(at, name, value)
	if at.takesAnyKey() {
		// Any name may be right here, so it takes more to call one wrong.
		if near == nil || !isPlainSlip(name, near.Name) {
			return nil
		}
	}
	if near != nil {
		return append(slices.Clip(at.path), near.Name)
	}
	return w.levelOff(at, name, value)
}

// isPlainSlip holds for one slip that is unlikely to make another real name, as a plural or another letter in a short one does.
func isPlainSlip(name, meant string) bool {
	const shortestForAnyLetter = 8
	if len(meant) < 3 || name == meant+"s" || meant == name+"s" || !suggest.IsOneSlip(name, meant) {
		return false
	}
	return len(name) != len(meant) || len(name) >= shortestForAnyLetter || strings.Trim(name, meant) == "" && strings.Trim(meant, name) == ""
}

// nearMember returns a key that is read, has nearly the name, takes such a value, and is not written beside it.
func (w *keyWalk) nearMember(at *level, name string, value *yamldoc.Element) *schema.Key {
	var names []string
	for _, member := range at.key.Members {
		// A text that a template splits looks like a list in the schema.
		fits := hasShapeOf(value, member) || member.Members == nil && isPlainSlip(name, member.Name)
		if fits && at.mapping.Get(member.Name) == nil && words.WithoutDigits(member.Name) != words.WithoutDigits(name) {
			names = append(names, member.Name)
		}
	}
	const shortestForTwoSlips = 9
	nearest := suggest.Nearest(name, slices.Values(names))
	if len(name) < shortestForTwoSlips && !suggest.IsOneSlip(strings.ToLower(name), nearest) && !strings.EqualFold(name, nearest) {
		return nil
	}
	// In a short name, another first letter makes another word.
	if len(name) <= 4 && nearest != "" && len(nearest) == len(name) && name[1:] == nearest[1:] {
		return nil
	}
	return at.key.Member(nearest)
}

// hasShapeOf is false for a plain value where the formula reads keys or items.
func hasShapeOf(value *yamldoc.Element, key *schema.Key) bool {
	return key.Members == nil && key.Any == nil || key.IsOpen && key.Any == nil || !value.IsScalar() || strings.Contains(value.Text, "$")
}

// looksLike reports whether a value is a mapping of which some key is read under another.
func (w *keyWalk) looksLike(value *yamldoc.Element, key *schema.Key) bool {
	for name := range value.Pairs() {
		if key.Member(w.content.Options.KeyName(name)) != nil {
			return true
		}
	}
	return false
}

// fitsWholly reports whether all keys of a value would be read under another key.
func (w *keyWalk) fitsWholly(value *yamldoc.Element, key *schema.Key) bool {
	if key.Members == nil && value.Kind != yamldoc.Map {
		return hasShapeOf(value, key)
	}
	for name := range value.Pairs() {
		if key.At(w.content.Options.KeyName(name)) == nil {
			return false
		}
	}
	return w.looksLike(value, key)
}

// levelOff returns the one place, a level up or down, at which the formula reads the key and the file does not set it.
func (w *keyWalk) levelOff(at *level, name string, value *yamldoc.Element) []string {
	var places [][]string
	consider := func(parent *schema.Key, mapping *yamldoc.Element, path []string) {
		member := parent.Member(name)
		if member != nil && mapping.Get(name) == nil && w.fitsWholly(value, member) {
			places = append(places, append(slices.Clip(path), name))
		}
	}
	// A role is too large a thing to end up inside another by a slip.
	if outer := at.outer; outer != nil && outer.outer != nil && outer.mapping.Kind == yamldoc.Map {
		consider(outer.key, outer.mapping, outer.path)
	}
	for key, sibling := range at.mapping.Pairs() {
		if sibling.Span().Start >= value.Span().Start {
			break
		}
		if siblingName := w.content.Options.KeyName(key); !sibling.IsScalar() || sibling.Kind == yamldoc.Null {
			consider(at.key.Member(siblingName), sibling, append(slices.Clip(at.path), siblingName))
		}
	}
	if len(places) == 0 || slices.Contains(everywhere, name) && value.IsScalar() {
		return nil
	}
	return places[len(places)-1]
}

// everywhere holds the keys that models write out of habit, and that some level nearby always reads.
var everywhere = []string{"enabled", "name", "engine", "version", "host", "port", "user", "password", "address", "protocol"}
