package secret

import (
	"regexp"
	"slices"
	"strings"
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
	hostAndPort = regexp.MustCompile(`^([\w.-]*):(?:\d{1,5}|x)(?::\d{1,5})?(?:/(?:tcp|udp))?$`)
	mailAddress = regexp.MustCompile(`^([\w.+-]+)@([\w-]+(?:\.[\w-]+)+|localhost)$`)
	plainURL    = regexp.MustCompile(`^(?:[a-z][a-z\d+]*://(?:git@)?|ssh://[a-z]{1,12}@)(\[[\da-fA-F:]+\]|[\w.-]*)(?::(?:\d{1,5}|x))?(/[^?#]*)?$`)
	gitAddress  = regexp.MustCompile(`^git@([\w.-]+):([\w./-]+)$`)
	image       = regexp.MustCompile(`^([a-z\d][a-z\d._-]*(?::\d{1,5})?(?:/[a-z\d._-]+)*)(?::([\w.-]+))?(?:@sha256:[\da-f]{64})?$`)
	longFlag    = regexp.MustCompile(`^--([a-z][a-z\d-]*)(?:=(.*))?$`)
	nameLetters = regexp.MustCompile(`^[\w.*+~-]*$`)
	commit      = regexp.MustCompile(`^[\da-f]{7,40}$`)
	usualTag    = regexp.MustCompile(`^(?:|latest|stable|(?:\d{1,2}-)?(?:alpine|slim|trusty|xenial|bionic|focal|jammy|jessie|stretch|buster))$`)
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
	isAnnounced := false
	for part := range strings.SplitSeq(text, ",") {
		part = strings.Trim(part, " ")
		if isAnnounced || !hasHarmlessShape(part) {
			return false
		}
		isAnnounced = strings.HasPrefix(part, "-") && AnnouncesSecret(part)
	}
	return true
}

// IsPlainText is IsHarmless for text of several words, each of which is judged by itself. A word may also be a
// harmless setting, as in LEVEL=debug.
func IsPlainText(text string) bool {
	if IsHarmless(text) {
		return true
	}
	followsShortFlag := false
	for word := range strings.FieldsSeq(text) {
		word = strings.Trim(word, punctuation)
		mayBeArgument := followsShortFlag && !strings.HasPrefix(word, "-") && !isLocation(word) && !isAddress(word)
		if mayBeArgument || !IsHarmless(word) && !isHarmlessSetting(word) {
			return false
		}
		followsShortFlag = len(word) == 2 && word[0] == '-'
	}
	return true
}

// punctuation may stand around a word.
const punctuation = `"'()[]{},.:;!?`

func isHarmlessSetting(text string) bool {
	name, value, isSetting := strings.Cut(text, "=")
	value = strings.Trim(value, punctuation)
	return isSetting && isPath(name) && IsHarmless(value) && !IsEntry(name, value)
}

func hasHarmlessShape(text string) bool {
	if parts := longFlag.FindStringSubmatch(text); parts != nil {
		return isName(parts[1]) && (parts[2] == "" || IsHarmless(parts[2]) && !IsEntry(parts[1], parts[2]))
	}
	if name, pinned, isPackage := strings.Cut(text, "="); isPackage && isVersion(pinned) {
		return isName(name) && !IsMentioned(name)
	}
	if from, to, isMount := strings.Cut(text, ":/"); isMount && !strings.HasPrefix(to, "/") && !ipv6OrMAC.MatchString(text) {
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
	if parts == nil || !isPath(strings.Replace(parts[1], ":", "-", 1)) {
		return false
	}
	tag := parts[2]
	return strings.Contains(parts[1], "/") && (isName(tag) || commit.MatchString(tag)) || isVersion(tag) || usualTag.MatchString(tag)
}

func isName(text string) bool { return nameLetters.MatchString(text) && !LooksRandom(text) }

func all(texts []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !holds(text) })
}
