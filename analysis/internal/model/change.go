package model

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/parallel"
)

// A Change says what may be different in the next version of a model.
type Change struct {
	// FS is what the next version is read from.
	FS source.Overlay
	// Touched lists the files that may have changed, come or gone. With Rescan, any may have.
	Touched []string
	Rescan  bool
	// Loose is as in Location.
	Loose []string
}

// Loose returns the model's loose files, as they were asked for.
func (m *Model) Loose() []string { return m.loose }

// With returns the model after a change, which is m itself if nothing that it has read is different.
func (m *Model) With(change Change) (*Model, error) {
	fsys := change.FS.SharedWith(m.tree.namesakes, change.Touched)
	touched := map[string]bool{}
	for _, path := range change.Touched {
		for _, namesake := range m.Namesakes(path) {
			touched[namesake] = true
		}
	}
	isTouched := func(path string) bool { return change.Rescan || touched[path] }
	loose := slices.DeleteFunc(slices.Clone(change.Loose), func(path string) bool {
		return (isTouched(path) || m.File(path) == nil) && !exists(fsys, path)
	})
	if slices.ContainsFunc(m.Config.Files(), isTouched) && !m.Config.StillHolds(fsys) {
		return Open(change.FS, Location{Root: m.Config.Root, Loose: loose}, m.Setup)
	}

	next := &Model{Setup: m.Setup, Config: m.Config, Dialect: m.Dialect, Schemas: m.Schemas, FS: fsys, loose: loose, readers: m.readers}
	names := m.tree
	if change.Rescan {
		names = next.scan(m.tree, nil)
	} else if cameOrWent := m.cameOrWent(fsys, touched); cameOrWent != nil || !slices.Equal(loose, m.loose) {
		names = next.scan(m.tree, m.tree.listingsApartFrom(cameOrWent))
	}
	edited := m.editedFiles(fsys, touched, change.Rescan)
	if names == m.tree && !slices.Contains(edited, true) && m.inputs.moveTo(fsys, isTouched) {
		return m, nil
	}
	next.inputs.read = m.inputs.untouched(isTouched)
	next.adopt(names, func(at entry) *File {
		if file := m.FileWithID(at.ID); file != nil && !edited[at.ID] && (names == m.tree || file.entry == at) {
			return file
		}
		return nil
	})
	return next, nil
}

func exists(fsys source.FS, path string) bool {
	_, err := fsys.ReadFile(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (m *Model) cameOrWent(fsys source.FS, touched map[string]bool) (paths []string) {
	for path := range touched {
		if m.Covers(path) && (m.File(path) != nil) != exists(fsys, path) || m.Covers(templatedBy(path)) {
			paths = append(paths, path)
		}
	}
	return paths
}

// editedFiles marks, by ID, the files that are different in fsys. With all, it looks at each, and marks the unread ones.
func (m *Model) editedFiles(fsys source.FS, touched map[string]bool, all bool) []bool {
	files := m.files
	if !all {
		files = nil
		for path := range touched {
			if file := m.File(path); file != nil {
				file.Content()
				files = append(files, file)
			}
		}
		for _, id := range m.tree.pillars {
			if file := m.byID[id]; !touched[file.Path] && file.mayImport(touched) {
				files = append(files, file)
			}
		}
	}
	edited := make([]bool, len(m.byID))
	parallel.For(context.Background(), len(files), func(i int) { edited[files[i].ID] = !files[i].stillHolds(fsys) })
	return edited
}

// Covers reports whether a file at path is, or would be, part of the model.
func (m *Model) Covers(path string) bool {
	if m.File(path) != nil {
		return true
	}
	for _, dir := range m.tree.tops {
		if m.Config.IsModelFile(path) && source.Within(dir, path) {
			return !slices.ContainsFunc(strings.Split(filepath.Dir(path)[len(dir):], string(filepath.Separator)), reclass.SkipsFolder)
		}
	}
	return false
}
