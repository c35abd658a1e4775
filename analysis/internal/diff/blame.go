package diff

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// blame follows two differing values back to the line at which they part, and says whether that is an old one.
func (c comparison) blame(before, after reclass.Value, depth int) (source.Span, bool) {
	old, current := before.Written(), after.Written()
	if depth < reclass.MaxReferenceDepth {
		if b, a, found := differingSource(before, after, isSameInSameFile); found {
			return c.blame(b, a, depth+1)
		}
	}
	// An override that is taken away lets an untouched line win.
	if old.Value != nil && (current.Value == nil || c.isUntouched(c.before, current) && !c.isUntouched(c.after, old)) {
		return old.Span(), true
	}
	return current.Span(), false
}

func isSameInSameFile(a, b *yamldoc.Element) bool {
	return a.File.Path == b.File.Path && yamldoc.Equal(a, b)
}

// differingSource returns the part in which two values differ, if they are put together in the same way.
func differingSource(before, after reclass.Value, isWrittenAlike func(a, b *yamldoc.Element) bool) (b, a reclass.Value, found bool) {
	old, current := before.Written(), after.Written()
	if old.Value != nil && current.Value != nil && isWrittenAlike(old.Value, current.Value) {
		b, a, found = differingTarget(before.Pillar(), after.Pillar(), before.References(), after.References())
		if found {
			return b, a, true
		}
		b, a = before.Source(), after.Source()
		if b.Exists() && a.Exists() {
			return b, a, true
		}
	}
	if before.Kind() != after.Kind() || before.Len()+after.Len() == 0 {
		return b, a, false
	}
	if before.Kind() == reclass.Map {
		for change := range reclass.Changes(before, after) {
			return change.Before, change.After, true
		}
	}
	oldItems, items := slices.Collect(before.Items()), slices.Collect(after.Items())
	for i := range max(len(oldItems), len(items)) {
		switch {
		case i < len(oldItems) && i < len(items) && reclass.Equal(oldItems[i], items[i]):
		case len(oldItems) == len(items):
			return oldItems[i], items[i], true
		case len(oldItems) > len(items):
			return oldItems[i], a, true
		default:
			return b, items[i], true
		}
	}
	return b, a, false
}

func differingTarget(before, after *reclass.Pillar, old, current []*reclass.Reference) (b, a reclass.Value, found bool) {
	for i := range min(len(old), len(current)) {
		b, a, found = differingTarget(before, after, old[i].Inner(), current[i].Inner())
		if found {
			return b, a, true
		}
		_, b = before.Follow(old[i])
		_, a = after.Follow(current[i])
		if !reclass.Equal(b, a) {
			return b, a, true
		}
	}
	return b, a, false
}

// isUntouched reports whether the other version of a file has the same line.
func (c comparison) isUntouched(other *model.Model, place reclass.Place) bool {
	twin := other.File(place.Value.File.Path)
	if twin == nil || twin.Source().Text == place.Value.File.Text {
		return twin != nil
	}
	return c.linesOf(twin.Source())[place.Value.File.LineAt(place.KeySpan().Start).Text()]
}

func (c comparison) linesOf(file *source.File) map[string]bool {
	if lines, known := c.lines.Load(file); known {
		return lines.(map[string]bool)
	}
	lines := map[string]bool{}
	for number := range file.LineCount() {
		lines[file.Line(number).Text()] = true
	}
	c.lines.Store(file, lines)
	return lines
}

// blameSection returns the first entry that differs in the classes or applications of any file that the node merges.
func (c comparison) blameSection(pair model.NodePair, section string) (source.Span, bool) {
	for entity := range pair.After.Pillar.Entities() {
		old, current := c.before.File(entity.File.Path), c.after.File(entity.File.Path)
		if old == nil || old == current {
			continue
		}
		oldItems, items := slices.Collect(old.Content().Doc.Root.Get(section).Items()), slices.Collect(current.Content().Doc.Root.Get(section).Items())
		for i := range max(len(oldItems), len(items)) {
			switch {
			case i < len(oldItems) && i < len(items) && yamldoc.Equal(oldItems[i], items[i]):
			case len(oldItems) > len(items):
				return oldItems[i].Span(), true
			default:
				return items[i].Span(), false
			}
		}
	}
	return source.Span{}, false
}
