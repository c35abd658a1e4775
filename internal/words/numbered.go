package words

import "strings"

// WithoutDigits returns what the names of a numbered series have in common.
func WithoutDigits(name string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, name)
}

// AreNumberedAlike reports whether two names differ at most in their digits, as node01 and node02 do.
func AreNumberedAlike(a, b string) bool { return WithoutDigits(a) == WithoutDigits(b) }
