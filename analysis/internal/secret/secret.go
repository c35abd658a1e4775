// Package secret decides which values must not be shown.
package secret

import (
	"regexp"
	"strings"
)

// Mask is shown in place of a secret.
const Mask = "<hidden>"

var assignment = regexp.MustCompile(`(?i)(?:(?:password|passwd|secret|token|(?:secret|api|access|private)[_-]?key)["']?[ \t]*[=:][ \t]*["']?[^\s"'$%{/]` +
	`|--(?:password|secret|token) +["']?[^\s"'$%{/-])`)

// login matches a password, which may have a slash in it where a port would not, or a user name as long as a token.
var login = regexp.MustCompile(`^[^/@:]*:(?:[^/@]*|\d*[^\d/@$][^@]*)@|^[\w-]{20,}@`)

// IsContent reports whether text is secret whatever its key: a PEM block, a URL with a password in it, or a script
// or command line that sets a password.
func IsContent(text string) bool {
	if strings.Contains(text, "-----BEGIN ") || strings.ContainsAny(text, `= "`) && assignment.MatchString(text) {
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
