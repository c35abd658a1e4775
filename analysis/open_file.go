package analysis

import (
	"errors"
	"io/fs"
	"unicode/utf8"

	"k8s-pillar-ls/analysis/internal/source"
)

// An openFile is a file that the editor has open.
type openFile struct {
	text string
	// isUnedited is set while the text is one that the disk has had, so that it is no work of the user's.
	isUnedited bool
	// counts is set while the text stands in for the disk's.
	counts bool
}

// lookAtDisk decides whether the editor's text counts. A tab that is left over from a file that is gone does not.
// Nor does one whose file is not UTF-8: the editor has decoded it, and reclass cannot.
func (d *openFile) lookAtDisk(disk source.FS, path string) {
	saved, err := disk.ReadFile(path)
	if err == nil && source.AsEditorsShow(saved) == source.AsEditorsShow(d.text) {
		d.isUnedited = true
	}
	isGone := d.isUnedited && errors.Is(err, fs.ErrNotExist)
	d.counts = !isGone && utf8.ValidString(saved)
}
