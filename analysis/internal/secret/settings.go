package secret

import (
	"regexp"
	"strings"
)

// This file finds the secrets in a text that is a file of settings, a command line or an address.

// settingForms each match a name, and then the value that it is given.
var settingForms = []struct {
	pattern *regexp.Regexp
	// weakest is the least that the name must say.
	weakest clue
}{
	{regexp.MustCompile(`(?:^|[\s;])-{0,2}([A-Za-z][\w.-]*)=["']?([^\s"';]+)`), maybeSecret},
	{regexp.MustCompile(`(?m)^[ \t]*([A-Za-z][\w.-]*) += *["']?([^\s"';]+)`), maybeSecret},
	{regexp.MustCompile(`<(\w+)>\s*([^\s<]+)`), surelySecret},
	{regexp.MustCompile(`(?m)(?:^|\s)-{0,2}([A-Za-z][\w-]*) +["']?([^\s"';-][^\s"';]*)["';]*[ \t\r]*$`), surelySecret},
}

// hasSecretSetting reports whether a text gives a value to a name that would make it secret as a key.
func hasSecretSetting(text string) bool {
	if !strings.ContainsAny(text, "= >") || !IsMentioned(text) {
		return false
	}
	for _, form := range settingForms {
		for _, match := range form.pattern.FindAllStringSubmatch(text, -1) {
			name, value := match[1], match[2]
			isLiteral := !strings.ContainsAny(value[:1], "$%{/")
			if isLiteral && clueOf(name) >= form.weakest && IsEntry(name, value) {
				return true
			}
		}
	}
	return false
}

var driverLogin = regexp.MustCompile(`^[^\s:@]+:\S+@(?:tcp|unix)\(`)

// isDriverLogin is for a database driver's address, which has no scheme.
func isDriverLogin(text string) bool {
	return strings.Contains(text, "@") && strings.Contains(text, "(") && driverLogin.MatchString(text)
}

var webhook = regexp.MustCompile(`https://[^\s$]*hook[^\s$]*/[\w-]{20,}`)

func isWebhook(text string) bool { return strings.Contains(text, "hook") && webhook.MatchString(text) }
