package migrate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// This file finds the text whose meaning the proof cannot see, since no resolved value shows it.

// jinjaChoice matches a statement other than a loop, and one that stands in a YAML comment.
var jinjaChoice = regexp.MustCompile(`\{%[-+]?\s*(?:if|elif|else|endif|include|macro|call|filter|raw|set)\b|#.*\{[%#]`)

// jinjaLines matches a print that may come to several lines, whose indentation would not follow a move.
var jinjaLines = regexp.MustCompile(`^\s*\{\{.*\}\}\s*$|\{\{.*\|\s*indent\b`)

// isUnambiguous refuses a site whose lines Jinja chooses between, or one with a key that hides
// another value of itself, which a move would bring to light. It removes a hidden key that says the same.
func (f *fileEdit) isUnambiguous(sites []*site) bool {
	var removals []source.Edit
	for _, s := range sites {
		section := f.find(kubernetes.Path(s.role)...)
		if f.content.IsPillar && (s.entity != f.content.Entity || section.Key == nil) {
			f.refuse(f.Doc.File.Span(0, 0), "an include or a template puts this file's network section together; migrate it by hand")
		}
		if section.Key == nil {
			continue
		}
		f.refuseChoices(section.SpanToNextEntry())
		for _, repeat := range f.Doc.Repeats {
			steps := f.Doc.Root.StepsTo(repeat.Lost.Key.Span().Start)
			at := slices.IndexFunc(steps, func(step yamldoc.Step) bool { return step.Key == section.Key })
			switch {
			case at < 0 || at == len(steps)-1 || !f.mayMove(steps[at+1].Key, len(steps)-at-1):
			case yamldoc.Equal(repeat.Lost.Value, repeat.Kept.Value):
				removals = append(removals, yamldoc.Removal(steps[len(steps)-2].Value, repeat.Lost)...)
			default:
				f.refuse(repeat.Kept.Key.Span(), "%s is written twice; keep the one that is meant, and migrate again", repeat.Kept.Key.Text)
			}
		}
	}
	f.Apply(removals...)
	return f.refusals == nil
}

func (f *fileEdit) refuseChoices(section source.Span) {
	file := section.File
	for number := file.LineOf(section.Start); f.content.IsTemplate && number <= file.LineOf(section.End); number++ {
		line := file.Line(number)
		switch text := f.takeOff(line.Text()); {
		case line.Start >= section.End:
		case jinjaChoice.MatchString(text):
			f.refuse(line, "Jinja decides which of these lines count; migrate this section by hand")
			return
		case jinjaLines.MatchString(text):
			f.refuse(line, "Jinja may print several lines here, and they would not move with this one; migrate this section by hand")
			return
		}
	}
}

// mayMove reports whether a key at some depth in the given member of network may be taken from its place.
func (f *fileEdit) mayMove(member *yamldoc.Element, depth int) bool {
	if member == nil {
		return false
	}
	_, _, moves := newPath([]string{f.content.Options.KeyName(member)}, f.target, "")
	return moves && depth <= 2
}

// blockOnUnreadFiles gives up a chain whose nodes may have more to them than could be read.
func (c *chain) blockOnUnreadFiles(gaps []model.Gap) {
	for _, gap := range gaps {
		c.block(gap.Span, "what cannot be read here may override the classes to migrate: "+gap.Reason)
	}
	if slices.ContainsFunc(c.nodes, func(node *model.Node) bool { return node.Pillar.Options.Engine == reclass.Plain }) {
		c.blockOnJoinedPillars()
		c.blockOnOverlappingTargets()
		c.blockOnPossiblePillars()
		c.blockOnUnknownSections()
		c.blockOnOtherRoots()
	}
	for _, node := range c.nodes {
		for _, absent := range node.Pillar.Absent() {
			if !c.blocked && c.model.Absence(absent.Name).IsTotal() && slices.ContainsFunc(node.Pillar.MergedBefore(absent), speaksOfKubernetes) {
				c.block(node.SpanOf(absent), "this class is not in the checkout, and may override the classes to migrate; run git submodule update --init")
			}
		}
		for entity := range node.Pillar.Entities() {
			if !c.blocked && node.Origin != model.Alone && entity.IsPartial() && len(entity.Problems) > 0 {
				c.block(entity.Problems[0].Span, "the file must be valid YAML first, since it may choose the CNI of "+node.ID)
			}
		}
	}
}

func speaksOfKubernetes(include reclass.Include) bool {
	return include.Class.Sets(kubernetes.Formula).Key != nil
}

// shadowedEntries returns the storage entries that set network keys for a node which has a file already.
// The proof sees that file, and Salt will write it again from the entry.
func shadowedEntries(r *model.Resolution) (gaps []model.Gap) {
	for _, master := range r.Machines {
		if master.Offspring == nil {
			continue
		}
		for _, spec := range master.Offspring.Specs {
			if node := r.Machine(spec.Name); node == nil || node.Master != nil {
				continue
			}
			parameters := master.Pillar.Get(strings.SplitN(spec.Entry, ":", 4)...).Get("parameters")
			for _, role := range kubernetes.Roles {
				if section := parameters.Get(kubernetes.Path(role)...); section.Exists() {
					reason := "Salt writes this network section into the file of " + spec.Name + "; move it to a class first"
					gaps = append(gaps, model.Gap{Span: cmp.Or(section.Written().KeySpan(), spec.Place), Reason: reason})
				}
			}
		}
	}
	return gaps
}
