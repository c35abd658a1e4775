package formula

import (
	"encoding/json"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/schema"
)

// Schemas holds the schemas of one version of a model: built in, read off the templates, shipped and configured.
type Schemas struct {
	// Set works them out when it is first called.
	Set func() *schema.Set

	library *Library
	// files holds the text of each schema that has been read, by path.
	files *sync.Map
}

// OpenSchemas takes over the work of an earlier version's, which may be nil, if that still holds.
func OpenSchemas(m *model.Model, earlier *Schemas) *Schemas {
	if earlier == nil {
		earlier = new(Schemas)
	}
	s := &Schemas{library: Open(m, earlier.library), files: new(sync.Map)}
	if earlier.library != nil && s.library.Continues(earlier.library) && s.hasFilesOf(earlier) {
		s.Set, s.files = earlier.Set, earlier.files
	} else {
		s.Set = sync.OnceValue(s.build)
	}
	return s
}

func (s *Schemas) hasFilesOf(earlier *Schemas) bool {
	// What is being read just now would else go unnoticed.
	earlier.Set()
	for file, text := range earlier.files.Range {
		if now, _ := s.library.model.ReadInput(file.(string)); now != text {
			return false
		}
	}
	return true
}

func (s *Schemas) build() *schema.Set {
	l := s.library
	if len(l.Roots)+len(l.config.Schemas) == 0 {
		return l.model.Schemas
	}
	names := l.fileNames()
	uses := l.survey(names)
	var read []*schema.Key
	for _, name := range slices.Sorted(maps.Keys(uses.Members)) {
		isAtHand := l.Roots[name] != ""
		if name == jinja.AnyName || !isAtHand && l.model.Schemas.At(name) != nil {
			continue
		}
		// A formula that is not at hand may read more of its own pillar than the others do.
		top := keyOf(name, uses.Members[name], nil)
		top.IsOpen = top.IsOpen || !isAtHand
		top.IsPartial = !isAtHand
		read = append(read, top)
	}
	roles, unusable := s.readRoles(names)
	return l.model.Schemas.With(read, roles, unusable)
}

func keyOf(name string, use *jinja.Use, above []string) *schema.Key {
	at := append(slices.Clip(above), name)
	isSecret := func(text string) bool {
		return secret.IsPath(at) || secret.IsEntry(name, text) || secret.IsContent(text) || secret.MayBeToken(text) && !secret.IsHarmless(text)
	}
	key := &schema.Key{Name: name, IsOpen: use.IsWhole, IsNeeded: !use.IsOptional}
	key.Examples = slices.DeleteFunc(slices.Clone(use.Compared), isSecret)
	switch use.Default.Kind() {
	case jinja.None:
	case jinja.Bool:
		key.Default, key.Values = strings.ToLower(use.Default.String()), []string{"true", "false"}
	default:
		if text := use.Default.String(); !isSecret(text) {
			key.Default = text
		}
	}
	if name == "enabled" && key.Examples == nil {
		key.Values = []string{"true", "false"}
	}
	for _, place := range use.Places {
		key.Uses = append(key.Uses, schema.Use{Path: place.File.Path, Text: place.File.Text, Start: place.Start, End: place.End})
	}
	for _, member := range slices.Sorted(maps.Keys(use.Members)) {
		below, forAny := use.Members[member], use.Members[jinja.AnyName]
		if member == jinja.AnyName {
			key.Any = keyOf("", below, at)
			continue
		}
		// A loop comes to the named members too.
		if forAny != nil {
			below.Add(forAny)
		}
		key.Members = append(key.Members, keyOf(member, below, at))
	}
	return key
}

// readRoles reads each FORMULA/schemas/ROLE.yaml, and the schemas that the config names.
func (s *Schemas) readRoles(names []string) (roles []*schema.Role, unusable []*schema.UnusableError) {
	l := s.library
	add := func(at []string, file, within string) {
		role, err := schema.ReadRole(at, file, func(file string) (any, error) { return s.readJSON(file, within) })
		if err != nil {
			unusable = append(unusable, err)
			return
		}
		role.HasTemplates = l.Roots[at[0]] != ""
		roles = append(roles, role)
	}
	for _, name := range names {
		if isSchema, _ := path.Match("*/schemas/*.yaml", name); isSchema {
			formula := path.Dir(path.Dir(name))
			file := filepath.Join(l.Roots[formula], filepath.FromSlash(name))
			add([]string{formula, strings.TrimSuffix(path.Base(name), ".yaml")}, file, l.Roots.Folder(formula))
		}
	}
	for _, at := range slices.Sorted(maps.Keys(l.config.Schemas)) {
		file := l.config.Schemas[at]
		within := filepath.Dir(file)
		if source.Within(l.config.Root, file) {
			within = l.config.Root
		}
		add(strings.Split(at, ":"), file, within)
	}
	return roles, unusable
}

// readJSON reads YAML or JSON from a folder, out of which no path or link may lead.
func (s *Schemas) readJSON(file, within string) (any, error) {
	m := s.library.model
	text, err := m.ReadInput(file)
	s.files.Store(file, text)
	if err != nil {
		return nil, errors.New("a file cannot be read: " + source.Reason(err))
	}
	if _, isInside := source.Reach(m.FS, within, file); !isInside {
		return nil, errors.New("a $ref leads out of its formula or model")
	}
	if json.Valid([]byte(text)) {
		return json.RawMessage(text), nil
	}
	doc := yamldoc.Parse(source.NewFile(file, text))
	if len(doc.Errors) > 0 || doc.Root == nil {
		return nil, errors.New("it is neither YAML nor JSON")
	}
	return jsonOf(doc.Root), nil
}

func jsonOf(element *yamldoc.Element) any {
	switch element = element.Target(); element.Kind {
	case yamldoc.Map:
		members := map[string]any{}
		for key, value := range element.Pairs() {
			members[key.Text] = jsonOf(value)
		}
		return members
	case yamldoc.List:
		items := []any{}
		for item := range element.Items() {
			items = append(items, jsonOf(item))
		}
		return items
	}
	return ScalarJSON(element.Kind, element.Text)
}

// ScalarJSON returns a scalar, which is given as Python spells it, as a value for a schema.
func ScalarJSON(kind yamldoc.Kind, text string) any {
	switch {
	case kind == yamldoc.Null:
		return nil
	case kind == yamldoc.Bool:
		return text == "True"
	case (kind == yamldoc.Int || kind == yamldoc.Float) && json.Valid([]byte(text)):
		return json.Number(text)
	}
	return text
}
