package analysis

import (
	"slices"

	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/yamldoc"
)

// A Drift is what has been edited since a report. While a large model is checked again, it shows which questions
// the old report still answers rightly.
type Drift struct {
	files []*model.File
	// paths lists the parameters that are written differently.
	paths [][]string
}

// DriftFrom returns nil if more than parameters has changed since the report.
func (s *Snapshot) DriftFrom(earlier *Report) *Drift {
	files, ok := s.ChangedSince(earlier.Model)
	if !ok || slices.ContainsFunc(earlier.Machines, func(node *model.Node) bool { return len(node.Pillar.Computed()) > 0 }) {
		return nil
	}
	drift := &Drift{files: files}
	for _, file := range files {
		old, current := earlier.File(file.Path).Content(), file.Content()
		if old.Entity == nil || current.Entity == nil || current.Doc.Root == nil || !yamldoc.Equal(old.Doc.Root.Get("classes"), current.Doc.Root.Get("classes")) {
			return nil
		}
		drift.compare(current.Options, nil, old.Parameters(), current.Parameters())
	}
	if drift.Reaches([]string{"reclass", "storage"}) {
		return nil
	}
	return drift
}

func (d *Drift) compare(options *reclass.Options, path []string, old, current *yamldoc.Node) {
	if old.Target().PairCount() == 0 || current.Target().PairCount() == 0 {
		if !yamldoc.Equal(old, current) {
			d.paths = append(d.paths, slices.Clone(path))
		}
		return
	}
	oldValues := map[string]*yamldoc.Node{}
	for key, value := range old.Pairs() {
		oldValues[key.Text] = value
	}
	for key, value := range current.Pairs() {
		if name := options.KeyName(key); name == key.Text {
			d.compare(options, append(path, name), oldValues[key.Text], value)
		} else if !yamldoc.Equal(oldValues[key.Text], value) {
			d.paths = append(d.paths, append(slices.Clone(path), name))
		}
		delete(oldValues, key.Text)
	}
	for key := range oldValues {
		name, _, _ := options.SplitKey(key)
		d.paths = append(d.paths, append(slices.Clone(path), name))
	}
}

// Reaches reports whether anything at, above or below a path is written differently.
func (d *Drift) Reaches(path []string) bool {
	return slices.ContainsFunc(d.paths, func(changed []string) bool {
		shared := min(len(path), len(changed))
		return slices.Equal(path[:shared], changed[:shared])
	})
}

// Edited reports whether the file at path has other text now.
func (d *Drift) Edited(path string) bool {
	return slices.ContainsFunc(d.files, func(file *model.File) bool { return file.Path == path })
}

// IsWithin reports whether no file but the one at path was edited.
func (d *Drift) IsWithin(path string) bool {
	return len(d.files) == 0 || len(d.files) == 1 && d.Edited(path)
}
