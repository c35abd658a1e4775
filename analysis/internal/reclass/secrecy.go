package reclass

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// IsSecret reports whether the value must be hidden: by its key, by its content, or because it is built from a secret.
// A container is secret when all of it is; its members may still be secret when it is not.
func (v Value) IsSecret() bool {
	if v.term == nil {
		return false
	}
	search := secretSearch{pillar: v.pillar}
	return v.underSecret || secret.IsContent(v.Text()) || search.finds(v.term, false)
}

// Feeding returns the value as a source of another, which makes it secret if that one's key says so.
func (v Value) Feeding(whole Value) Value {
	v.underSecret = v.underSecret || whole.IsSecretByKey()
	return v
}

// IsSecretByKey reports whether the value stands under a secret's key, or is on its way there.
func (v Value) IsSecretByKey() bool {
	return v.term != nil && (v.underSecret || lastWord(v.term).flags&sensitive != 0)
}

// IsSecret reports whether what the reference leads to is hidden on every node.
func (r *Reference) IsSecret() bool { return r.isSecret || secret.IsPath(r.Path) }

// MayBeText reports whether the reference's name may be a piece of a secret, and so must not be shown.
func (r *Reference) MayBeText() bool { return r.mayBeText }

func (t *term) markSecretReferences() {
	// A secret's address is made of plain values.
	if secret.IsAddress(t.text) {
		return
	}
	isUnderSecret := t.flags&sensitive != 0
	// The words of a script are shell variables.
	isOneLineOfText := len(t.more.parts) > 1 && !strings.Contains(t.text, "\n")
	isLineOfSecret := isOneLineOfText && (isUnderSecret || secret.IsContent(t.text))
	for i, part := range t.more.parts {
		if reference := part.reference; reference != nil {
			reference.isPassword = reference.isPassword || isPasswordPart(t.more.parts, i)
			reference.isSecret = reference.isSecret || isUnderSecret || reference.isPassword
			// Neither ${_param:… nor a long path comes about by chance.
			isMeant := reference.Path == nil || len(reference.Path) > 2 || len(reference.Path) == 2 && strings.HasPrefix(reference.Path[0], "_")
			reference.mayBeText = isLineOfSecret && !isMeant || reference.Path != nil && givesSecretDefault(reference.Path)
		}
	}
}

// isPasswordPart reports whether a reference stands where a URL or a command has its password.
func isPasswordPart(parts []part, at int) bool {
	if at == 0 || parts[at-1].reference != nil {
		return false
	}
	before := parts[at-1].text
	endsLogin := at+1 < len(parts) && strings.HasPrefix(parts[at+1].text, "@")
	return endsLogin && strings.HasSuffix(before, ":") || secret.AwaitsPassword(before)
}

// IsWholeSecret reports whether what the reference leads to is a secret, rather than a part of one such as a host.
func (r *Reference) IsWholeSecret() bool {
	return r.isPassword || r.isSecret && int(r.end-r.start) == len(r.Element.Text)
}

// IsSecretStep reports whether an entry of a mapping or an item of a list holds a secret, by its key or by what stands
// beside it: the name of a container's environment variable, or the flag before it on a command line.
func IsSecretStep(parent *yamldoc.Element, step yamldoc.Step) bool {
	if step.Key == nil {
		return step.Value.Target().IsScalar() && isSecretArgument(parent, step.Value)
	}
	if !IsLabelledKey(step.Key.Text) {
		return holdsSecret(step.Key.Text, step.Value.Target())
	}
	for key, label := range parent.Pairs() {
		text := label.Target().Text
		if key != step.Key && isLabel(key.Text, text, step.Key.Text, parent.PairCount()) && holdsSecret(text, step.Value.Target()) {
			return true
		}
	}
	return false
}

// IsLabelledKey is true of a key that leaves it to another to say what its value is.
func IsLabelledKey(name string) bool {
	switch name {
	case "value", "Value", "val", "default", "data", "stringData", "content", "contents", "ParameterValue", "values", "text", "defaultValue", "default_value":
		return true
	}
	return false
}

// isLabel reports whether a member says what another is. A file's name says that only of its contents.
func isLabel(key, text, otherKey string, members int) bool {
	return mayLabel(key, members) && (!strings.HasPrefix(text, "/") || key == "path" || strings.HasPrefix(otherKey, "content"))
}

// mayLabel is true of any member of a small mapping, which is one record. A large one has settings that are unrelated.
func mayLabel(key string, members int) bool {
	const largestRecord = 8
	return members <= largestRecord && !IsLabelledKey(key) || slices.Contains(labelKeys, strings.ToLower(key))
}

// labelsAsSecret is for a mapping whose label and value come from different classes.
func (v Value) labelsAsSecret(member *term) bool {
	members := v.resolved().items
	for _, other := range members {
		if other == member || !mayLabel(other.name, len(members)) {
			continue
		}
		label := v.pillar.force(other).text
		if isLabel(other.name, label, member.name, len(members)) && secret.IsEntry(label, cmp.Or(v.pillar.force(member).text, secret.Placeholder)) {
			return true
		}
	}
	return false
}

