// Package secret decides which values must not be shown.
package secret

import (
	"regexp"
	"slices"
	"strings"
)

// Mask is shown in place of a secret.
const Mask = "<hidden>"

// IsKey reports whether a key's name says that its value is secret.
// It goes by words, so that keystone and hashicorp stay visible.
func IsKey(name string) bool {
	start := 0
	for i := 0; i <= len(name); i++ {
		switch {
		case i < len(name) && isLower(name[i]):
		case i == len(name) || !isUpper(name[i]):
			if isSecretWord(name[start:i]) {
				return true
			}
			start = i + 1
		case i > start && isLower(name[i-1]):
			if isSecretWord(name[start:i]) {
				return true
			}
			start = i
		}
	}
	return false
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// secretEndings is indexed by a word's last letter, since every key of a model is asked about.
var secretEndings = func() (table ['z' + 1][]string) {
	for _, ending := range []string{"password", "passwd", "passphrase", "token", "secret", "key", "hash", "credential", "keyring", "pwd", "pw", "psk"} {
		table[ending[len(ending)-1]] = append(table[ending[len(ending)-1]], ending)
	}
	return table
}()

func isSecretWord(word string) bool {
	if len(word) < 2 {
		return false
	}
	if isUpper(word[0]) {
		word = strings.ToLower(word)
	}
	if strings.HasSuffix(word, "pass") || word == "monkey" {
		return !slices.Contains([]string{"monkey", "bypass", "compass", "overpass"}, word)
	}
	word = strings.TrimSuffix(word, "s")
	for _, ending := range secretEndings[word[len(word)-1]] {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}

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
		if _, rest, found = strings.Cut(rest, "://"); !found {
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
