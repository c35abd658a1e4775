package reclass

import "slices"

// EditedPaths returns the paths at which two versions of an entity state something else. Either may be nil.
func EditedPaths(before, after *Entity) [][]string {
	var paths [][]string
	parameters := func(e *Entity) *term {
		if e == nil {
			return emptyMap
		}
		return e.parameters
	}
	findEdits(nil, parameters(before), parameters(after), &paths)
	return paths
}

func findEdits(path []string, before, after *term, paths *[][]string) {
	// A mapping that comes or goes changes nothing but its members.
	if before == nil && after.isPlainMap() && len(after.items) > 0 {
		before = emptyMap
	}
	if after == nil && before.isPlainMap() && len(before.items) > 0 {
		after = emptyMap
	}
	switch {
	case before == nil || after == nil:
		*paths = append(*paths, path)
	case !before.isPlainMap() || !after.isPlainMap() || !keepsOrder(before, after):
		if !isWrittenAlike(before, after) {
			*paths = append(*paths, path)
		}
	default:
		for _, member := range after.items {
			findEdits(append(slices.Clip(path), member.name), before.namesake(member), member, paths)
		}
		for _, member := range before.items {
			if after.namesake(member) == nil {
				findEdits(append(slices.Clip(path), member.name), member, nil, paths)
			}
		}
	}
}

// keepsOrder reports whether the keys that two mappings share stand in the same order.
func keepsOrder(before, after *term) bool {
	last := -1
	for _, member := range after.items {
		at := before.position(member.hash, member.name)
		if at >= 0 && at < last {
			return false
		}
		last = max(last, at)
	}
	return true
}

// isWrittenAlike also goes by spelling, since some findings are about that.
func isWrittenAlike(a, b *term) bool {
	if a.kind != b.kind || a.name != b.name || a.text != b.text || a.flags != b.flags || a.keyKind() != b.keyKind() {
		return false
	}
	if len(a.items) == 0 && a.element != nil && b.element != nil && a.element.FullSpan().Text() != b.element.FullSpan().Text() {
		return false
	}
	return slices.EqualFunc(a.items, b.items, isWrittenAlike)
}
