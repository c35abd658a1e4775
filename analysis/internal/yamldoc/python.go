package yamldoc

import (
	"fmt"
	"strings"
	"time"
	"unicode"
)

// Repr returns a scalar as Python prints it inside a list or mapping.
func Repr(kind Kind, text string) string {
	switch kind {
	case String:
		return quoteRunes([]rune(text), unicode.IsPrint)
	case Time:
		return reprTime(text)
	default:
		return text
	}
}

func quoteBytes(data []byte) string {
	runes := make([]rune, len(data))
	for i, b := range data {
		runes[i] = rune(b)
	}
	return "b" + quoteRunes(runes, func(r rune) bool { return r >= ' ' && r < 0x7f })
}

var shortEscapes = map[rune]string{'\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

func quoteRunes(runes []rune, printable func(rune) bool) string {
	quote := '\''
	if text := string(runes); strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		quote = '"'
	}
	out := []byte{byte(quote)}
	for _, r := range runes {
		switch {
		case r == quote:
			out = append(out, '\\', byte(quote))
		case r != '\\' && printable(r):
			out = append(out, string(r)...)
		case shortEscapes[r] != "":
			out = append(out, shortEscapes[r]...)
		case r <= 0xff:
			out = fmt.Appendf(out, `\x%02x`, r)
		case r <= 0xffff:
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = fmt.Appendf(out, `\U%08x`, r)
		}
	}
	return string(append(out, byte(quote)))
}

func reprTime(text string) string {
	if date, err := time.Parse(time.DateOnly, text); err == nil {
		return fmt.Sprintf("datetime.date(%d, %d, %d)", date.Year(), date.Month(), date.Day())
	}
	zone := ""
	moment, err := time.Parse(time.DateTime+"-07:00", text)
	switch _, seconds := moment.Zone(); {
	case err != nil:
		moment, _ = time.Parse(time.DateTime, text)
	case seconds == 0:
		zone = ", tzinfo=datetime.timezone.utc"
	case seconds > 0:
		zone = fmt.Sprintf(", tzinfo=datetime.timezone(datetime.timedelta(seconds=%d))", seconds)
	default:
		zone = fmt.Sprintf(", tzinfo=datetime.timezone(datetime.timedelta(days=-1, seconds=%d))", seconds+24*60*60)
	}
	fields := fmt.Sprintf("%d, %d, %d, %d, %d", moment.Year(), moment.Month(), moment.Day(), moment.Hour(), moment.Minute())
	if moment.Nanosecond() > 0 {
		fields += fmt.Sprintf(", %d, %d", moment.Second(), moment.Nanosecond()/1000)
	} else if moment.Second() > 0 {
		fields += fmt.Sprintf(", %d", moment.Second())
	}
	return "datetime.datetime(" + fields + zone + ")"
}
