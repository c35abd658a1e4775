package query

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/reclass"
)

// Walk calls visit for each value whose path fits a pattern. The path is only valid during the call.
func Walk(root reclass.Value, pattern []string, visit func(path []string, value reclass.Value)) {
	path := make([]string, len(pattern))
	var descend func(value reclass.Value, depth int)
	descend = func(value reclass.Value, depth int) {
		switch {
		case !value.Exists():
		case depth == len(pattern):
			visit(path, value)
		case !strings.Contains(pattern[depth], "*"):
			path[depth] = pattern[depth]
			// Below an unsure value any path exists, so a * above would match each of them.
			if !value.Kind().IsUnsure() || !HasWildcard(pattern[:depth]) {
				descend(value.Get(pattern[depth]), depth+1)
			}
		default:
			for name, item := range members(value) {
				if reclass.Fits(pattern[depth], name) {
					path[depth] = name
					descend(item, depth+1)
				}
			}
		}
	}
	descend(root, 0)
}

// members yields a mapping's values by their keys, and a list's by their numbers.
func members(container reclass.Value) iter.Seq2[string, reclass.Value] {
	return func(yield func(string, reclass.Value) bool) {
		isList, number := container.Kind() == reclass.List, 0
		for item := range container.Items() {
			name := item.Name()
			if isList {
				name = strconv.Itoa(number)
			}
			if !yield(name, item) {
				return
			}
			number++
		}
	}
}

// HasWildcard reports whether a pattern may fit more than one path.
func HasWildcard(pattern []string) bool {
	return slices.ContainsFunc(pattern, func(name string) bool { return strings.Contains(name, "*") })
}
