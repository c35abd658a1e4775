package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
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
// When ctx ends before the last file is in place, all are put back.
func WriteAll(ctx context.Context, rewrites []Rewrite) error {
	return writeAll(ctx, rewrites, os.Rename)
}

// A stagedFile has its new text and its old self beside it, so that neither writing nor undoing needs space.
type stagedFile struct {
	Rewrite
	path, next, backup string
	isReplaced         bool
}

var (
	errChanged     = errors.New("it has changed since it was read")
	errInterrupted = errors.New("the run was interrupted")
)

func writeAll(ctx context.Context, rewrites []Rewrite, rename func(from, to string) error) error {
	files := make([]*stagedFile, len(rewrites))
	for i, rewrite := range rewrites {
		files[i] = &stagedFile{Rewrite: rewrite}
		defer files[i].cleanUp()
	}
	replace := func(f *stagedFile) error { return f.replace(rename) }
	// A save that came just before a file was replaced has gone into its backup, which the last step would show.
	for _, step := range []func(*stagedFile) error{(*stagedFile).stage, replace, (*stagedFile).confirm} {
		for _, file := range files {
			err := errInterrupted
			if ctx.Err() == nil {
				err = step(file)
			}
			if err != nil {
				return fmt.Errorf("cannot write %s: %s; %s", file.File.Path, Reason(err), undo(files))
			}
		}
	}
	return nil
}

func (f *stagedFile) stage() (err error) {
	if f.path, err = filepath.EvalSymlinks(f.File.Path); err != nil {
		return err
	}
	if err := requireReplaceable(f.path); err != nil {
		return err
	}
	if f.next, err = writeBeside(f.path, f.NewText); err != nil {
		return err
	}
	f.backup = strings.TrimSuffix(f.next, ".tmp") + ".old"
	if os.Link(f.path, f.backup) != nil {
		// Some file systems have no hard links.
		f.backup, err = writeBeside(f.path, f.File.Text)
	}
	return err
}

func (f *stagedFile) replace(rename func(from, to string) error) error {
	if err := requireText(f.path, f.File.Text); err != nil {
		return err
	}
	err := rename(f.next, f.path)
	f.isReplaced = err == nil
	return err
}

func (f *stagedFile) confirm() error { return requireText(f.backup, f.File.Text) }

func (f *stagedFile) cleanUp() {
	// Either may have been renamed, or never made.
	_ = os.Remove(f.next)
	_ = os.Remove(f.backup)
}

// undo puts back the files that were replaced, unless someone has saved one since. It says what came of that.
func undo(files []*stagedFile) string {
	var left []string
	for _, file := range files {
		if file.isReplaced && (requireText(file.path, file.NewText) != nil || os.Rename(file.backup, file.path) != nil) {
			left = append(left, fmt.Sprintf("%s was not put back, and its old text is in %s", file.path, file.backup))
			file.backup = ""
		}
	}
	return cmp.Or(strings.Join(left, "; "), "no file was changed")
}

func requireText(path, text string) error {
	current, err := Disk{}.ReadFile(path)
	if err == nil && current != text {
		return errChanged
	}
	return err
}

// requireReplaceable refuses what a rename would do all the same: override a file's protection, or part it from its other names.
func requireReplaceable(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	case linkCount(info) > 1:
		return errors.New("it has a hard link, which would keep the old text")
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

// WriteFile creates or replaces one file in one step. It writes through a symbolic link.
func WriteFile(path, text string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
		if err := requireReplaceable(path); err != nil {
			return err
		}
	}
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
