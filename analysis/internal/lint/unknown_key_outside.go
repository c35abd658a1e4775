package lint

import (
	"fmt"
	"regexp"
	"slices"
	"sync"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// This file is the part of unknown-key that is about the keys outside the network section.

func checkKeysOutsideNetwork(p *KeysPass) {
	isReferredTo := sync.OnceValue(p.referenceTest)
	for _, keys := range p.files {
		if keys == nil || keys.unread == nil || !p.isTeams(keys.file) {
			continue
		}
		for _, key := range keys.unread {
			if key.meant != nil && !isReferredTo()(keys.file.Content().Options, key.path) && !p.isUsedParam(key.path) {
				p.reportSlip(keys.file, key)
			}
		}
	}
	for _, rare := range p.rare {
		keys := p.files[rare.file]
		if key := keys.free[rare.position]; p.isTeams(keys.file) && !isReferredTo()(keys.file.Content().Options, key.path) {
			p.reportRareName(keys.file, key, rare)
		}
	}
	for _, slip := range p.slips {
		p.checkParamSlip(slip)
	}
}

// isTeams is false for a formula's own classes, whose keys are as its authors want them.
func (p *KeysPass) isTeams(file *model.File) bool {
	return file.Role != model.ClassFile || salt.FormulaOf(file.Name) == ""
}

func (p *KeysPass) isUsedParam(path []string) bool {
	return path[0] == salt.Param && isUsedElsewhere(p.ModelPass, path[1])
}

// spellPath leaves out the items of lists, and hides a key that is a token.
func spellPath(options *reclass.Options, path []string) string {
	var shown []string
	for _, name := range path {
		if name != "" {
			shown = append(shown, display.Public(nil).Key(name))
		}
	}
	return options.JoinPath(shown)
}

func (p *KeysPass) reportSlip(file *model.File, key unreadKey) {
	content := file.Content()
	name, meantName := key.path[len(key.path)-1], key.meant[len(key.meant)-1]
	f := p.Report(key.Key.Span(), fmt.Sprintf("no formula reads %s, so it has no effect", spellPath(content.Options, key.path)), "")
	f.Affects(p.NodesOf(file))
	if name == meantName {
		f.Remedy = fmt.Sprintf("did you mean %s? Check its indentation", spellPath(content.Options, key.meant))
		f.Fixes = moveFix(content, key)
	} else {
		f.Remedy = fmt.Sprintf("did you mean %s?", meantName)
		f.MeantKey, f.Fixes = meantName, renameFix(f.Span, name, meantName, finding.ChangesValue)
	}
}

func (p *KeysPass) reportRareName(file *model.File, key freeKey, rare rareName) {
	hide, meant := display.Public(nil).Key, rare.meant
	message := fmt.Sprintf("no other class has %s, and others have %s there", spellPath(file.Content().Options, key.path), hide(meant))
	if rare.isOwnWord {
		message = fmt.Sprintf("no other class has %s, and this file spells a word of it another way", spellPath(file.Content().Options, key.path))
	}
	f := p.Report(key.Key.Span(), message, fmt.Sprintf("did you mean %s?", hide(meant)))
	f.MeantKey, f.Fixes = meant, renameFix(f.Span, key.name, meant, finding.ChangesValue)
	f.Affects(p.NodesOf(file))
}

// moveFix moves an entry with its comments to a mapping that the file has already.
func moveFix(content *model.Content, key unreadKey) []finding.Fix {
	from, to := holderAt(content, key.path[:len(key.path)-1]), holderAt(content, key.meant[:len(key.meant)-1])
	if from.Key == nil || to.Key == nil || !isSafeToMoveIn(from.Value) || !isSafeToMoveIn(to.Value) {
		return nil
	}
	edits := slices.Concat(from.Cut(key.Pair), to.Insert(yamldoc.Copy(from.Mapping(), key.Pair), yamldoc.Pair{}))
	if _, err := source.Apply(edits); err != nil {
		return nil
	}
	return []finding.Fix{{Title: "Move to " + spellPath(content.Options, key.meant), Edits: edits, Effect: finding.ChangesValue}}
}

// keepsBlankLines matches the start of a block of text whose value takes in the blank lines after it.
var keepsBlankLines = regexp.MustCompile(`[|>]\d?\+`)

// isSafeToMoveIn is false where a move would also change an alias, or the end of a text.
func isSafeToMoveIn(mapping *yamldoc.Element) bool {
	return mapping.Anchor() == "" && !keepsBlankLines.MatchString(mapping.Span().Text())
}

// holderAt returns the zero Holder unless plain keys lead from the parameters to a mapping.
func holderAt(content *model.Content, path []string) yamldoc.Holder {
	holder := yamldoc.Holder{Value: content.Doc.Root}
	if !content.IsPillar {
		path = slices.Concat([]string{"parameters"}, path)
	}
	for _, name := range path {
		holder = yamldoc.Holder{Parent: holder.Value, Pair: holder.Value.Pair(name)}
		if holder.Value == nil || holder.Value.Kind != yamldoc.Map && holder.Value.Kind != yamldoc.Null {
			return yamldoc.Holder{}
		}
	}
	return holder
}

// checkParamSlip reports a parameter that was meant to override one which its nodes have.
func (p *KeysPass) checkParamSlip(slip paramSlip) {
	file := p.FileWithID(slip.file)
	if !p.isTeams(file) || !p.HasMachines(file) || p.run.absences().system.first.File != nil || isUsedElsewhere(p.ModelPass, slip.name) {
		return
	}
	if p.schemas.At(salt.Param).Member(slip.name) != nil || !p.Including(file.Path)[0].Pillar.Get(salt.Param, slip.meant).Exists() {
		return
	}
	key := file.Content().Entity.Sets(salt.Param, slip.name).Key
	if key == nil {
		return
	}
	f := p.Report(key.Span(), "no reference uses "+slip.name+", so it overrides nothing", fmt.Sprintf("did you mean %s?", slip.meant))
	f.Fixes = renameFix(f.Span, slip.name, slip.meant, finding.ChangesValue)
	f.Affects(p.NodesOf(file))
}

// hintAtUnreadKeys is for the keys that look like no slip. Models carry such keys for other versions of a formula.
func hintAtUnreadKeys(p *KeysPass, files []*model.File) {
	isReferredTo := sync.OnceValue(p.referenceTest)
	for _, file := range files {
		if int(file.ID) >= len(p.files) || p.files[file.ID] == nil || p.files[file.ID].file != file {
			continue
		}
		content := file.Content()
		for _, key := range p.files[file.ID].unread {
			// Some formulas look for this key in every role of every other.
			isSwitch := key.path[len(key.path)-1] == kubernetes.EnabledKey
			if isSwitch || key.meant != nil && p.isTeams(file) || isReferredTo()(content.Options, key.path) {
				continue
			}
			f := p.Report(key.Key.Span(), "no formula at hand reads "+spellPath(content.Options, key.path), "remove it, unless another version does")
			f.Severity, f.IsUnneeded = finding.Hint, true
			f.Affects(p.NodesOf(file))
		}
	}
}
