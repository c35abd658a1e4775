package lint

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/internal/suggest"
)

var classNotFound = &Rule{
	Name:     "class-not-found",
	Severity: finding.Error,
	Summary:  "a listed class does not exist",
	Model:    checkClassesExist,
}

func checkClassesExist(p *ModelPass) {
	reportProblems(p, explainMissingClass)
	for _, slip := range p.run.absences().slips {
		f := p.Report(slip.span, fmt.Sprintf("class %s does not exist, and reclass skips it without a word", slip.class), "")
		f.Severity, f.Subject = finding.Warning, slip.class
		f.Affects(finding.NodeIDs(slip.nodes))
		suggestClass(f, slip.class, slip.meant)
	}
	if p.Config.Kind == config.Pillars {
		for _, file := range p.Files() {
			checkIncludesInBranches(p, file)
		}
	}
}

// testOfExistence matches a statement that may be there to ask whether a pillar is.
var testOfExistence = regexp.MustCompile(`\{%[^%]*exists`)

// checkIncludesInBranches reports the missing pillars that only some machines get, and that so fail no node here.
func checkIncludesInBranches(p *ModelPass, file *model.File) {
	entity := file.Content().Entity
	if entity == nil {
		return
	}
	for _, entry := range entity.Classes {
		terms := entry.Terms
		if terms == nil || !terms.IsDoubtful || terms.IsOptional || len(p.Matching(entry.Name))+len(p.Matching(terms.Also)) > 0 || p.Absence(entry.Name).IsAbsent {
			continue
		}
		if testOfExistence.MatchString(file.Source().Text) {
			return
		}
		message := fmt.Sprintf("there is no pillar %s, so a machine that takes this branch gets an error in place of its pillar", entry.Name)
		f := p.Report(entry.Element.Span(), message, "")
		f.Severity, f.Subject = finding.Warning, entry.Name
		suggestRemedy(p, f, entry.Name)
	}
}

func explainMissingClass(p *ModelPass, f *finding.Finding, failure *failure) {
	if failure.Class == "" || p.Config.Reclass.IsPattern(failure.Class) {
		return
	}
	suggestRemedy(p, f, failure.Class)
}

// suggestRemedy names the class that was meant, or else the file to add.
func suggestRemedy(p *ModelPass, f *finding.Finding, class string) {
	if nearest := nearestClass(p, class); nearest != "" {
		suggestClass(f, class, nearest)
	} else {
		f.Remedy = "correct the name, or add " + p.Config.Relative(p.FileFor(class))
	}
}

func nearestClass(p *ModelPass, class string) string {
	type key string
	return remember(p, key(class), func(p *ModelPass) string {
		p.require(func(now *run) bool { return closestName(class, slices.Values(now.Delta.Classes)) == "" })
		if !mayCompare(p, len(p.Files())) {
			return ""
		}
		return closestName(class, p.ClassNames())
	})
}

func closestName(class string, names iter.Seq[string]) string {
	for _, ending := range []string{".init", ".yml", ".yaml", ".sls"} {
		if short, had := strings.CutSuffix(class, ending); had && slices.Contains(slices.Collect(names), short) {
			return short
		}
	}
	if withPrefix := "system." + class; slices.Contains(slices.Collect(names), withPrefix) {
		return withPrefix
	}
	return suggest.Nearest(class, names)
}

func suggestClass(f *finding.Finding, written, meant string) {
	f.Remedy = fmt.Sprintf("did you mean %s?", meant)
	if at := strings.Index(f.Span.Text(), written); at >= 0 {
		span := f.Span.File.Span(f.Span.Start+at, f.Span.Start+at+len(written))
		f.Fixes = finding.Replace("Change to "+meant, span, meant, finding.ChangesValue)
	}
}
