package secret

import (
	"regexp"
	"slices"
	"strings"
)

// This file finds the secrets in a text that is a file of settings, a command line or an address.

// SpeaksOfSecret reports whether a text of several words may have a secret somewhere in it, in whatever syntax:
// it has a word such as password, or one such as key together with something random. So does any that holds a token.
func SpeaksOfSecret(text string) bool {
	if holdsToken(text) || strings.Count(text, ":") >= 4 && pgpassLine.MatchString(text) {
		return true
	}
	if !strings.ContainsAny(text, " \n=:>") {
		return false
	}
	words, strongest := holdsNone.ReplaceAllString(text, " "), noClue
	for word := range wordsOf(words) {
		strongest = max(strongest, clueOfWord(word))
		if strings.EqualFold(word, "auth") {
			strongest = max(strongest, maybeSecret)
		}
	}
	return (strongest == surelySecret || strongest == maybeSecret && MayBeToken(words)) && !IsHarmless(text)
}

var (
	pgpassLine = regexp.MustCompile(`(?m)^[^\s:]+:(?:\d{4,5}|\*):[^\s:]+:[^\s:]+:\S+$`)
	longRun    = regexp.MustCompile(`[A-Za-z\d]{20,}`)
	// passwordPlace matches what follows a short flag, and what stands between a user and a host.
	passwordPlace = regexp.MustCompile(`(?: -[A-Za-z] +["']?|^[\w.-]+:)([^\s"'@/]+)@?`)
)

// holdsToken reports whether a text has something random that is too mixed for a checksum, or stands where a password would.
func holdsToken(text string) bool {
	isMixed := func(run string) bool {
		return run != strings.ToLower(run) && run != strings.ToUpper(run) && LooksRandom(run)
	}
	if text == strings.ToLower(text) && !strings.Contains(text, "@") {
		return false
	}
	return slices.ContainsFunc(longRun.FindAllString(text, -1), isMixed) ||
		slices.ContainsFunc(passwordPlace.FindAllStringSubmatch(text, -1), func(match []string) bool {
			return isMixed(match[1]) || strings.HasSuffix(match[0], "@") && match[0][0] != ' ' && !strings.Contains(text, "@sha256:")
		})
}

// holdsNone matches a path, a plain URL, a variable, and a flag without a value.
var holdsNone = regexp.MustCompile(`(?:^|[\s="'])/[\w./-]+|https?://[^\s?@]+(?:\s|$)|\$\w+|--[\w-]+(?: +--|$)`)

// setting matches a name and its value, as an environment or a file of settings has them.
var setting = regexp.MustCompile(`(?m)(?:^|[\s;,&?])-{0,2}([A-Za-z][\w.-]*)(?:=| += +)["']?([^\s"';,&]+)`)

// hasSecretSetting reports whether a text gives a value to a name that would make it secret as a key.
func hasSecretSetting(text string) bool {
	if !strings.Contains(text, "=") || !IsMentioned(text) {
		return false
	}
	for _, match := range setting.FindAllStringSubmatch(text, -1) {
		name, value := match[1], match[2]
		isLiteral := !strings.ContainsAny(value[:1], "$%{/")
		if isLiteral && clueOf(name) >= maybeSecret && IsEntry(name, value) {
			return true
		}
	}
	return false
}

var driverLogin = regexp.MustCompile(`^[^\s:@]+:\S+@(?:tcp|unix)\(|(?:^|[\s:])\w+/[^\s/@:]+@/{0,2}[\w.-]+:\d{4}\b`)

// isDriverLogin is for the addresses of Go's and Oracle's database drivers, which are no URLs.
func isDriverLogin(text string) bool {
	return strings.Contains(text, "@") && driverLogin.MatchString(text)
}

var webhook = regexp.MustCompile(`https://[^\s$]*hook[^\s$]*/[\w-]{20,}`)

func isWebhook(text string) bool { return strings.Contains(text, "hook") && webhook.MatchString(text) }