// isAnnouncedFromAfar reports whether an item follows a flag such as --password that another class has put in the list.
func isAnnouncedFromAfar(list *term, index int) bool {
	if index == 0 || list.kind != List {
		return false
	}
	previous, item := list.items[index-1], list.items[index]
	isFromAfar := previous.element != nil && item.element != nil && previous.element.File != item.element.File
	return isFromAfar && previous.kind == String && strings.HasPrefix(previous.text, "-") && secret.AnnouncesSecret(previous.text)
}

// labelKeys say what the value beside them is.
var labelKeys = []string{"name", "key", "option", "setting", "variable", "type", "kind", "parameterkey", "property", "id", "path"}

func isSecretArgument(list, item *yamldoc.Element) bool {
	isMySQL := func(other *yamldoc.Element) bool { return strings.Contains(other.Text, "mysql") }
	mayJoinPassword := len(item.Text) > len("-p") && strings.HasPrefix(item.Text, "-p")
	if mayJoinPassword && len(list.Children()) < longestCommand && slices.ContainsFunc(slices.Collect(list.Items()), isMySQL) {
		return true
	}
	return isAnnounced(list, item)
}

// longestCommand keeps the search of a list from growing with its square.
const longestCommand = 100

func isAnnounced(list, item *yamldoc.Element) bool {
	previous := list.ItemBefore(item)
	if previous == nil || previous.Target().Kind != yamldoc.String {
		return false
	}
	if secret.AnnouncesSecret(previous.Target().Text) {
		return true
	}
	verb := list.ItemBefore(previous)
	return verb != nil && secret.SetsSecretOfUser(verb.Target().Text)
}

func holdsSecret(name string, value *yamldoc.Element) bool {
	if !secret.IsMentioned(name) {
		return false
	}
	switch value.Kind {
	case yamldoc.List:
		return secret.IsKey(name) || slices.ContainsFunc(slices.Collect(value.Items()), func(item *yamldoc.Element) bool { return holdsSecret(name, item.Target()) })
	case yamldoc.Map:
		return secret.IsEntry(name, secret.Placeholder)
	default:
		return secret.IsEntry(name, ShapeOf(value.Text))
	}
}

var innermostReference = regexp.MustCompile(`\$\{[^${}]*\}`)

// ShapeOf returns text with a placeholder for each reference, of up to two levels.
func ShapeOf(text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	text = innermostReference.ReplaceAllLiteralString(text, secret.Placeholder)
	return innermostReference.ReplaceAllLiteralString(text, secret.Placeholder)
}

type secretSearch struct {
	pillar *Pillar
	// seen is only filled once the search is long enough for a cycle or a repeat to matter.
	seen  map[secretQuestion]bool
	steps int
}

type secretQuestion struct {
	term *term
	// inside asks about members too, because the term is printed into a string.
	inside bool
}

func (s *secretSearch) finds(t *term, inside bool) bool {
	if t.flags&sensitive != 0 || t.kind == String && secret.IsContent(t.text) {
		return true
	}
	s.steps++
	if t.kind.isPending() && s.steps > 16 {
		if s.seen[secretQuestion{t, inside}] {
			return false
		} else if s.seen == nil {
			s.seen = map[secretQuestion]bool{}
		}
		s.seen[secretQuestion{t, inside}] = true
	}
	switch {
	case t.kind == kindTemplate && s.inReferences(t.more.parts, len(t.more.parts) > 1):
		return true
	case t.kind == kindStack || t.kind == kindLink:
		layers := []*term{lastWord(t)}
		if s.pillar.force(t).kind.isContainer() {
			layers = t.items
		}
		if slices.ContainsFunc(layers, func(layer *term) bool { return s.finds(layer, false) }) {
			return true
		}
	}
	return inside && slices.ContainsFunc(s.pillar.force(t).items, func(item *term) bool { return s.finds(item, true) })
}

func (s *secretSearch) inReferences(parts []part, printed bool) bool {
	for _, part := range parts {
		if part.reference == nil {
			continue
		}
		_, target := s.pillar.Follow(part.reference)
		if target.underSecret || target.term != nil && s.finds(target.term, printed) || s.inReferences(part.reference.parts, false) {
			return true
		}
	}
	return false
}

var shellDefault = regexp.MustCompile(`(?s)^(\w+)(?::[-=+?]|=)(.+)$`)

// givesSecretDefault reports whether a path is a shell's NAME:-DEFAULT, with a default that must not be shown.
func givesSecretDefault(path []string) bool {
	if !strings.Contains(path[0], "=") && (len(path) < 2 || strings.IndexAny(path[1], "-=+?") != 0) {
		return false
	}
	parts := shellDefault.FindStringSubmatch(strings.Join(path, ":"))
	return parts != nil && (secret.IsEntry(parts[1], parts[2]) || !secret.IsHarmless(parts[2]))
}
