package source

import (
	"sort"
	"unicode/utf16"
	"unicode/utf8"
)

// A Width is the length of some text in each way to count columns.
// A byte that is not UTF-8 counts as the replacement character.
type Width struct{ Characters, UTF16, UTF8 int }

// milestoneGap is how many bytes lie between two milestones. Shorter text is counted without them.
const milestoneGap = 512

// A milestone holds the width of a file up to an offset, so that a long line is not counted anew for each place in it.
type milestone struct {
	offset int
	width  Width
}

// Width measures the text that the span covers.
func (s Span) Width() Width {
	if s.End-s.Start <= milestoneGap {
		return Width{}.plus(s.Text())
	}
	start, end := s.File.widthUpTo(s.Start), s.File.widthUpTo(s.End)
	return Width{end.Characters - start.Characters, end.UTF16 - start.UTF16, end.UTF8 - start.UTF8}
}

func (w Width) plus(text string) Width {
	for _, r := range text {
		w.Characters++
		w.UTF16 += utf16.RuneLen(r)
		w.UTF8 += utf8.RuneLen(r)
	}
	return w
}

func (f *File) widthUpTo(offset int) Width {
	f.indexWidths.Do(func() { f.milestones = milestonesOf(f.Text) })
	after := sort.Search(len(f.milestones), func(i int) bool { return f.milestones[i].offset > offset })
	last := f.milestones[after-1]
	return last.width.plus(f.Text[last.offset:offset])
}

func milestonesOf(text string) []milestone {
	var last milestone
	milestones := []milestone{last}
	for offset := range text {
		if offset-last.offset >= milestoneGap {
			last = milestone{offset, last.width.plus(text[last.offset:offset])}
			milestones = append(milestones, last)
		}
	}
	return milestones
}
