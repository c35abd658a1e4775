package lint

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// Where the user names the keys, the templates cannot tell a slip. The rest of the model can: a name that one file
// writes, and that is one slip from what others write there, was meant to override theirs.

// A freeKey is one whose name is the user's own, or that is passed on whole.
type freeKey struct {
	unreadKey
	freeName
	mapping *yamldoc.Element
}

// A freeName is a name at a path, which has a star for each free key.
type freeName struct{ place, name string }

// A rareName is the position of a free key in its file, with the name that other files write.
type rareName struct {
	file     model.FileID
	position int
	meant    string
}

func hasSameName(a, b freeKey) bool { return a.freeName == b.freeName }

func findRareNames(files []*fileKeys) (rare []rareName) {
	counts := map[freeName]int{}
	firstFiles := map[freeName]*fileKeys{}
	isShared := map[freeName]bool{}
	for _, keys := range files {
		for _, key := range keys.free {
			counts[key.freeName]++
			if first, isKnown := firstFiles[key.freeName]; !isKnown {
				firstFiles[key.freeName] = keys
			} else if first != keys {
				isShared[key.freeName] = true
			}
		}
	}
	common := map[string][]string{}
	for name := range isShared {
		common[name.place] = append(common[name.place], name.name)
	}
	for _, names := range common {
		slices.Sort(names)
	}
	for _, keys := range files {
		for i, key := range keys.free {
			if counts[key.freeName] > 1 {
				continue
			}
			names := common[key.place]
			at := slices.IndexFunc(names, func(other string) bool {
				return max(len(other)-len(key.name), len(key.name)-len(other)) <= 1 && isPlainSlip(key.name, other) && key.mapping.Get(other) == nil
			})
			if at >= 0 {
				rare = append(rare, rareName{keys.file.ID, i, names[at]})
			}
		}
	}
	return rare
}
