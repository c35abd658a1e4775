// Package suggest finds the names that a mistyped one was probably meant to be.
package suggest

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestName keeps the quadratic comparison away from text that is no name.
const longestName = 200

// Nearest returns the one name that is close enough to be a slip of the fingers, or "".
func Nearest(name string, candidates iter.Seq[string]) string {
	if near := within(name, candidates, min(max(len(name)/3, 1), 2)); len(near) > 0 {
		return near[0]
	}
	return ""
}

// Several returns up to three names that resemble name or contain it, nearest first.
func Several(name string, candidates iter.Seq[string]) []string {
	near := within(name, candidates, max(len(name)/3, 2))
	for candidate := range candidates {
		if strings.Contains(candidate, name) && !slices.Contains(near[:min(len(near), 3)], candidate) {
			near = append(near, candidate)
		}
	}
	return near[:min(len(near), 3)]
}

func within(name string, candidates iter.Seq[string], maxDistance int) []string {
	if len(name) > longestName {
		return nil
	}
	plain := func(text string) string { return strings.ReplaceAll(strings.ToLower(text), "-", "_") }
	wanted := plain(name)
	distances := map[string]int{}
	var near []string
	for candidate := range candidates {
		if _, seen := distances[candidate]; seen || candidate == name || max(len(name)-len(candidate), len(candidate)-len(name)) > maxDistance {
			continue
		}
		if distance := distanceOf(wanted, plain(candidate)); distance <= maxDistance {
			distances[candidate] = distance
			near = append(near, candidate)
		}
	}
	slices.SortFunc(near, func(a, b string) int { return cmp.Or(distances[a]-distances[b], strings.Compare(a, b)) })
	return near
}

// distanceOf counts two swapped neighbours as one slip.
func distanceOf(a, b string) int {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			if a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
				return 1
			}
			break
		}
	}
	return levenshtein.ComputeDistance(a, b)
}
