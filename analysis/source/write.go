package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Reach returns the real path of a file, and whether that is still below root. A write must never leave the root.
func Reach(fsys FS, root, path string) (target string, inside bool) {
	target, err := fsys.RealPath(path)
	realRoot, rootErr := fsys.RealPath(root)
	if err != nil || rootErr != nil {
		// A file that is not saved yet is where its folder is.
		if dir := filepath.Dir(path); dir != path && Within(root, dir) {
			target, inside = Reach(fsys, root, dir)
			return filepath.Join(target, filepath.Base(path)), inside
		}
		return path, false
	}
	return target, Within(realRoot, target)
}

// WriteAll writes every rewrite to disk, or none. Each file is replaced in one step and keeps its mode and owner.
func WriteAll(rewrites []Rewrite) error { return writeAll(rewrites, os.Rename) }

// A stagedFile has its new text and a copy of its old one beside it, so that neither writing nor undoing needs space.
type stagedFile struct{ path, next, backup string }

func writeAll(rewrites []Rewrite, rename func(from, to string) error) error {
	var staged []*stagedFile
	defer func() {
		for _, file := range staged {
			_, _ = os.Remove(file.next), os.Remove(file.backup) // the one that was renamed is gone already
		}
	}()
	for _, rewrite := range rewrites {
		file := new(stagedFile)
		staged = append(staged, file)
		if err := file.stage(rewrite); err != nil {
			return fmt.Errorf("cannot write %s: %s; no file was changed", rewrite.File.Path, Reason(err))
		}
	}
	for i, file := range staged {
		err := rename(file.next, file.path)
		if err == nil {
			continue
		}
		outcome := "no file was changed"
		for _, done := range staged[:i] {
			if os.Rename(done.backup, done.path) != nil {
				outcome = fmt.Sprintf("%s could not be put back, and its old text is in %s", done.path, done.backup)
				done.backup = ""
			}
		}
		return fmt.Errorf("cannot write %s: %s; %s", file.path, Reason(err), outcome)
	}
	return nil
}

func (f *stagedFile) stage(rewrite Rewrite) (err error) {
	if f.path, err = filepath.EvalSymlinks(rewrite.File.Path); err != nil {
		return err
	}
	if current, err := (Disk{}).ReadFile(f.path); err != nil {
		return err
	} else if current != rewrite.File.Text {
		return errors.New("it has changed since it was read")
	}
	if f.next, err = writeBeside(f.path, rewrite.NewText); err != nil {
		return err
	}
	f.backup, err = writeBeside(f.path, rewrite.File.Text)
	return err
}

// WriteFile creates or replaces one file in one step.
func WriteFile(path, text string) error {
	temporary, err := writeBeside(path, text)
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // it may not exist
	}
	return err
}

// writeBeside writes text to a new file in path's folder, with path's mode and owner if that exists.
func writeBeside(path, text string) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(path), ".k8s-pillar-ls-*.tmp")
	if err != nil {
		return "", err
	}
	mode := os.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode()
		keepOwner(file, info)
	}
	_, err = file.WriteString(text)
	return file.Name(), errors.Join(err, file.Chmod(mode), file.Sync(), file.Close())
}
