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
	var letters letterCounts
	for i := range len(name) {
		letters[letterIndex(name[i])]++
	}
	distances := map[string]int{}
	var near []string
	for candidate := range candidates {
		if max(len(name)-len(candidate), len(candidate)-len(name)) > maxDistance || lettersApart(letters, candidate) > 2*maxDistance {
			continue
		}
		if _, seen := distances[candidate]; seen || candidate == name {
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

// letterCounts is a cheap first test: each slip changes at most two of the counts.
type letterCounts [32]int16

func letterIndex(c byte) byte {
	if c == '-' {
		c = '_'
	}
	return c % 32
}

func lettersApart(counts letterCounts, other string) (apart int) {
	for i := range len(other) {
		counts[letterIndex(other[i])]--
	}
	for _, count := range counts {
		apart += int(max(count, -count))
	}
	return apart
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

// DidYouMean returns the end of a message that suggests some names, or "" if there are none.
func DidYouMean(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "; did you mean " + strings.Join(names, " or ") + "?"
}

// IsOneSlip reports whether two names differ by one letter that is added, changed or swapped with its neighbour.
// Names that differ by a digit, as those of hosts do, are not slips of each other.
func IsOneSlip(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	isSwap := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return (isSwap || max(len(a), len(b)) == 1) && !strings.ContainsAny(a+b, "0123456789")
}
