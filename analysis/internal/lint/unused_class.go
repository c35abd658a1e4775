package lint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

var unusedClass = &Rule{
	Name:     "unused-class",
	Severity: finding.Hint,
	Summary:  "no node includes a class",
	Hints:    hintAtUnusedClass,
}

func hintAtUnusedClass(p *ModelPass, file *model.File) {
	if file.Role != model.ClassFile || len(p.Machines) == 0 || p.Config.Kind == config.Library || mayBeUsed(p, file) {
		return
	}
	what := p.Config.ClassWord()
	f := p.Report(file.Source().Line(0), fmt.Sprintf("no node includes the %s %s", what, file.Name), "delete it, unless another model uses it")
	f.Fixes = []finding.Fix{{Title: "Delete the " + what + " " + file.Name, Deletes: file.Source(), Effect: finding.ChangesNothing}}
}

// mayBeUsed is also true of what other teams keep, and of a pillar that a template may name.
func mayBeUsed(p *ModelPass, file *model.File) bool {
	isIncluded := func(path string) bool { return p.File(path) != nil && p.HasMachines(p.File(path)) }
	holdsFile := func(folder string) bool { return source.Within(folder, file.Path) }
	if slices.ContainsFunc(p.Namesakes(file.Path), isIncluded) || slices.ContainsFunc(p.run.libraries(), holdsFile) {
		return true
	}
	if p.Config.Kind != config.Pillars {
		return false
	}
	isOpen := func(node *model.Node) bool { return node.Pillar.MayLackAnything() || node.Pillar.MayGet(file.ID) }
	return slices.ContainsFunc(p.Machines, isOpen) || p.IsImported(file)
}

// verifyDeletion also refuses while a file names the class, perhaps for a node that could not be worked out.
func (r *Result) verifyDeletion(ctx context.Context, text *source.File) ([]source.Rewrite, error) {
	if gaps := r.Gaps(); len(gaps) > 0 {
		return nil, fmt.Errorf("%s may include it: %s", r.Config.Place(gaps[0].Span), gaps[0].Reason)
	}
	if _, isInside := source.Reach(r.FS, r.Config.Root, text.Path); !isInside || len(r.Namesakes(text.Path)) > 1 {
		return nil, errors.New("a link leads to the file, or from it")
	}
	if mention := r.findMention(r.File(text.Path)); mention.File != nil {
		return nil, fmt.Errorf("%s still names it", r.Config.Place(mention))
	}
	deletion := []source.Rewrite{source.Deletion(text)}
	around := r.Surroundings()
	if err := cmp.Or(around.RequireUnlisted(r.File(text.Path).Name), around.RequireUnshared(deletion)); err != nil {
		return nil, err
	}
	trial, err := r.Try(ctx, deletion)
	if err != nil {
		return nil, err
	}
	return trial.Prove(ctx, func(pair model.NodePair) model.Allowance {
		return model.Allowance{MayComeOrGo: !pair.Either().IsMachine()}
	})
}

// findMention returns a place in another file where a class's name stands as an item of a list.
func (r *Result) findMention(class *model.File) source.Span {
	item := regexp.MustCompile(`(?m)^[^#\n]*(?:- |[\[,]) *["']?` + regexp.QuoteMeta(class.Name) + `["']? *(?:[\],#\r]|$)`)
	for _, file := range r.Files() {
		text := file.Source()
		// A name without a dot is an everyday word.
		if file == class || !strings.Contains(class.Name, ".") || !strings.Contains(text.Text, class.Name) {
			continue
		}
		if at := item.FindStringIndex(text.Text); at != nil {
			return text.Span(at[0], at[0])
		}
	}
	return source.Span{}
}
