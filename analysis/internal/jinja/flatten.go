package jinja

import (
	"iter"
	"slices"
	"strings"
)

// A Piece is a part of an output between the markers of unknown branches.
type Piece struct {
	Start, End int
	// IsDoubtful is set inside any such branch, and IsAlternative inside any but the first of its set.
	IsDoubtful, IsAlternative bool
}

// Pieces yields those of an output, in order.
func Pieces(text string) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		// isAlternative has an entry for each branch that is open.
		var isAlternative []bool
		for rest := text; rest != ""; {
			start := len(text) - len(rest)
			piece, tail, _ := strings.Cut(rest, branchOpen)
			if !yield(Piece{start, start + len(piece), len(isAlternative) > 0, slices.Contains(isAlternative, true)}) {
				return
			}
			var marker string
			marker, rest, _ = strings.Cut(tail, branchClose)
			switch last := len(isAlternative) - 1; {
			case marker == "end" && last >= 0:
				isAlternative = isAlternative[:last]
			case marker == "else" && last >= 0:
				isAlternative[last] = true
			case len(isAlternative) < maxNesting:
				isAlternative = append(isAlternative, false)
			}
		}
	}
}

// Flatten removes the markers of unknown branches from an output, and keeps the first of each set of branches, or none.
// doubts has a byte for each line of what is left, which is 1 if some of the line is from a branch. It may be shorter.
func Flatten(text string, keepsFirst bool) (flat string, doubts []byte) {
	if !strings.Contains(text, branchOpen) {
		return text, nil
	}
	var out strings.Builder
	doubts = []byte{0}
	for piece := range Pieces(text) {
		if !piece.IsDoubtful || keepsFirst && !piece.IsAlternative {
			out.WriteString(text[piece.Start:piece.End])
			doubts = appendDoubts(doubts, text[piece.Start:piece.End], piece.IsDoubtful)
		}
	}
	return out.String(), doubts
}

func appendDoubts(doubts []byte, piece string, isInBranch bool) []byte {
	for line := range strings.Lines(piece) {
		if isInBranch && strings.TrimSpace(line) != "" {
			doubts[len(doubts)-1] = 1
		}
		if strings.HasSuffix(line, "\n") {
			doubts = append(doubts, 0)
		}
	}
	return doubts
}
