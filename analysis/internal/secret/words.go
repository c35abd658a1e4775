package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// This file tells words from generated text.

var (
	// A word is small letters with a few digits, the name of a device, capitals, or words run together.
	word = regexp.MustCompile(`^(?:\d{0,4}(?:[a-z]{1,24}\d{0,4})?|\d{0,4}[a-z]{1,8}\d{1,4}[a-z]{1,8}\d{0,4}|\d{1,12}|(?:en|wl|nvme\d|k8s\d{0,2})(?:[a-z]\d{1,3}){1,4}|[A-Z]{2,4}v\d` +
		`|[A-Z]{1,10}\d{0,3}|\d{1,4}[KMGT]i?B?|[a-z]{4,12}(?:URL|IP|ID|DNS|TLS)|[a-z]{0,12}(?:[A-Z]{0,3}[A-Z][a-z]{2,14}|If|On|Of|To|No){1,5}(?:[A-Z]{2,6})?)$`)
	unspeakable = regexp.MustCompile(`(?i)[bcdfghjklmnpqrstvwxz]{8}|(?:[jqxz].*){4}`)
	hexGroups   = regexp.MustCompile(`(?i)^[\da-f]{4,}(?:-[\da-f]{4,}){2,}$`)
)

// followers holds, for each letter from a to z, the letters that often follow it in English and in the names of settings.
var followers = [...]string{
	"bcdfgiklmnprstuvxy", "aeijlorsu", "acehikloprstuy", "abcdefgilmnoprsuvy", "abcdefghiklmnopqrstuvwxy", "aefilorstuy", "aeghilmnorsu",
	"aeiorstuy", "abcdefgklmnoprstvxz", "aeou", "aeilnsu", "acdefilopstuvy", "abdeimopqstuy", "abcdefgiklmnorstuvy", "abcdefgiklmnoprstuvwx",
	"acdeghiloprstuy", "lu", "abcdefgiklmnoprstuvwy", "acdefhiklmnopqstuwy", "acdefghilmnoprstuwy", "abcdefgilmnoprstx", "aeio", "aehilnors",
	"aceilptxy", "imnpst", "aeio",
}

// shortestToken is the length from which a run of letters can be told from a word.
const shortestToken = 8

// LooksRandom reports whether text has a run of letters and digits that is no word.
func LooksRandom(text string) bool {
	return strings.Count(text, "-") > 1 && hexGroups.MatchString(text) || !all(runsOf(text), isWord)
}

func isWord(run string) bool {
	if len(run) < shortestToken {
		return consistsOf(run, "abcdefghijklmnopqrstuvwxyz") || word.MatchString(run)
	}
	isHex := consistsOf(run, "0123456789abcdef") && (len(run) > 12 || !consistsOf(run, "0123456789"))
	return !isHex && !hasOddPairs(run) && word.MatchString(run) && !unspeakable.MatchString(run)
}

func consistsOf(text, characters string) bool { return strings.Trim(text, characters) == "" }

// hasOddPairs allows one odd pair of letters, and more in a long run, where words may be joined.
func hasOddPairs(run string) bool {
	odd := 0
	for i := 1; i < len(run); i++ {
		first := byte(unicode.ToLower(rune(run[i-1])))
		if isLower(first) && isLower(run[i]) && strings.IndexByte(followers[first-'a'], run[i]) < 0 {
			odd++
		}
	}
	return odd > max(1, len(run)/9)
}

func runsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// MayBeToken reports whether the name of a key, or a comment, holds something that is too long and random for a word.
func MayBeToken(text string) bool {
	isToken := func(run string) bool {
		return len(run) >= shortestToken && nameLetters.MatchString(run) && !isWord(run)
	}
	return IsContent(text) || hexGroups.MatchString(text) || slices.ContainsFunc(runsOf(text), isToken)
}

// IsInKey reports whether the name of a key is a token, or holds a secret.
func IsInKey(name string) bool { return MayBeToken(name) || HasTakenInSecret(name) }

// HasTakenInSecret reports whether the name of a key has its secret in it, for want of a space after the colon.
func HasTakenInSecret(name string) bool {
	key, value, hasColon := strings.Cut(name, ":")
	return hasColon && IsEntry(key, value)
}
