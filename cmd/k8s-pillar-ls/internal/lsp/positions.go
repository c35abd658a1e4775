package lsp

import (
	"path/filepath"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"k8s-pillar-ls/analysis"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// pathOf returns the path of a file URI, or "" for any other.
func pathOf(address uri.URI) string {
	parsed, err := uri.Parse(string(address))
	if err != nil || !parsed.IsFile() || !strings.HasPrefix(strings.ToLower(string(address)), "file:") {
		return ""
	}
	// A decoded string would keep its whole message in memory.
	return strings.Clone(filepath.Clean(parsed.FsPath()))
}

func pathsOf(addresses []uri.URI) (paths []string) {
	for _, address := range addresses {
		if path := pathOf(address); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// positions converts between byte offsets and the client's lines and characters.
type positions struct {
	utf8 bool
	open map[string]document
}

// line returns a line as the client has it. Editors hide a file's BOM, unless they sent it themselves.
func (p positions) line(file *analysis.File, number int) analysis.Span {
	line := file.Line(number)
	if number == 0 && strings.HasPrefix(p.open[file.Path].text, analysis.BOM) {
		line.Start = 0
	}
	return line
}

// offset puts a position that is past the end of its line or file at that end.
func (p positions) offset(file *analysis.File, at protocol.Position) int {
	line, left := p.line(file, int(at.Line)), int(at.Character)
	for i, r := range line.Text() {
		left -= p.width(r)
		if left < 0 {
			return line.Start + i
		}
	}
	return line.End
}

func (p positions) width(r rune) int {
	if p.utf8 {
		return utf8.RuneLen(r)
	}
	return utf16.RuneLen(r)
}

func (p positions) position(file *analysis.File, offset int) protocol.Position {
	number := file.LineOf(offset)
	line := p.line(file, number)
	width := file.Span(line.Start, max(min(offset, line.End), line.Start)).Width()
	character := width.UTF16
	if p.utf8 {
		character = width.UTF8
	}
	return protocol.Position{Line: uint32(number), Character: uint32(character)}
}

func (p positions) span(span analysis.Span) protocol.Range {
	return protocol.Range{Start: p.position(span.File, span.Start), End: p.position(span.File, span.End)}
}

func (p positions) location(span analysis.Span) protocol.Location {
	return protocol.Location{URI: uri.File(span.File.Path), Range: p.span(span)}
}
