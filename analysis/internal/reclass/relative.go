package reclass

import "strings"

// AbsoluteName returns the class that an entry names when the given class or node lists it.
func AbsoluteName(includer, entry string) string { return absoluteName(includer, entry) }

// SpellLike returns the entry by which includer names a class: with the leading dots of a former entry if those
// still lead there, and else in full.
func SpellLike(former, includer, class string) string {
	dots := former[:len(former)-len(strings.TrimLeft(former, "."))]
	if below, isBelow := strings.CutPrefix(class, absoluteName(includer, dots)); isBelow {
		return dots + below
	}
	return class
}
