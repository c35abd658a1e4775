package lint

import (
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/internal/words"
)

var duplicateKey = &Rule{
	Name:     string(reclass.DuplicateKey),
	Severity: finding.Warning,
	Summary:  "a key is written twice in one mapping",
	File:     checkDuplicateKeys,
}

func checkDuplicateKeys(p *FilePass) {
	doc := p.Doc
	for _, repeat := range doc.Repeats {
		name, line := display.Public(nil).Key(repeat.Kept.Key.Text), repeat.Lost.Key.Span().Line()
		f := p.Report(repeat.Kept.Key.Span(), "", "")
		f.Related = []finding.Related{{Span: repeat.Lost.Key.Span(), Message: "this one has no effect"}}
		fix := finding.Fix{Title: fmt.Sprintf("Remove the %s on line %d, which has no effect", name, line), Effect: finding.ChangesNothing}

		switch lost := lostPaths(repeat.Lost.Value, repeat.Kept.Value); {
		case len(lost) == 0:
			f.Message = fmt.Sprintf("%s is written twice; the one on line %d says nothing that this one does not", name, line)
			f.Severity, f.Remedy, fix.Effect = finding.Hint, "remove it", finding.Tidies
		case lost[0] == "":
			f.Message = fmt.Sprintf("%s is written twice, so its other value on line %d is lost", name, line)
			f.Remedy = "keep the one that is meant"
		default:
			f.Message = fmt.Sprintf("%s is written twice, so the one on line %d is dropped whole and loses %s", name, line, words.List(lost, 3))
			f.Remedy = "join the two"
		}
		if doc.Loader.RefusesRepeats() {
			f.Message = fmt.Sprintf("%s is written twice, also on line %d, so the whole file is refused", name, line)
			f.Severity, f.BreaksNodes, f.Related[0].Message, fix.Title = finding.Error, true, "the other one", fmt.Sprintf("Remove the %s on line %d", name, line)
		}
		steps := doc.Root.StepsTo(repeat.Lost.Key.Span().Start)
		if at := slices.IndexFunc(steps, func(step yamldoc.Step) bool { return step.Key == repeat.Lost.Key }); at > 0 && len(doc.Errors) == 0 {
			fix.Edits = yamldoc.Removal(steps[at-1].Value, repeat.Lost)
			f.Fixes = []finding.Fix{fix}
		}
	}
}

// lostPaths returns what lost says and kept does not. The path "" is the value as a whole.
func lostPaths(lost, kept *yamldoc.Element) []string {
	lost, kept = lost.Target(), kept.Target()
	if lost.Kind != yamldoc.Map || kept.Kind != yamldoc.Map {
		if lost.Kind == yamldoc.Null || yamldoc.Equal(lost, kept) {
			return nil
		}
		return []string{""}
	}
	keptValues := make(map[string]*yamldoc.Element, kept.PairCount())
	for key, value := range kept.Pairs() {
		keptValues[key.Text] = value
	}
	var paths []string
	for key, value := range lost.Pairs() {
		below := []string{""}
		if other := keptValues[key.Text]; other != nil {
			below = lostPaths(value, other)
		}
		for _, path := range below {
			if path != "" {
				path = ":" + path
			}
			paths = append(paths, display.Public(nil).Key(key.Text)+path)
		}
	}
	return paths
}
