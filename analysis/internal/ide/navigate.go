package ide

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// Definition returns the span at offset and the places that give it its value on the file's nodes.
func (v *View) Definition(offset int) (origin source.Span, places []source.Span) {
	t := v.targetAt(offset)
	if t == nil || t.value != nil {
		return origin, nil
	}
	for _, name := range t.classes {
		if file := v.Class(name); file != nil {
			places = append(places, file.Source().Span(0, 0))
		}
	}
	if t.classes == nil {
		places = winningPlaces(t)
	}
	// A class that no node includes may still be meant for any of the definitions.
	if len(places) == 0 && t.reference != nil && t.path != nil && (len(t.nodes) == 0 || !t.nodes[0].IsMachine()) {
		for _, file := range v.Files() {
			places = append(places, definitionsIn(file, t.path)...)
		}
	}
	if t.key != nil {
		places = append(places, v.usesOf(t.path)...)
	}
	return t.span, places
}

// maxDefinitions is more than anyone reads. A parameter that each node sets for itself may have thousands.
const maxDefinitions = 300

func winningPlaces(t *target) []source.Span {
	var places, placeholders []source.Span
	seen := map[reclass.Identity]bool{}
	listed := map[source.Span]bool{{}: true}
	add := func(list []source.Span, place reclass.Place) []source.Span {
		if span := place.KeySpan(); !listed[span] {
			listed[span], list = true, append(list, span)
		}
		return list
	}
	for _, node := range t.nodes {
		if len(places) >= maxDefinitions {
			break
		}
		path, value := t.on(node)
		if path == nil || !value.Exists() || seen[value.Identity()] {
			continue
		}
		seen[value.Identity()] = true
		switch value.Kind() {
		case reclass.Unknown:
			placeholders = add(placeholders, value.Written())
		case reclass.List, reclass.Map:
			for _, definition := range node.Pillar.Definitions(path...) {
				if definition.Status != reclass.Overridden {
					places = add(places, definition.Place)
				}
			}
		default:
			places = add(places, value.Written())
		}
	}
	// An editor may jump straight to the first, which should be a real machine's.
	slices.SortFunc(places, source.Span.Compare)
	return append(places, placeholders...)
}

// An Occurrence is a place that names a parameter or class.
type Occurrence struct {
	Span         source.Span
	IsDefinition bool
}

// Occurrences returns the places that name what is at offset: in the whole model, or only in the open file.
func (v *View) Occurrences(offset int, everywhere bool) []Occurrence {
	t := v.targetAt(offset)
	if t == nil && everywhere && v.Open.Role == model.ClassFile {
		// Anywhere else in a class, the question is who includes it.
		t = &target{classes: []string{v.Open.Name}}
	}
	if t == nil || t.value != nil {
		return nil
	}
	files := []*model.File{v.Open}
	if everywhere {
		files = v.Files()
	}
	paths := pathsOf(t)
	var found []Occurrence
	add := func(spans []source.Span, isDefinition bool) {
		for _, span := range spans {
			found = append(found, Occurrence{span, isDefinition})
		}
	}
	if everywhere {
		add(v.usesOf(t.path), false)
	}
	for _, file := range files {
		if file.Content().Entity == nil {
			continue
		}
		if t.classes != nil {
			add(v.classEntriesIn(file, t.classes), false)
			if everywhere && file.Role == model.ClassFile && slices.Contains(t.classes, file.Name) {
				add([]source.Span{file.Source().Span(0, 0)}, true)
			}
		}
		for _, path := range paths {
			add(definitionsIn(file, path), true)
			for _, reference := range v.referencesIn(file, path) {
				add([]source.Span{reference.Span()}, false)
			}
		}
	}
	slices.SortFunc(found, func(a, b Occurrence) int { return a.Span.Compare(b.Span) })
	return slices.Compact(found)
}

// pathsOf returns the paths that a key or reference comes to on its nodes.
func pathsOf(t *target) [][]string {
	if t.classes != nil {
		return nil
	} else if t.path != nil {
		return [][]string{t.path}
	}
	var paths [][]string
	for _, node := range t.nodes {
		if path, _ := t.on(node); path != nil && !slices.ContainsFunc(paths, func(known []string) bool { return slices.Equal(known, path) }) {
			paths = append(paths, path)
		}
	}
	return paths
}

// keysIn returns the keys of a file that set path, those in reclass:storage included.
func keysIn(file *model.File, path []string) []*yamldoc.Element {
	content := file.Content()
	if content.Entity == nil {
		return nil
	}
	var keys []*yamldoc.Element
	if key := content.Entity.Sets(path...).Key; key != nil {
		keys = append(keys, key)
	}
	if len(path) == 2 && path[0] == salt.Param && content.Entity.Sets("reclass", "storage").Key != nil {
		salt.WalkStorage(content, func(at []string, step yamldoc.Step) {
			if at[len(at)-1] == path[1] && salt.IsStorageParams(at[:len(at)-1]) {
				keys = append(keys, step.Key)
			}
		})
	}
	return keys
}

func definitionsIn(file *model.File, path []string) []source.Span {
	var spans []source.Span
	for _, key := range keysIn(file, path) {
		spans = append(spans, key.Span())
	}
	return spans
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// referencesIn returns a file's references to path or into it, also the computed ones that come to that on a node.
func (v *View) referencesIn(file *model.File, path []string) []*reclass.Reference {
	var found []*reclass.Reference
	for _, reference := range file.Content().Entity.References {
		if hasPrefix(reference.Path, path) || reference.Path == nil && slices.ContainsFunc(v.Including(file.Path), func(node *model.Node) bool {
			computed, _ := node.Pillar.Follow(reference)
			return hasPrefix(computed, path)
		}) {
			found = append(found, reference)
		}
	}
	return found
}

func (v *View) classEntriesIn(file *model.File, classes []string) []source.Span {
	var spans []source.Span
	add := func(item *yamldoc.Element, path []string) {
		if slices.ContainsFunc(v.classesAt(file, item, path, v.Including(file.Path)), func(name string) bool { return slices.Contains(classes, name) }) {
			spans = append(spans, item.Span())
		}
	}
	for _, entry := range file.Content().Entity.Classes {
		if entry.IsComputed() || slices.Contains(classes, entry.Name) {
			add(entry.Element, nil)
		}
	}
	salt.WalkStorage(file.Content(), func(path []string, step yamldoc.Step) {
		if step.Value.Kind == yamldoc.String && step.Key == nil {
			add(step.Value, path)
		}
	})
	return spans
}
