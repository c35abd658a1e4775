package sls

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// A matcher says which machines a target is for: those for which every term of any one clause holds.
// A term is spelled as in a compound matcher, and is a glob on the machine's name if it has no @.
type matcher [][]string

// prefixes holds how a compound matcher spells each other kind.
var prefixes = map[string]string{
	"grain": "G@", "grain_pcre": "P@", "pcre": "E@", "list": "L@", "pillar": "I@", "pillar_pcre": "J@", "ipcidr": "S@", "nodegroup": "N@",
}

// opaque starts a term that is only known to be equal to itself.
const opaque = "?@"

// negation starts a term that holds where the rest of it does not.
const negation = "not "

var bracket = regexp.MustCompile(`(?:^| )[()](?: |$)`)

// impliedAnd matches a not after a term, which Salt reads as and not.
var impliedAnd = regexp.MustCompile(`(?: and)? not `)

func parseMatcher(kind, text string) (m matcher) {
	switch {
	case jinja.HasPlaceholder(text), kind == "compound" && bracket.MatchString(text):
		return matcher{{opaque + text}}
	case kind != "compound" && kind != "glob":
		text = cmp.Or(prefixes[kind], opaque) + text
	}
	for clause := range strings.SplitSeq(text, " or ") {
		clause = impliedAnd.ReplaceAllLiteralString(clause, " and "+negation)
		names, isList := strings.CutPrefix(clause, "L@")
		if !isList || strings.Contains(clause, " and ") {
			m = append(m, strings.Split(clause, " and "))
			continue
		}
		for name := range strings.SplitSeq(names, ",") {
			m = append(m, []string{strings.TrimSpace(name)})
		}
	}
	return m
}

func isGlob(term string) bool { return !strings.ContainsAny(term, "@ ") }
func isName(term string) bool { return !strings.ContainsAny(term, "@ *?[") }

// name returns the one machine that the matcher is for, or "".
func (m matcher) name() string {
	if len(m) == 1 && len(m[0]) == 1 && isName(m[0][0]) {
		return m[0][0]
	}
	return ""
}

// covers reports whether the matcher is certainly for every machine that another is for.
func (m matcher) covers(other matcher) bool {
	return all(other, func(narrow []string) bool {
		return slices.ContainsFunc(m, func(wide []string) bool {
			return all(wide, func(term string) bool {
				return slices.ContainsFunc(narrow, func(given string) bool { return follows(given, term) })
			})
		})
	})
}

// mayMeet is false if no machine can fit both matchers.
func (m matcher) mayMeet(other matcher) bool {
	return !all(m, func(one []string) bool {
		return all(other, func(another []string) bool {
			return slices.ContainsFunc(one, func(a string) bool {
				return slices.ContainsFunc(another, func(b string) bool { return excludes(a, b) || excludes(b, a) })
			})
		})
	})
}

// follows reports whether a term holds wherever a given one does.
func follows(given, term string) bool {
	switch pattern, isRegexp := strings.CutPrefix(term, "E@"); {
	case term == given || term == "*" || term == "E@.*":
		return true
	case strings.HasPrefix(term, negation):
		return excludes(given, strings.TrimPrefix(term, negation))
	case isRegexp && isName(given):
		// Go refuses what only Python knows, such as lookahead.
		fits, _ := regexp.MatchString("^(?:"+pattern+")", given)
		return fits
	}
	// Only a star takes in the wildcards of another glob.
	return isGlob(term) && isGlob(given) && (isName(given) || !strings.ContainsAny(term+given, "?[")) && reclass.Fits(term, given)
}

// excludes reports whether a term certainly fails wherever a given one holds.
func excludes(given, term string) bool {
	if positive, isNegated := strings.CutPrefix(term, negation); isNegated {
		return follows(given, positive)
	}
	if !isGlob(given) || !isGlob(term) {
		return false
	}
	if isName(given) {
		return !reclass.Fits(term, given)
	}
	a, b := fixedStart(given), fixedStart(term)
	return !strings.HasPrefix(a, b) && !strings.HasPrefix(b, a)
}

func fixedStart(glob string) string { return glob[:strings.IndexAny(glob+"*", "*?[")] }

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
