package yamldoc

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// This file types scalars by the rules of YAML 1.1, and spells them as Python prints them.

var (
	intPattern = regexp.MustCompile(
		`^[-+]?(?:0b[01_]+|0x[0-9a-fA-F_]+|0[0-7_]*|[1-9][0-9_]*(?::[0-5]?[0-9])*)$`)
	floatPattern = regexp.MustCompile(
		`^(?:(?:[-+]?[0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)(?:[eE][-+][0-9]+)?` +
			`|[-+]?[0-9][0-9_]*(?::[0-5]?[0-9])+\.[0-9_]*|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$`)
	timePattern = regexp.MustCompile(
		`^(\d{4})-(\d\d?)-(\d\d?)(?:(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?(?:[ \t]*(Z|([-+])(\d\d?)(?::(\d\d))?))?)?$`)

	errUnknownTag = errors.New("only the tags of plain data are supported, such as !!str; quote a value that starts with an exclamation mark")
	errNoNumber   = errors.New("reclass takes this for a number and fails to read it; quote it")
	errNoDate     = errors.New("reclass takes this for a date and fails, because there is no such date; quote it")
)

// maxDigits is the length past which Python refuses to read an integer.
const maxDigits = 4300

// IsPlainString reports whether text, written without quotes, is a word that stays a string.
func IsPlainString(text string) bool {
	kind, _, err := typePlain(text)
	return kind == String && err == nil && text != "="
}

func typePlain(text string) (Kind, string, error) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null, "None", nil
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return Bool, "True", nil
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return Bool, "False", nil
	case "<<":
		return Merge, text, nil
	}
	switch first := text[0]; {
	case first > '9' || first < '+' || strings.Count(text, ".") > 1:
		return String, text, nil
	case first > '0' && len(text) < 20 && strings.Trim(text, "0123456789") == "":
		return Int, text, nil
	case intPattern.MatchString(text):
		return typeInt(text)
	case floatPattern.MatchString(text):
		return typeFloat(text)
	}
	// A date without a time needs two digits for its month and day.
	if parts := timePattern.FindStringSubmatch(text); parts != nil && len(text) >= len(time.DateOnly) {
		return typeTime(parts)
	}
	return String, text, nil
}

func typeTagged(tag, text string) (Kind, string, error) {
	switch tag {
	case "!!str":
		return String, text, nil
	case "!!null":
		return Null, "None", nil
	case "!!int":
		return typeInt(text)
	case "!!float":
		return typeFloat(text)
	case "!!merge":
		return Merge, text, nil
	case "!!binary":
		data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
		return String, quoteBytes(data), err
	case "!!bool", "!!timestamp":
		kind, spelling, err := typePlain(strings.ToLower(text))
		if tag == "!!timestamp" {
			kind, spelling, err = typePlain(text)
		}
		if kind == Bool && tag == "!!bool" || kind == Time && tag == "!!timestamp" {
			return kind, spelling, err
		}
		return String, text, fmt.Errorf("this value does not fit its tag %s", tag)
	}
	return String, text, errUnknownTag
}

func splitSign(text string) (negative bool, digits string) {
	digits = strings.ReplaceAll(text, "_", "")
	if digits != "" && (digits[0] == '-' || digits[0] == '+') {
		return digits[0] == '-', digits[1:]
	}
	return false, digits
}

func typeInt(text string) (Kind, string, error) {
	negative, digits := splitSign(text)
	if len(digits) > maxDigits {
		return String, text, errNoNumber
	}
	value := new(big.Int)
	for i, group := range strings.Split(digits, ":") {
		base := 10
		if i == 0 {
			base = 0 // by its prefix: 0b, 0x or 0
		}
		part, ok := new(big.Int).SetString(group, base)
		if !ok {
			return String, text, errNoNumber
		}
		value.Add(value.Mul(value, big.NewInt(60)), part)
	}
	if negative {
		value.Neg(value)
	}
	return Int, value.String(), nil
}

func typeFloat(text string) (Kind, string, error) {
	negative, digits := splitSign(strings.ToLower(text))
	if digits == ".inf" || digits == ".nan" {
		digits = digits[1:]
	}
	value, weight := 0.0, 1.0
	groups := strings.Split(digits, ":")
	for i := range groups {
		part, err := strconv.ParseFloat(groups[len(groups)-1-i], 64)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			return String, text, errNoNumber
		}
		value += float64(part * weight)
		weight *= 60
	}
	if negative {
		value = -value
	}
	return Float, FormatFloat(value), nil
}

// FormatFloat spells a number as Python does.
func FormatFloat(value float64) string {
	switch size := math.Abs(value); {
	case math.IsNaN(value):
		return "nan"
	case math.IsInf(value, 0):
		return strings.TrimPrefix(strings.ToLower(fmt.Sprint(value)), "+")
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.FormatFloat(value, 'e', -1, 64)
	case value == math.Trunc(value):
		return strconv.FormatFloat(value, 'f', -1, 64) + ".0"
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func typeTime(parts []string) (Kind, string, error) {
	number := func(i int) int {
		n, _ := strconv.Atoi(parts[i])
		return n
	}
	spelling := fmt.Sprintf("%04d-%02d-%02d %02d:%02d:%02d", number(1), number(2), number(3), number(4), number(5), number(6))
	offset := number(10)*60 + number(11)
	if _, err := time.Parse(time.DateTime, spelling); err != nil || number(1) == 0 || offset >= 24*60 {
		return String, parts[0], errNoDate
	}
	if parts[4] == "" {
		return Time, spelling[:len(time.DateOnly)], nil
	}
	if microseconds := (parts[7] + "000000")[:6]; microseconds != "000000" {
		spelling += "." + microseconds
	}
	if parts[8] != "" {
		sign := "+"
		if parts[9] == "-" && offset > 0 {
			sign = "-"
		}
		spelling += fmt.Sprintf("%s%02d:%02d", sign, offset/60, offset%60)
	}
	return Time, spelling, nil
}
