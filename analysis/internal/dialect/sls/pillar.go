package sls

import (
	"path"
	"strings"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

const includeKey = "include"

// readPillar reads one pillar. root is where its imports start, and defaults, which may be nil, are its variables.
func readPillar(text model.Text, root string, defaults *yamldoc.Element) model.Reading {
	r := render(text, root, defaults)
	file := reclass.PlainFile{Doc: r.doc, IncludeKey: includeKey, Veils: r.veils, Problems: r.problems, IsPartial: r.isPartial}
	r.readIncludes(&file, text)
	return model.Reading{
		Doc: r.doc, Entity: reclass.CompilePlain(text.Name, file), Options: reclass.PillarOptions,
		IsPillar: true, IsTemplate: r.isTemplate, Skipped: r.skipped, Doubtful: r.doubtful,
	}
}

func (r *rendering) readIncludes(file *reclass.PlainFile, text model.Text) {
	list := r.doc.Root.Pair(includeKey)
	switch {
	case list.Key == nil:
	case list.Value.Target().Kind == yamldoc.List:
		for item := range list.Value.Items() {
			if entry, isSure := r.entryOf(item, text); isSure {
				file.Includes = append(file.Includes, entry)
			} else {
				file.IsPartial = true
			}
		}
	case r.isUnsure(list.Value):
		file.IsPartial = true
	default:
		file.Problems = append(file.Problems, reclass.Problem{Kind: reclass.InvalidClass, Span: list.Key.Span(), Message: "include must be a list of pillars"})
	}
}

// entryOf reads a name, or a name with its key and defaults.
func (r *rendering) entryOf(item *yamldoc.Element, text model.Text) (entry reclass.ClassEntry, isSure bool) {
	name, settings := item.Target(), (*yamldoc.Element)(nil)
	if name.PairCount() > 0 {
		name, settings = name.PairAt(0).Key, name.PairAt(0).Value
	}
	key, defaults := settings.Get("key"), settings.Get("defaults")
	if r.isUnsure(name) || key != nil && r.isUnsure(key) || r.hasDoubtIn(defaults) {
		return entry, false
	}
	entry = reclass.ClassEntry{Name: absoluteName(name.Text, text), Element: name, Terms: new(reclass.Terms)}
	if key != nil && key.Kind != yamldoc.Null {
		entry.Terms.Under = strings.Split(key.Text, ":")
	}
	if defaults != nil {
		entry.Terms.Reread = func(library reclass.Library, number int32) *reclass.Entity {
			return model.Reread(library, number, func(included model.Text) model.Reading {
				return readPillar(included, included.Settings.Root, defaults)
			})
		}
	}
	return entry, true
}

// absoluteName resolves a leading dot against the folder of the including pillar.
func absoluteName(name string, from model.Text) string {
	rest, isRelative := strings.CutPrefix(name, ".")
	if isRelative {
		name = path.Join(path.Dir(from.Settings.Relative(from.File.Path)), rest)
	}
	return strings.ReplaceAll(name, "/", ".")
}
