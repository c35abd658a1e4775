package diff

import (
	"maps"
	"slices"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/dialect/sls"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// A hiddenEdit is a change to a plain pillar that the known values of the nodes need not show.
type hiddenEdit struct {
	// before and after are the file's versions. One may be nil.
	before, after *model.File
	// isCertain is set when some node surely has the pillar, and so shows what is known of the change.
	isCertain bool
	cause     source.Span
	isOld     bool
}

func hiddenEdits(before, after *model.Resolution) (edits []hiddenEdit) {
	if after.Config.Kind != config.Pillars {
		return nil
	}
	paths := map[string]bool{}
	for _, file := range slices.Concat(before.Files(), after.Files()) {
		paths[file.Path] = file.Role != model.LooseFile
	}
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		edit := hiddenEdit{before: before.File(path), after: after.File(path)}
		if !paths[path] || edit.before == edit.after {
			continue
		}
		edit.isCertain = isCertain(before, edit.before) || isCertain(after, edit.after)
		if edit.findCause() {
			edits = append(edits, edit)
		}
	}
	return edits
}

func isCertain(r *model.Resolution, file *model.File) bool {
	return file != nil && (file.Role == model.TopFile || r.HasMachines(file))
}

func (e *hiddenEdit) findCause() bool {
	old, current := e.linesOf(e.before), e.linesOf(e.after)
	same := 0
	for same < min(len(old), len(current)) && old[same].Text() == current[same].Text() {
		same++
	}
	switch {
	case same < len(current) && len(current) >= len(old):
		e.cause = current[same]
	case same < len(old):
		e.cause, e.isOld = old[same], true
	case same > 0 && !e.before.Content().HasImportsOf(e.after.Content()):
		e.cause = current[0]
	}
	return e.cause.File != nil
}

// linesOf returns the lines whose effect no node shows.
func (e *hiddenEdit) linesOf(file *model.File) (lines []source.Span) {
	switch {
	case file == nil:
		return nil
	case e.isCertain:
		return file.Content().Unsettled()
	}
	for number := range file.Source().LineCount() {
		lines = append(lines, file.Source().Line(number))
	}
	return lines
}

func (e *hiddenEdit) reaches(node *model.Node, file *model.File) bool {
	switch {
	case file == nil:
		return false
	case e.isCertain:
		return file.Role == model.TopFile || slices.Contains(node.Pillar.Numbers(), file.ID)
	}
	return node.Pillar.MayGet(file.ID)
}

func changedTargets(before, after *model.Resolution) map[string]source.Span {
	old, current := before.Top(), after.Top()
	if old == nil || current == nil || old == current || old.Role != model.TopFile || current.Role != model.TopFile {
		return nil
	}
	return sls.ChangedTargets(old.Content(), current.Content())
}

func (c comparison) hiddenChanges(pair model.NodePair) (changes []Change) {
	if place, hasChanged := c.targets[pair.After.ID]; hasChanged {
		changes = append(changes, Change{Kind: MayHaveChanged, Cause: place})
	}
	for _, edit := range c.hidden {
		if edit.reaches(pair.Before, edit.before) || edit.reaches(pair.After, edit.after) {
			changes = append(changes, Change{Kind: MayHaveChanged, Cause: edit.cause, CauseIsOld: edit.isOld})
		}
	}
	return changes
}
