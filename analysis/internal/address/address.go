// Package address recognises text that is meant as an IP address or range, and is none.
package address

import (
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

var (
	addressKey = regexp.MustCompile(`(?i)(?:^|[_.-])(?:addr|address|addresses|v?ips?|ipv[46]|hosts?|net|networks?|subnets?|cidrs?|ranges?|gateway|netmask|dns|(?:name)?servers?)\d*$`)
	versionKey = regexp.MustCompile(`(?i)version|release|revision|build|image|(?:^|[_-])(?:ver|tag|oid)s?(?:$|[_-])`)
	private    = regexp.MustCompile(`^(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.`)
	// Fewer than four parts may be a prefix that a reference completes.
	fourParts  = regexp.MustCompile(`^\d+(?:\.\d*){3,}(?:/\d*)?$`)
	threeParts = regexp.MustCompile(`^\d+\.\d+\.\d+(?:/\d+)?$`)
	withComma  = regexp.MustCompile(`^\d+(?:[.,]\d+){3}(?:/\d+)?$`)
	colons     = regexp.MustCompile(`^[0-9a-fA-F:]*::[0-9a-fA-F:]*(?:/\d+)?$`)
	endpoint   = regexp.MustCompile(`^(?:[a-z]+://([\d.]+)(?::\d+)?(?:/.*)?|([\d.]+):\d+)$`)
)

// IsKey reports whether a key's name says that it holds an address.
func IsKey(key string) bool { return addressKey.MatchString(key) }

// Fault says why the text under a key is no address, or returns "" if it is one or is not meant as one.
// The answer holds no part of the text.
func Fault(key, text string) string {
	if isValid(text) {
		return ""
	}
	if parts := endpoint.FindStringSubmatch(text); parts != nil {
		return Fault("address", parts[1]+parts[2])
	}
	switch {
	case fourParts.MatchString(text) && !strings.HasSuffix(text, "."):
		if IsKey(key) || private.MatchString(text) && !versionKey.MatchString(key) {
			return faultOfIPv4(text)
		}
	case threeParts.MatchString(text):
		if strings.HasSuffix(key, "address") || IsKey(key) && strings.Contains(text, "/") {
			return faultOfIPv4(text)
		}
	case withComma.MatchString(text) && strings.Count(text, ",") == 1 && IsKey(key):
		return "it has a comma for a dot"
	case colons.MatchString(text) && IsKey(key) && !strings.HasPrefix(text, ":::"):
		return "it is not of the form of IPv6"
	}
	return ""
}

// MayBeIn is a quick test of whether a whole file has anything like an address.
func MayBeIn(text string) bool {
	for rest := text; rest != ""; {
		_, rest, _ = strings.Cut(rest, ".")
		if startsWithDigit(rest) {
			return true
		}
	}
	return strings.Contains(text, "::")
}

// MayBeFaulty is a quick first test, which most text fails.
func MayBeFaulty(text string) bool {
	const longest = 200
	if text == "" || len(text) > longest {
		return false
	}
	if startsWithDigit(text) && strings.Count(text, ".") >= 2 {
		return true
	}
	_, rest, _ := strings.Cut(text, ":")
	return strings.HasPrefix(rest, "//") && startsWithDigit(rest[len("//"):]) || rest != "" && text[0] != '$' && strings.Contains(text, "::")
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

func isValid(text string) bool {
	if strings.Contains(text, "/") {
		_, err := netip.ParsePrefix(text)
		return err == nil
	}
	_, err := netip.ParseAddr(text)
	return err == nil
}

func faultOfIPv4(text string) string {
	host, _, _ := strings.Cut(text, "/")
	parts := strings.Split(host, ".")
	if len(parts) != 4 {
		return "it has " + strconv.Itoa(len(parts)) + " parts, not 4"
	}
	for _, part := range parts {
		if fault := FaultOfPart(part); fault != "" {
			return fault
		}
	}
	return "its prefix length is not between 0 and 32"
}

// FaultOfPart says why some digits cannot stand between the dots of an IPv4 address, or returns "".
func FaultOfPart(digits string) string {
	switch _, err := strconv.ParseUint(digits, 10, 8); {
	case digits == "":
		return "a part of it is empty"
	case err != nil:
		return "a part of it is above 255"
	case len(digits) > 1 && digits[0] == '0':
		return "a part of it starts with 0, which programs refuse or read as octal"
	}
	return ""
}
