package yamldoc

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"k8s-pillar-ls/analysis/internal/source"
)

// landmarkGap is how many bytes of a string lie between two landmarks. A shorter string has none.
const landmarkGap = 256

// A landmark pairs a position in a string with the offset at which that is in the file.
type landmark struct{ position, offset int }

// A textIndex keeps a search in a long string from starting at its beginning. It is filled by the first search.
type textIndex struct {
	fill       sync.Once
	isVerbatim bool
	landmarks  []landmark
}

// TextSpan returns where n.Text[start:end] is written, through quotes, escapes and folded lines.
// For anything but a string it returns the whole element.
func (n *Element) TextSpan(start, end int) source.Span {
	if n.Kind != String || end > len(n.Text) {
		return n.Span()
	}
	from, isVerbatim := n.landmarkBefore(start)
	if isVerbatim {
		return n.File.Span(from.offset+start, from.offset+end)
	}
	text := n.File.Text[:n.end]
	before := align(text, from.offset, n.Style, n.Text[from.position:], start-from.position)
	first, _ := nextVisible(text, before, n.Style)
	return n.File.Span(first, max(first, align(text, before, n.Style, n.Text[start:], end-start)))
}

// landmarkBefore returns the last landmark up to a position. A string that is written verbatim has only its start.
func (n *Element) landmarkBefore(position int) (from landmark, isVerbatim bool) {
	if n.rare == nil || n.rare.index == nil {
		return n.contentStart()
	}
	index := n.rare.index
	index.fill.Do(func() { index.landmarks, index.isVerbatim = n.findLandmarks() })
	after := sort.Search(len(index.landmarks), func(i int) bool { return index.landmarks[i].position > position })
	return index.landmarks[max(after-1, 0)], index.isVerbatim
}

func (n *Element) contentStart() (start landmark, isVerbatim bool) {
	text, content := n.File.Text[:n.end], int(n.start)
	switch n.Style {
	case SingleQuoted, DoubleQuoted:
		content = min(content+1, len(text))
	case BlockText:
		content = lineEnd(text, content)
	default:
	}
	isVerbatim = strings.HasPrefix(text[content:], n.Text) && (n.Style == Plain || len(text)-content == len(n.Text)+1)
	return landmark{offset: content}, isVerbatim
}

func (n *Element) findLandmarks() (landmarks []landmark, isVerbatim bool) {
	last, isVerbatim := n.contentStart()
	landmarks = append(landmarks, last)
	for position := landmarkGap; position < len(n.Text) && !isVerbatim; position += landmarkGap {
		for !utf8.RuneStart(n.Text[position]) {
			position--
		}
		// A run of blanks may span many gaps, and is only passed once.
		position = skipBlanks(n.Text, position)
		offset := align(n.File.Text[:n.end], last.offset, n.Style, n.Text[last.position:], position-last.position)
		last = landmark{position, offset}
		landmarks = append(landmarks, last)
	}
	return landmarks, isVerbatim
}
