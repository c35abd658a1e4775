package lint

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// Where the user names the keys, the templates cannot tell a slip. The rest of the model can. A name that stands once,
// and that is one slip from what several files write there, was meant to override theirs. One with a word that stands
// once, and that is one slip from a word of its own file, was meant to have that.

// A freeKey is one whose name is the user's own, or that is passed on whole.
type freeKey struct {
	unreadKey
	freeName
	mapping *yamldoc.Element
	// oddWord is a word of the name that its file has nowhere else, and usualWord the one that it has instead.
	oddWord, usualWord string
}

// A freeName is a name at a path, which has a star for each free key.
type freeName struct{ place, name string }

// A rareName is the position of a free key in its file, with the name that is meant.
type rareName struct {
	file     model.FileID
	position int
	meant    string
	// isOwnWord is set where the key's own file is the evidence.
	isOwnWord bool
}

func hasSameName(a, b freeKey) bool { return a.freeName == b.freeName && a.usualWord == b.usualWord }

// A nameUse says how often a free name is written.
type nameUse struct {
	count int
	first *fileKeys
	// isUsual is set for a name that several files write, or a formula's own class.
	isUsual bool
}

func findRareNames(files []*fileKeys) (rare []rareName) {
	uses, wordCounts := map[freeName]nameUse{}, map[string]int{}
	for _, keys := range files {
		for _, key := range keys.free {
			use := uses[key.freeName]
			isUsual := use.isUsual || use.first != nil && use.first != keys || salt.FormulaOf(keys.file.Name) != ""
			uses[key.freeName] = nameUse{use.count + 1, cmp.Or(use.first, keys), isUsual}
			for word := range wordsIn(key.name) {
				wordCounts[word]++
			}
		}
	}
	common := map[string][]string{}
	for name, use := range uses {
		if use.isUsual {
			common[name.place] = append(common[name.place], name.name)
		}
	}
	for _, names := range common {
		slices.Sort(names)
	}
	for _, keys := range files {
		for i, key := range keys.free {
			if uses[key.freeName].count > 1 {
				continue
			}
			if meant := key.slipAmong(common[key.place]); meant != "" {
				rare = append(rare, rareName{keys.file.ID, i, meant, false})
			} else if meant := strings.Replace(key.name, key.oddWord, key.usualWord, 1); wordCounts[key.oddWord] == 1 && key.mapping.Get(meant) == nil {
				rare = append(rare, rareName{keys.file.ID, i, meant, true})
			}
		}
	}
	return rare
}

// slipAmong returns the name that the key is a slip for, or "".
func (k freeKey) slipAmong(names []string) string {
	for _, other := range names {
		if isPlainSlip(k.name, other) && k.mapping.Get(other) == nil {
			return other
		}
	}
	return ""
}

// wordsIn yields the runs of letters and digits.
func wordsIn(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// findOddWords fills in the two words of each key that has them.
func findOddWords(file *model.File, keys []freeKey) {
	if keys == nil {
		return
	}
	counts := map[string]int{}
	for word := range wordsIn(file.Relative + " " + file.Source().Text) {
		counts[word]++
	}
	for i := range keys {
		// The name of a host is short on purpose.
		if strings.ContainsAny(keys[i].name, "0123456789") {
			continue
		}
		for word := range wordsIn(keys[i].name) {
			if counts[word] > 1 || keys[i].oddWord != "" {
				continue
			}
			for other := range counts {
				if isSlipOfWord(word, other) && (keys[i].usualWord == "" || other < keys[i].usualWord) {
					keys[i].oddWord, keys[i].usualWord = word, other
				}
			}
		}
	}
}

// isSlipOfWord leaves out a letter more or less at either end, which makes sshd of ssh.
func isSlipOfWord(word, meant string) bool {
	const shortest = 4
	return max(len(word), len(meant)) >= shortest && isPlainSlip(word, meant) && !strings.Contains(word, meant) && !strings.Contains(meant, word)
}
