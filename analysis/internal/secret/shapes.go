package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// This file knows the shapes of harmless values. What goes to a log or a pull request is shown only if it has one.

// Placeholder stands for a reference in text whose shape is judged.
const Placeholder = "x"

// LongestHarmless keeps the patterns away from text that is no single value.
const LongestHarmless = 400

var (
	quantity    = regexp.MustCompile(`^[-+]?\d{1,12}(?:\.\d{1,9})?(?:e[-+]?\d+)? ?(?:%|[A-Za-z]{1,3})?$`)
	moment      = regexp.MustCompile(`^\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?$`)
	ipv4        = regexp.MustCompile(`^\d{1,4}(?:\.\d{1,4}){2,4}(?:[/:]\d{1,5})?$`)
	ipv6OrMAC   = regexp.MustCompile(`^\[?[\da-fA-F]{0,4}(?::[\da-fA-F]{0,4}){2,7}\]?(?:[/:]\d{1,5})?$`)
	version     = regexp.MustCompile(`^(?:\d:)?v?\d{1,8}(?:\.(?:\d{1,8}|[x*]))+((?:[-+~_.][\w.+~*-]*)?)$`)
	hostAndPort = regexp.MustCompile(`^([\w.-]*):(?:\d{1,5}|x)(?:/(?:tcp|udp))?$`)
	mailAddress = regexp.MustCompile(`^([\w.+-]+)@([\w-]+(?:\.[\w-]+)+|localhost)$`)
	plainURL    = regexp.MustCompile(`^[a-z][a-z\d+]*://(?:git@)?(\[[\da-fA-F:]+\]|[\w.-]*)(?::(?:\d{1,5}|x))?(/[^?#]*)?$`)
	gitAddress  = regexp.MustCompile(`^git@([\w.-]+):([\w./-]+)$`)
	image       = regexp.MustCompile(`^([a-z\d][a-z\d._-]*(?::\d{1,5})?(?:/[a-z\d._-]+)*)(?::([\w.-]+))?(?:@sha256:[\da-f]{64})?$`)
	longFlag    = regexp.MustCompile(`^--([a-z][a-z\d-]*)(?:=(.*))?$`)
	nameLetters = regexp.MustCompile(`^[\w.*+~-]*$`)

	// A word is small letters with a few digits, a network interface, capitals, or words run together.
	word = regexp.MustCompile(`^(?:\d{0,4}(?:[a-z]{1,24}\d{0,4}){0,2}|\d{1,12}|(?:en|wl)(?:[a-z]\d{1,3}){1,4}` +
		`|[A-Z]{1,10}\d{0,3}|\d{1,4}[KMGT]i?B?|[a-z]{4,12}(?:URL|IP|ID|DNS|TLS)|[a-z]{0,12}(?:[A-Z]{0,3}[A-Z][a-z]{2,14}|If|On|Of|To|No){1,5}(?:[A-Z]{2,4})?)$`)
	unspeakable = regexp.MustCompile(`(?i)[bcdfghjklmnpqrstvwxz]{8}|^[\da-f]{13,}$|(?:[jqxz].*){4}`)
	hexGroups   = regexp.MustCompile(`(?i)^[\da-f]{4,}(?:-[\da-f]{4,}){2,}$`)
)

// IsHarmless reports whether text is plainly a switch, number, address, name, version, path, image or plain URL,
// or a few of those with commas between them.
func IsHarmless(text string) bool {
	if len(text) > LongestHarmless {
		return false
	}
	if words := strings.Fields(text); len(words) > 1 && all(words, isAddress) {
		return true
	}
	return all(strings.Split(text, ","), func(part string) bool { return hasHarmlessShape(strings.Trim(part, " ")) })
}

func hasHarmlessShape(text string) bool {
	if parts := longFlag.FindStringSubmatch(text); parts != nil {
		return isName(parts[1]) && (parts[2] == "" || IsHarmless(parts[2]) && !IsEntry(parts[1], parts[2]))
	}
	if name, pinned, isPackage := strings.Cut(text, "="); isPackage && isVersion(pinned) {
		return isName(name) && !IsMentioned(name)
	}
	if from, to, isMount := strings.Cut(text, ":/"); isMount && !strings.HasPrefix(to, "/") {
		return (isLocation(from) || ipv4.MatchString(from)) && isPath(strings.TrimSuffix(strings.TrimSuffix(to, ":ro"), ":rw"))
	}
	return len(text) <= 2 || quantity.MatchString(text) || moment.MatchString(text) || isAddress(text) || isVersion(text) ||
		!strings.HasPrefix(text, "-") && isPath(text) || isLocation(text) || isImage(text)
}

func isAddress(text string) bool {
	if parts := hostAndPort.FindStringSubmatch(text); parts != nil {
		return isName(parts[1])
	}
	if parts := mailAddress.FindStringSubmatch(text); parts != nil {
		return all(parts[1:], isName)
	}
	return ipv4.MatchString(text) || ipv6OrMAC.MatchString(text)
}

func isVersion(text string) bool {
	parts := version.FindStringSubmatch(text)
	return parts != nil && isName(parts[1])
}

// isLocation reports whether text is an absolute path, or a URL that is no key in itself.
func isLocation(text string) bool {
	if parts := gitAddress.FindStringSubmatch(text); parts != nil {
		return isName(parts[1]) && isPath(parts[2])
	}
	if parts := plainURL.FindStringSubmatch(text); parts != nil {
		isWebhook := strings.Contains(text, "hook")
		return !isWebhook && (isName(parts[1]) || isAddress(parts[1])) && isPath(parts[2])
	}
	return strings.HasPrefix(text, "/") && isPath(text)
}

func isPath(text string) bool { return all(strings.Split(text, "/"), isName) }

// isImage asks for a repository or a version, since name:word is also how a login is written.
func isImage(text string) bool {
	parts := image.FindStringSubmatch(text)
	if parts == nil || !isPath(strings.Replace(parts[1], ":", "-", 1)) || !isName(parts[2]) {
		return false
	}
	return strings.Contains(parts[1], "/") || isVersion(parts[2]) || slices.Contains([]string{"", "latest", "stable", "alpine"}, parts[2])
}

func isName(text string) bool { return nameLetters.MatchString(text) && !LooksRandom(text) }

// LooksRandom reports whether text has a run of letters and digits that is no word.
func LooksRandom(text string) bool {
	return hexGroups.MatchString(text) || !all(runsOf(text), isWord)
}

func isWord(run string) bool { return word.MatchString(run) && !unspeakable.MatchString(run) }

func runsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func all(texts []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !holds(text) })
}

// MayBeToken reports whether the name of a key, or a comment, holds something that is too long and random for a word.
func MayBeToken(text string) bool {
	const shortest = 8
	isToken := func(run string) bool { return len(run) >= shortest && nameLetters.MatchString(run) && !isWord(run) }
	return IsContent(text) || hexGroups.MatchString(text) || slices.ContainsFunc(runsOf(text), isToken)
}
