package sls

import (
	"path"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// IncludeKey is the top key that lists other pillars.
const IncludeKey = "include"

// readPillar reads one pillar. root is where its imports start, and defaults, which may be nil, are its variables.
func readPillar(text model.Text, root string, defaults *yamldoc.Element) model.Reading {
	r := render(text, root, defaults)
	file := reclass.PlainFile{Doc: r.doc, IncludeKey: IncludeKey, Veils: r.veils, Problems: r.problems, Lacks: r.lacks, IsPartial: r.isPartial}
	r.readIncludes(&file, text, defaults)
	return model.Reading{
		Doc: r.doc, Entity: reclass.CompilePlain(text.Name, file), Options: reclass.PillarOptions,
		IsPillar: true, IsTemplate: r.isTemplate, Skipped: r.skipped, Doubtful: r.doubtful, Unsettled: r.unsettledLines,
	}
}

func (r *rendering) readIncludes(file *reclass.PlainFile, text model.Text, defaults *yamldoc.Element) {
	list := r.doc.Root.Pair(IncludeKey)
	switch {
	case list.Key == nil:
	case list.Value.Target().Kind == yamldoc.List:
		for item := range list.Value.Items() {
			name, settings := item.Target(), (*yamldoc.Element)(nil)
			// A bare name gets the defaults of the entry before it, or else those of this pillar.
			if name.PairCount() > 0 {
				name, settings = name.PairAt(0).Key, name.PairAt(0).Value
				defaults = settings.Get("defaults")
			}
			key := settings.Get("key")
			isKeyUnsure := key != nil && (jinja.HasPlaceholder(key.Text) || r.doubtful[key] && !r.doubtful[name])
			isComputed := jinja.HasPlaceholder(name.Text)
			file.IsPartial = file.IsPartial || isKeyUnsure || isComputed || r.hasDoubtIn(defaults)
			if isKeyUnsure {
				continue
			}
			entry := entryOf(name, key, defaults, text)
			entry.Terms.IsDoubtful = r.isUnsure(name) || r.hasDoubtIn(defaults)
			entry.Terms.IsOptional = isComputed
			file.Includes = append(file.Includes, entry)
		}
	case r.isUnsure(list.Value):
		file.IsPartial = true
	default:
		file.Problems = append(file.Problems, reclass.Problem{Kind: reclass.InvalidClass, Span: list.Key.Span(), Message: "include must be a list of pillars"})
	}
}

// entryOf accepts nil for the key and the defaults.
func entryOf(name, key, defaults *yamldoc.Element, from model.Text) reclass.ClassEntry {
	entry := reclass.ClassEntry{Name: dotted(asPattern(name.Text)), Element: name, Terms: new(reclass.Terms)}
	if rest, isRelative := strings.CutPrefix(entry.Name, "."); isRelative {
		entry.Name = dotted(path.Join(path.Dir(from.Settings.Relative(from.File.Path)), rest))
		// Salt looks for a relative name at the root too.
		if entry.Name != rest {
			entry.Terms.Also = rest
		}
	}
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
	return entry
}

func dotted(name string) string { return strings.ReplaceAll(name, "/", ".") }

// asPattern turns a name with unknown parts into the pattern of all that it may come to.
func asPattern(name string) string { return jinja.ReplacePlaceholders(name, "*") }
