package secret

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// A clue is what the name of a key says about its value.
type clue uint8

// The clues, from the weakest.
const (
	noClue clue = iota
	// namesSecret is a key such as secret_name or hash_type.
	namesSecret
	// locatesSecret is one such as key_file or token_ttl, whose value is a place, a number or a switch.
	locatesSecret
	// secretIfDigits is pin, which for apt is a rule.
	secretIfDigits
	// maybeSecret is key or hash, which are words for harmless things too.
	maybeSecret
	surelySecret
)

var (
	sureEndings = []string{
		"password", "passwd", "passphrase", "passcode", "token", "secret", "credential", "keyring", "pwd", "pw", "psk",
		"pswd", "passw", "pasword", "passwort", "preshared", "pass", "cookie", "community", "communities", "webhook", "secretid",
	}
	sureWords    = []string{"pin", "otp", "totp", "cred", "psw", "hmac", "dsn", "authorization", "bearer", "pepper", "kek"}
	vagueEndings = []string{"key", "hash"}
	// settingEndings are of keys that hold a secret if they hold a bare word.
	settingEndings = []string{"auth", "auth_string", "authentication", "authentication_string", "md5", "jwt", "_salt"}
	innocentWords  = []string{"monkey", "bypass", "compass", "overpass"}
	namingWords    = []string{"name", "filename", "type", "format", "algorithm", "method", "mode", "usage", "provider", "driver"}
	locatingWords  = []string{
		"url", "uri", "file", "path", "dir", "directory", "location", "server", "host", "address", "port", "endpoint",
		"size", "length", "bit", "ttl", "timeout", "expiration", "lifetime", "interval", "count", "version", "enabled", "auth", "authentication",
	}
)

// endingsByLetter is indexed by a word's last letter, since every key of a model is asked about.
var endingsByLetter = func() (table ['z' + 1][]string) {
	for _, ending := range slices.Concat(sureEndings, sureWords, vagueEndings) {
		last := ending[len(ending)-1]
		table[last] = append(table[last], ending)
	}
	return table
}()

// clueOf goes by the words of a name, so that keystone and hashicorp say nothing.
func clueOf(name string) clue {
	found, last := noClue, ""
	for word := range wordsOf(name) {
		// What follows in passwords_by_host says how they are filed, and not what they are.
		if found != noClue && (word == "by" || word == "per") {
			return found
		}
		found, last = max(found, clueOfWord(word)), word
	}
	switch {
	case hasSuffixFold(name, "basic_auth") || hasSuffixFold(name, "auth_users") || hasSuffixFold(name, "auth_salt"):
		return max(found, maybeSecret)
	case found == noClue && slices.ContainsFunc(settingEndings, func(ending string) bool { return hasSuffixFold(name, ending) }):
		// Most often a mapping of settings, or a switch.
		return locatesSecret
	case found == noClue:
		return noClue
	case hasSuffixFold(name, "proxy_pass"):
		return maybeSecret
	}
	isLast := func(word string) bool { return strings.EqualFold(last, word) || strings.EqualFold(last, word+"s") }
	switch {
	case slices.ContainsFunc(namingWords, isLast):
		return namesSecret
	case slices.ContainsFunc(locatingWords, isLast):
		return locatesSecret
	}
	return found
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}

func clueOfWord(word string) clue {
	if len(word) < 2 {
		return noClue
	}
	// Capitals may run words together.
	if strings.Contains(word, "PASSWORD") || strings.HasPrefix(word, "SECRET") {
		return surelySecret
	}
	if isUpper(word[0]) {
		word = strings.ToLower(word)
	}
	found := clueOfEnding(word)
	if singular, isPlural := strings.CutSuffix(word, "s"); isPlural {
		found = max(found, clueOfEnding(singular))
	}
	return found
}

func clueOfEnding(word string) clue {
	for _, ending := range endingsByLetter[word[len(word)-1]] {
		switch {
		case !strings.HasSuffix(word, ending) || slices.ContainsFunc(innocentWords, func(innocent string) bool { return strings.HasSuffix(word, innocent) }):
		case word == "pin":
			return secretIfDigits
		case slices.Contains(vagueEndings, ending):
			return maybeSecret
		case word == ending || slices.Contains(sureEndings, ending):
			return surelySecret
		}
	}
	return noClue
}

