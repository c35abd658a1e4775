package yamldoc

import (
	"math/big"
	"slices"
)

// settleKeys works out which entries of a mapping count, where repeated keys or << make that differ from the text.
func (c *converter) settleKeys(n *Element) {
	if hasOnlyDistinctStrings(n) {
		return
	}
	var inherited, own []Pair
	for written, value := range n.Written() {
		switch key := written.Target(); {
		case key.Kind == Merge:
			inherited = append(inherited, c.mergedPairs(value)...)
		case key.IsScalar():
			own = append(own, Pair{key, value})
		default:
			c.failAt(written, "a list or mapping cannot be a key; if this is {{ … }} text, quote the whole value")
		}
	}

	if c.doc.Loader == Salt {
		c.refuseRepeatedMerges(n, inherited, own)
	}

	pairs := make([]Pair, 0, len(inherited)+len(own))
	positions := make(map[keyIdentity]int, cap(pairs))
	lastOwn := map[int]Pair{}
	for i, pair := range slices.Concat(inherited, own) {
		identity := identify(pair.Key)
		position, seen := positions[identity]
		if !seen {
			position = len(pairs)
			positions[identity] = position
			pairs = append(pairs, pair)
		}
		if i >= len(inherited) {
			if lost, repeated := lastOwn[position]; repeated {
				c.doc.Repeats = append(c.doc.Repeats, Repeat{Lost: lost, Kept: pair})
			}
			lastOwn[position] = pair
		}
		// Python keeps the first spelling of equal keys, such as 1 and yes.
		if first := pairs[position].Key; first.Text != pair.Key.Text {
			pair.Key = first
		}
		pairs[position] = pair
	}
	if n.rare == nil {
		n.rare = new(rare)
	}
	n.rare.pairs = pairs
}

// refuseRepeatedMerges reports a key that several mappings bring in, unless the mapping has it itself.
func (c *converter) refuseRepeatedMerges(n *Element, inherited, own []Pair) {
	counts := map[string]int{}
	for _, pair := range inherited {
		counts[pair.Key.Text]++
	}
	for _, pair := range own {
		delete(counts, pair.Key.Text)
	}
	isRepeated := slices.ContainsFunc(inherited, func(pair Pair) bool { return counts[pair.Key.Text] > 1 })
	for key := range n.Written() {
		if isRepeated && key.Kind == Merge {
			c.failAt(key, "Salt refuses a key that << brings in from two mappings; set that key here too")
			return
		}
	}
}

// hasOnlyDistinctStrings reports whether a mapping means just what is written, as nearly all do.
func hasOnlyDistinctStrings(n *Element) bool {
	const widestToScan = 24
	var seen map[string]struct{}
	if count := len(n.Children()) / 2; count > widestToScan {
		seen = make(map[string]struct{}, count)
	}
	for i := 0; i < len(n.Children()); i += 2 {
		key := &n.Children()[i]
		if key.Kind != String {
			return false
		}
		if seen != nil {
			seen[key.Text] = struct{}{}
			if len(seen) <= i/2 {
				return false
			}
			continue
		}
		for j := 0; j < i; j += 2 {
			if n.Children()[j].Text == key.Text {
				return false
			}
		}
	}
	return true
}

// mergedPairs returns what a << brings in, with the entries that win last.
func (c *converter) mergedPairs(value *Element) []Pair {
	sources := []*Element{value}
	if value.Target().Kind == List {
		sources = slices.Collect(value.Items())
	}
	var pairs []Pair
	for _, from := range slices.Backward(sources) {
		if from.Target().Kind != Map {
			c.failAt(from, "<< takes a mapping or a list of mappings")
		}
		for k, v := range from.Pairs() {
			pairs = append(pairs, Pair{k, v})
		}
	}
	return pairs
}

// A keyIdentity is equal for the keys that Python takes as equal.
type keyIdentity struct {
	kind Kind
	text string
}

func identify(key *Element) keyIdentity {
	if number, ok := Number(key.Kind, key.Text); ok {
		return keyIdentity{Int, number.RatString()}
	}
	return keyIdentity{key.Kind, key.Text}
}

// Number returns the value of a scalar that Python counts as a finite number, booleans included.
func Number(kind Kind, text string) (*big.Rat, bool) {
	switch {
	case kind == Bool && text == "True":
		return big.NewRat(1, 1), true
	case kind == Bool:
		return new(big.Rat), true
	case kind == Int || kind == Float:
		return new(big.Rat).SetString(text)
	}
	return nil, false
}
