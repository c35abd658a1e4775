package lint

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/internal/suggest"
)

// A paramSlip is a parameter that no plain reference uses, and that is one slip from one that is set and used.
type paramSlip struct {
	file        model.FileID
	name, meant string
}

func findParamSlips(files []*fileKeys) (slips []paramSlip) {
	isUsed := map[string]bool{}
	for _, keys := range files {
		for _, name := range keys.uses {
			isUsed[name] = true
		}
	}
	byLength := map[int][]string{}
	for name := range isUsed {
		byLength[len(name)] = append(byLength[len(name)], name)
	}
	meantBy := map[string]string{}
	for _, keys := range files {
		for _, name := range keys.sets {
			if isUsed[name] {
				continue
			}
			meant, isKnown := meantBy[name]
			if !isKnown {
				meant = oneSlipFrom(name, byLength)
				meantBy[name] = meant
			}
			if meant != "" && !slices.Contains(keys.sets, meant) {
				slips = append(slips, paramSlip{keys.file.ID, name, meant})
			}
		}
	}
	return slips
}

// oneSlipFrom returns the least of the names that are one slip from a name, or "".
func oneSlipFrom(name string, byLength map[int][]string) (meant string) {
	const shortest = 6
	for length := max(len(name)-1, shortest); length <= len(name)+1; length++ {
		for _, other := range byLength[length] {
			if suggest.IsOneSlip(name, other) && (meant == "" || other < meant) {
				meant = other
			}
		}
	}
	return meant
}
