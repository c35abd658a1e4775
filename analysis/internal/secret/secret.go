// Package secret decides which values must not be shown.
package secret

import (
	"regexp"
	"slices"
	"strings"
)

// Mask is shown in place of a secret.
const Mask = "<hidden>"

// passwordFollows matches what stands before a password in a script, a header or a command line.
const passwordFollows = `(?:(?:password|passwd|_pass|_pwd|secret|token|(?:secret|api|access|private)[_-]?key)["']?[ \t]*[=:][ \t]*` +
	`|--[\w-]*(?:password|secret|token|(?:api|access)-key) +|\blogin [^\n|;]*?-p +|authorization: *(?:bearer|basic|token) +|sshpass +-p *|rabbitmqctl +add_user +\S+ +|redis-cli [^\n|;]*?-a +|\bauth +\w+:|identified +(?:with +\w+ +)?by +` +
	`|\bmysql\w*(?: [^\n|;]*?)?(?-i: -p)|\bcurl [^\n|;]*?(?-i:-u|--user) +["']?[^\s:]+:)["']?`

var (
	assignment = regexp.MustCompile(`(?i)` + passwordFollows + `(?:[^\s"'$%{/-]|\B-[^\s-])|\w:\S+ *\| *(?:sudo )?chpasswd`)
	awaiting   = regexp.MustCompile(`(?i)` + passwordFollows + `$`)
)

// AwaitsPassword reports whether what comes right after a text is a password.
func AwaitsPassword(text string) bool { return mayAssign(text) && awaiting.MatchString(text) }

var assigningWords = []string{"pass", "pwd", "secret", "token", "key", "authorization", "mysql", "curl", "identified", "login", "redis-cli", "rabbitmqctl", "auth "}

// mayAssign keeps the patterns away from most values.
func mayAssign(text string) bool {
	if !strings.ContainsAny(text, `= "`) {
		return false
	}
	lower := strings.ToLower(text)
	return slices.ContainsFunc(assigningWords, func(word string) bool { return strings.Contains(lower, word) })
}

// login matches a password, which may have a slash in it where a port would not, or a user name as long as a token.
var login = regexp.MustCompile(`^[^/@:]*:(?:[^/@]*|\d*[^\d/@$][^@]*)@|^[\w-]{20,}@`)

var (
	kapitanReference = regexp.MustCompile(`\?\{[\w${}:]+:`)
	wholeReference   = regexp.MustCompile(`^\?\{\S+\}$`)
)

// IsAddress reports whether text is nothing but Kapitan's ?{…}, which says where a secret is kept.
func IsAddress(text string) bool {
	return strings.HasPrefix(text, "?{") && wholeReference.MatchString(text)
}

// IsContent reports whether text is secret whatever its key: a PEM block, one of Kapitan's ?{…}, a URL with a password
// in it, or a script or command line that sets a password.
func IsContent(text string) bool {
	if strings.Contains(text, "?{") && kapitanReference.MatchString(text) {
		return true
	}
	if strings.Contains(text, "-----BEGIN ") || mayAssign(text) && assignment.MatchString(text) {
		return true
	}
	if hasSecretSetting(text) || isDriverLogin(text) || isWebhook(text) {
		return true
	}
	for rest := text; ; {
		var found bool
		_, rest, found = strings.Cut(rest, "://")
		if !found {
			return false
		}
		authority := rest
		if end := strings.IndexAny(rest, " \n"); end >= 0 {
			authority = rest[:end]
		}
		if strings.Contains(authority, "@") && login.MatchString(authority) {
			return true
		}
	}
}

var embedded = regexp.MustCompile(`://[^/@:\s]*:([^@\s]+)@|(?i:password|passwd|secret|token)["']?[ \t]*[=: ][ \t]*["']?([^\s"'&;,]+)`)

// Embedded returns the passwords in a text for which IsContent holds.
func Embedded(text string) (passwords []string) {
	for _, match := range embedded.FindAllStringSubmatch(text, -1) {
		passwords = append(passwords, match[1]+match[2])
	}
	return passwords
}
