package formula

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// maxRereading bounds the bytes that are read again to find what breaks a text.
const maxRereading = 32 << 20

// blameText returns the pillar's values that keep a template's output from being read, or nil if none is shown to.
func blameText(text string, marks []jinja.Mark, err error, read func(string) error) (faults []jinja.Fault) {
	if key, isRepeat := errors.AsType[repeatedKeyError](err); isRepeat {
		return blameRepeat(text, marks, string(key))
	}
	suspects := slices.DeleteFunc(slices.Clone(marks), func(mark jinja.Mark) bool {
		printed := text[mark.Start:mark.End]
		return mark.Origin == nil || yamldoc.IsWord(printed) || jinja.HasPlaceholder(printed)
	})
	isBroken := func(kept int) bool {
		err := read(withWordsFor(text, suspects, kept))
		return err != nil && !errors.As(err, new(repeatedKeyError))
	}
	if len(suspects) == 0 || len(suspects)*len(text) > maxRereading || isBroken(-1) {
		return nil
	}
	for i, suspect := range suspects {
		if isBroken(i) {
			faults = append(faults, jinja.Fault{Kind: jinja.BreaksText, Path: suspect.Origin, Span: *suspect.Tag})
		}
	}
	return faults
}

// withWordsFor puts a plain word in place of each of some printed values, but for the one that is kept.
func withWordsFor(text string, marks []jinja.Mark, kept int) string {
	var out strings.Builder
	end := 0
	for i, mark := range marks {
		if i != kept {
			out.WriteString(text[end:mark.Start] + "word" + strconv.Itoa(i))
			end = mark.End
		}
	}
	return out.String() + text[end:]
}

var quotes = strings.NewReplacer(`"`, "", "'", "")

// blameRepeat blames the last value that has a part in writing a key.
func blameRepeat(text string, marks []jinja.Mark, key string) []jinja.Fault {
	for _, mark := range slices.Backward(marks) {
		if mark.Origin == nil || mark.Start == mark.End || !strings.Contains(key, text[mark.Start:mark.End]) {
			continue
		}
		lineStart := strings.LastIndexByte(text[:mark.Start], '\n') + 1
		line, _, _ := strings.Cut(text[lineStart:], "\n")
		if strings.HasPrefix(strings.TrimLeft(quotes.Replace(line), " -"), quotes.Replace(key)+":") {
			return []jinja.Fault{{Kind: jinja.RepeatsKey, Path: mark.Origin, Span: *mark.Tag}}
		}
	}
	return nil
}
