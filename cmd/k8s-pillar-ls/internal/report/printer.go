// Package report writes results in each output format. Model text is escaped here, for the format at hand.
package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s-pillar-ls/analysis"
)

// A Printer writes to one stream. Its first error is kept for Flush.
type Printer struct {
	out *bufio.Writer
	// dir is the folder that paths are shown from.
	dir    string
	colour bool
}

// NewPrinter returns a printer that shows paths from dir.
func NewPrinter(out io.Writer, dir string, colour bool) *Printer {
	return &Printer{out: bufio.NewWriterSize(out, 64<<10), dir: dir, colour: colour}
}

// Flush writes what is buffered.
func (p *Printer) Flush() error { return p.out.Flush() }

func (p *Printer) write(text string) { _, _ = p.out.WriteString(text) } // Flush reports it

// A style is the parameter of a terminal's escape sequence.
type style string

const (
	bold    style = "1"
	dim     style = "2"
	red     style = "31"
	green   style = "32"
	cyan    style = "36"
	boldRed style = "1;31"
	yellow  style = "1;33"
	blue    style = "1;34"
)

// A styled text is safe to print as it is.
type styled string

func (p *Printer) paint(s style, text string) styled {
	if !p.colour || s == "" || text == "" {
		return styled(Clean(text))
	}
	return styled("\x1b[" + string(s) + "m" + Clean(text) + "\x1b[0m")
}

// Line prints one line. Every string among args is cleaned, so that it can neither end the line nor steer a terminal.
func (p *Printer) Line(format string, args ...any) {
	for i, arg := range args {
		if text, isText := arg.(string); isText {
			args[i] = Clean(text)
		}
	}
	line := fmt.Sprintf(format, args...)
	// GitHub's runner takes any line that starts like this for a command.
	if strings.HasPrefix(strings.TrimLeft(line, " "), "::") {
		line = strings.Replace(line, "::", `\::`, 1)
	}
	p.write(line + "\n")
}

func isUnsafe(r rune) bool {
	if r >= ' ' && r <= '~' {
		return false
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' || r == utf8.RuneError
}

// Clean spells out the characters that would steer a terminal or a CI log.
func Clean(text string) string {
	text = strings.ReplaceAll(text, "##[", `##\[`)
	if !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isUnsafe(r) {
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// JSON prints a value, indented.
func (p *Printer) JSON(value any) { p.write(jsonText(value)) }

func jsonText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return escapeControls(text.String())
}

// escapeControls escapes the control characters that JSON allows in a string but a terminal obeys.
func escapeControls(text string) string {
	if !strings.ContainsAny(text, "\x7f") && !strings.Contains(text, "\xc2") {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if r >= 0x7f && r <= 0x9f {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Path returns a path from the working directory, with slashes.
func (p *Printer) Path(path string) string {
	if below, isBelow := strings.CutPrefix(path, p.dir+string(filepath.Separator)); isBelow {
		path = below
	} else if relative, err := filepath.Rel(p.dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// A position counts lines and characters from 1.
type position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (p *Printer) position(file *analysis.File, offset int) position {
	start := min(file.LineAt(offset).Start, offset)
	return position{p.Path(file.Path), file.LineOf(offset) + 1, file.Span(start, offset).Width().Characters + 1}
}

// fileLine is a place in JSON. Both members are left out where there is no place.
type fileLine struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func (p *Printer) fileLine(span analysis.Span) fileLine {
	if span.File == nil {
		return fileLine{}
	}
	return fileLine{p.Path(span.File.Path), span.Line()}
}

// Place spells a span as FILE:LINE.
func (p *Printer) Place(span analysis.Span) string {
	if span.File == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d", p.Path(span.File.Path), span.Line())
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
