package reclass

import (
	"strings"

	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// JoinPath spells a path as it is written inside a reference.
func (o *Options) JoinPath(path []string) string { return strings.Join(path, o.Delimiter) }

// SpellReference returns the reference to a path.
func (o *Options) SpellReference(path []string) string {
	return o.ReferenceOpen + o.JoinPath(path) + o.ReferenceClose
}

// SpellWritten returns a reference's path as it is written, with an ellipsis inside each inner reference.
func (o *Options) SpellWritten(reference *Reference) string {
	if reference.Path != nil {
		return o.JoinPath(reference.Path)
	}
	written := strings.Join(reference.Pieces(), o.ReferenceOpen+"…"+o.ReferenceClose)
	if reference.hasDefault {
		written, _, _ = strings.Cut(written, defaultMark)
	}
	return written
}

// FixedPath returns the names at the start of a reference's path that no inner reference has a part in.
func (o *Options) FixedPath(reference *Reference) []string {
	if reference.Path != nil {
		return reference.Path
	}
	names := o.SplitPath(reference.Pieces()[0])
	return names[:len(names)-1]
}

// MayLeadTo reports whether a computed reference, for some values of its inner ones, is path or lies below it.
// An inner reference is taken to give a name or a part of one, unless it is the whole path.
func (o *Options) MayLeadTo(reference *Reference, path ...string) bool {
	const wildcard = "\x00"
	patterns := o.SplitPath(strings.Join(reference.Pieces(), wildcard))
	for i := range min(len(patterns), len(path)) {
		pieces := strings.Split(patterns[i], wildcard)
		rest, matches := strings.CutPrefix(path[i], pieces[0])
		for j := 1; j < len(pieces)-1 && matches; j++ {
			_, rest, matches = strings.Cut(rest, pieces[j])
		}
		if !matches || len(pieces) == 1 && rest != "" || len(pieces) > 1 && !strings.HasSuffix(rest, pieces[len(pieces)-1]) {
			return false
		}
	}
	return true
}

// SplitPath splits a path at each delimiter that has no backslash before it.
func (o *Options) SplitPath(text string) []string {
	parts := make([]string, 0, strings.Count(text, o.Delimiter)+1)
	for start, from := 0, 0; ; {
		at := strings.Index(text[from:], o.Delimiter)
		if at < 0 {
			return append(parts, text[start:])
		}
		at += from
		from = at + len(o.Delimiter)
		if at == 0 || text[at-1] != '\\' {
			parts, start = append(parts, text[start:at]), from
		}
	}
}

// SplitKey separates a key as it is written from its ~ and = prefixes.
func (o *Options) SplitKey(key string) (name string, override, constant bool) {
	for key != "" {
		switch {
		case len(o.OverridePrefix) == 1 && key[0] == o.OverridePrefix[0]:
			override = true
		case len(o.ConstantPrefix) == 1 && key[0] == o.ConstantPrefix[0]:
			constant = true
		default:
			return key, override, constant
		}
		key = key[1:]
	}
	return key, override, constant
}

// KeyName returns a key as it is written, less its ~ and = prefixes.
func (o *Options) KeyName(key *yamldoc.Element) string {
	name, _, _ := o.SplitKey(key.Target().Text)
	return name
}

// IsNameByte reports whether c is usual in a key: a letter, a digit, _ or -.
func IsNameByte(c byte) bool {
	return c == '_' || c == '-' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// NameEnd returns where the name that goes on at offset ends.
func NameEnd(text string, offset int) int {
	for offset < len(text) && IsNameByte(text[offset]) {
		offset++
	}
	return offset
}
