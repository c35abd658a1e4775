package yamldoc

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
)

// A Loader is the program that reads a file. They give other types to some plain scalars.
type Loader uint8

// The loaders.
const (
	// PyYAML follows YAML 1.1.
	PyYAML Loader = iota
	// Salt is PyYAML without octal numbers and dates.
	Salt
	// Serde follows YAML 1.2.
	Serde
)

// RefusesRepeats reports whether a key that is written twice makes the whole file fail.
func (l Loader) RefusesRepeats() bool { return l != PyYAML }

func (l Loader) typePlain(text string) (Kind, string, error) {
	switch l {
	case Salt:
		return typeForSalt(text)
	case Serde:
		return typeForSerde(text)
	default:
		return typePlain(text)
	}
}

var octalPattern = regexp.MustCompile(`^0[0-7_]*[0-7]$`)

func typeForSalt(text string) (Kind, string, error) {
	if strings.HasPrefix(text, "0") && octalPattern.MatchString(text) {
		return typeInt(cmp.Or(strings.TrimLeft(text, "0_"), "0"))
	}
	kind, spelling, err := typePlain(text)
	if kind == Time || errors.Is(err, errNoDate) {
		return String, text, nil
	}
	return kind, spelling, err
}

var (
	serdeInt   = regexp.MustCompile(`^[-+]?(?:0|[1-9][0-9]*|0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+)$`)
	serdeFloat = regexp.MustCompile(`^(?:[-+]?(?:(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+|\.(?:inf|Inf|INF))|\.(?:nan|NaN|NAN))$`)
)

func typeForSerde(text string) (Kind, string, error) {
	switch text {
	case "", "~", "null", "Null", "NULL", "true", "True", "TRUE", "false", "False", "FALSE", "<<":
		return typePlain(text)
	}
	switch {
	case text[0] > '9':
		return String, text, nil
	case serdeInt.MatchString(text):
		return typeInt(text)
	case serdeFloat.MatchString(text):
		return typeFloat(text)
	}
	return String, text, nil
}
