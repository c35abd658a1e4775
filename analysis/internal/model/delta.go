package model

import (
	"slices"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// A Delta is what is different in a model since an earlier resolution. Whatever was worked out then still holds,
// unless it read one of the paths or points into one of the files.
type Delta struct {
	// Files holds each file that has changed, come or gone.
	Files []FileChange
	// Classes holds the class names that have come, gone, or passed to another file.
	Classes []string
	// Paths holds every path whose value may have changed on a node that is revised.
	Paths *reclass.PathSet

	outdated map[*source.File]bool
	// edited is for reclass.Resolver.
	edited map[*reclass.Entity]*reclass.Entity
	// reached holds the earlier nodes that cannot be taken over as they are.
	reached map[*Node]bool
}

// A FileChange is one file in two versions. Before is nil for a file that comes, and After for one that goes.
type FileChange struct{ Before, After *File }

// Outdates reports whether a file's text is no longer the model's.
func (d *Delta) Outdates(file *source.File) bool { return d.outdated[file] }

// OutdatesFinding reports whether a finding points into such a file.
func (d *Delta) OutdatesFinding(f *finding.Finding) bool {
	return d.Outdates(f.Span.File) || slices.ContainsFunc(f.Related, func(related finding.Related) bool { return d.Outdates(related.Span.File) })
}

// OutdatesAny reports whether any of the files is outdated.
func (d *Delta) OutdatesAny(files map[*source.File]bool) bool {
	for file := range d.outdated {
		if files[file] {
			return true
		}
	}
	return false
}

func entityOf(file *File) *reclass.Entity {
	if file == nil {
		return nil
	}
	return file.Content().Entity
}

func (m *Model) deltaSince(earlier *Resolution) *Delta {
	d := &Delta{outdated: map[*source.File]bool{}}
	var edited [][]string
	var changed []FileID
	for id := range FileID(len(m.byID)) {
		before, after := earlier.FileWithID(id), m.byID[id]
		if before == after {
			continue
		}
		d.Files = append(d.Files, FileChange{before, after})
		edited = append(edited, reclass.EditedPaths(entityOf(before), entityOf(after))...)
		if before != nil {
			d.outdated[before.Source()] = true
			changed = append(changed, id)
		}
	}
	if m.tree == earlier.tree {
		d.edited = editedEntities(d.Files)
	} else {
		d.Classes = differingNames(earlier.tree.classes, m.tree.classes)
	}
	for _, name := range d.Classes {
		if file := earlier.Class(name); file != nil {
			changed = append(changed, file.ID)
		}
	}

	var pillars []*reclass.Pillar
	d.reached = map[*Node]bool{}
	isFoundAnew := m.findsAnew(earlier.Model)
	mayFindAnew := m.tree != earlier.tree || !m.Dialect.AbsenceGoesByNames()
	// A master comes before what it generates.
	for _, node := range earlier.legacy.resolved {
		if slices.ContainsFunc(changed, node.mergesID) || node.Master != nil && d.reached[node.Master] ||
			node.readsAllFiles && m != earlier.Model || mayFindAnew && node.Pillar.Seeks(isFoundAnew) {
			d.reached[node] = true
			pillars = append(pillars, node.Pillar)
		}
	}
	d.Paths = m.readers.Affected(pillars, edited)
	return d
}

func editedEntities(changes []FileChange) map[*reclass.Entity]*reclass.Entity {
	edited := map[*reclass.Entity]*reclass.Entity{}
	for _, change := range changes {
		if before := entityOf(change.Before); before != nil {
			edited[before] = entityOf(change.After)
		}
	}
	return edited
}

func differingNames(before, after map[string]FileID) (names []string) {
	for name, id := range before {
		if current, exists := after[name]; !exists || current != id {
			names = append(names, name)
		}
	}
	for name := range after {
		if _, existed := before[name]; !existed {
			names = append(names, name)
		}
	}
	return names
}

// findsAnew returns a test of whether looking for a class has another outcome than in an earlier version.
func (m *Model) findsAnew(earlier *Model) func(class string) bool {
	answers := map[string]bool{}
	return func(class string) bool {
		answer, known := answers[class]
		if !known {
			answer = (m.Class(class) == nil) != (earlier.Class(class) == nil) || m.Absence(class) != earlier.Absence(class) ||
				m.Config.Reclass.IsPattern(class) && !slices.Equal(m.Matching(class), earlier.Matching(class))
			answers[class] = answer
		}
		return answer
	}
}