// wordsOf yields the runs of letters in a name, which also end where a capital follows a small letter.
func wordsOf(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := 0; start < len(name); {
			end := start
			for end < len(name) && isUpper(name[end]) {
				end++
			}
			for end < len(name) && isLower(name[end]) {
				end++
			}
			if end > start && !yield(name[start:end]) {
				return
			}
			start = max(end, start+1)
		}
	}
}

// IsMentioned reports whether text has a word for a secret in it.
func IsMentioned(text string) bool { return clueOf(text) != noClue }

// IsNamedIn reports whether any word of a text surely stands for a secret.
func IsNamedIn(text string) bool {
	for word := range wordsOf(text) {
		if clueOfWord(word) == surelySecret {
			return true
		}
	}
	return false
}

// IsKey reports whether a key's name alone makes whatever it holds secret.
func IsKey(name string) bool { return clueOf(name) == surelySecret }

// IsFile reports whether the name of a file or of its folder says that it holds secrets. path has slashes.
func IsFile(path string) bool {
	for word := range wordsOf(path) {
		isWord := func(other string) bool { return strings.EqualFold(word, other) }
		if slices.ContainsFunc([]string{"secrets", "passwords", "credentials"}, isWord) {
			return true
		}
	}
	return strings.Contains("/"+path, "/secret.")
}

// IsPath reports whether a path of keys leads into a secret, whatever is at its end.
func IsPath(path []string) bool {
	for i, name := range path {
		if found := clueOf(name); found == surelySecret || found == maybeSecret && i < len(path)-1 {
			return true
		}
	}
	return false
}

// IsEntry reports whether a key makes the given text secret. References in the text stand as Placeholder.
func IsEntry(name, text string) bool {
	switch clueOf(name) {
	case noClue:
		return false
	case namesSecret:
		return !IsHarmless(text)
	case locatesSecret:
		return !IsHarmless(text) || isBareWord(text)
	case secretIfDigits:
		return strings.Trim(text, "0123456789") == ""
	case maybeSecret:
		return !isLocation(text) && !kubernetesLabel.MatchString(text)
	default:
		return !isSwitch(name, text)
	}
}

var kubernetesLabel = regexp.MustCompile(`^(?:[a-z-]+\.)*(?:kubernetes|k8s)\.io/[a-zA-Z-]+$`)

// IsCommonplace reports whether a value is no secret in itself, although it stands among some or stands in for one.
// name is its own key.
func IsCommonplace(name, text string) bool {
	isPlace := slices.ContainsFunc([]string{"host", "address", "port"}, func(word string) bool { return hasSuffixFold("_"+name, "_"+word) })
	return strings.EqualFold(text, "none") || ipv4.MatchString(text) || isPlace && IsHarmless(text)
}

// isSwitch is for a key such as use_token. Under a plain password, YAML's yes may well be the password.
func isSwitch(name, text string) bool {
	if text != "True" && text != "False" {
		return false
	}
	verbs := []string{"use", "enable", "disable", "allow", "require", "is", "has", "automount"}
	words := slices.Collect(wordsOf(name))
	return len(words) > 0 && slices.Contains(verbs, words[0])
}

func isBareWord(text string) bool {
	// One slash may part a user from a password.
	isPlace := strings.ContainsAny(text, ".:") || strings.HasPrefix(text, "/") || strings.Count(text, "/") > 1
	return !isPlace && !quantity.MatchString(text) && !slices.Contains([]string{"", Placeholder, "True", "False", "None", "yes", "no"}, text)
}

// AnnouncesSecret reports whether the argument that follows this one on a command line may be a secret.
func AnnouncesSecret(argument string) bool {
	isShortFlag := len(argument) == 2 && argument[0] == '-'
	isName := !strings.ContainsAny(argument, " /=") && (strings.HasPrefix(argument, "-") || !strings.Contains(argument, "."))
	isAuthFlag := strings.HasPrefix(argument, "--") && strings.HasSuffix(argument, "auth")
	return isShortFlag || isAuthFlag || isName && clueOf(argument) >= maybeSecret
}

// SetsSecretOfUser reports whether an argument is a command such as change_password, which takes a user and then a secret.
func SetsSecretOfUser(argument string) bool {
	verb, rest, _ := strings.Cut(strings.ReplaceAll(argument, "-", "_"), "_")
	return (verb == "change" || verb == "set") && IsKey(rest) || verb == "add" && rest == "user"
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
