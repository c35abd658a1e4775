package source

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pkg/xattr"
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

// WriteAll writes every rewrite to disk, or none. Each file is replaced in one step and keeps its mode, owner and attributes.
// When ctx ends before the last file is in place, all are put back.
func WriteAll(ctx context.Context, rewrites []Rewrite) error {
	return writeAll(ctx, rewrites, os.Rename)
}

// A stagedFile has its new text and its old self beside it, so that neither writing nor undoing needs space.
type stagedFile struct {
	path string
	// before is nil for a file that comes, and after for one that goes.
	before, after *string
	// model is the file whose mode and owner it gets.
	model        string
	next, backup string
	isDone       bool
}

var (
	errChanged     = errors.New("it has changed since it was read")
	errInterrupted = errors.New("the run was interrupted")
)

func stagedFilesOf(rewrite Rewrite) []*stagedFile {
	path := rewrite.File.Path
	written := &stagedFile{path: rewrite.Target(), after: &rewrite.NewText, model: path}
	removed := &stagedFile{path: path, before: &rewrite.File.Text}
	switch rewrite.Operation {
	case Create:
		return []*stagedFile{written}
	case Move:
		return []*stagedFile{written, removed}
	case Delete:
		return []*stagedFile{removed}
	default:
		written.before = removed.before
		return []*stagedFile{written}
	}
}

func writeAll(ctx context.Context, rewrites []Rewrite, rename func(from, to string) error) error {
	var files []*stagedFile
	for _, rewrite := range rewrites {
		files = append(files, stagedFilesOf(rewrite)...)
	}
	for _, file := range files {
		defer file.cleanUp()
	}
	commit := func(f *stagedFile) error { return f.commit(rename) }
	// A save that came just before a file was replaced has gone into its backup, which the last step would show.
	for _, step := range []func(*stagedFile) error{(*stagedFile).stage, commit, (*stagedFile).confirm} {
		for _, file := range files {
			err := errInterrupted
			if ctx.Err() == nil {
				err = step(file)
			}
			if err != nil {
				return fmt.Errorf("cannot write %s: %s; %s", file.path, Reason(err), undo(files))
			}
		}
	}
	return nil
}

func (f *stagedFile) stage() (err error) {
	if f.before == nil {
		err = makeFolders(filepath.Dir(f.path), folderMode(f.model, f.path), filepath.Dir(f.model))
	} else {
		err = f.keepBackup()
	}
	if err == nil && f.after != nil {
		f.next, err = writeBeside(f.path, *f.after, f.model)
	}
	return err
}

// makeFolders is os.MkdirAll, and gives each new folder the owner of model if that exists.
func makeFolders(dir string, mode fs.FileMode, model string) error {
	if IsFolder(Disk{}, dir) || dir == filepath.Dir(dir) {
		return nil
	}
	if err := cmp.Or(makeFolders(filepath.Dir(dir), mode, model), os.Mkdir(dir, mode)); err != nil {
		return err
	}
	if info, err := os.Stat(model); err == nil {
		keepOwner(func(uid, gid int) error { return os.Lchown(dir, uid, gid) }, info)
	}
	return nil
}

// folderMode keeps a file that moves as private as the folders that it leaves.
func folderMode(from, to string) fs.FileMode {
	mode := fs.FileMode(0o755)
	for dir := filepath.Dir(from); !Within(dir, to) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil {
			mode &= info.Mode().Perm() | 0o700
		}
	}
	return mode
}

func (f *stagedFile) keepBackup() error {
	if err := requireReplaceable(f.path); err != nil {
		return err
	}
	// A link is written through, and removed itself.
	if target, err := filepath.EvalSymlinks(f.path); err == nil && f.after != nil {
		f.path = target
	}
	f.backup = filepath.Join(filepath.Dir(f.path), temporaryPrefix+rand.Text()+".old")
	err := os.Link(f.path, f.backup)
	if err != nil {
		// Some file systems have no hard links.
		f.backup, err = writeBeside(f.path, *f.before, f.path)
	}
	return err
}

func (f *stagedFile) commit(rename func(from, to string) error) error {
	err := requireText(f.path, f.before)
	switch {
	case err != nil:
	case f.after == nil:
		err = os.Remove(f.path)
	default:
		err = rename(f.next, f.path)
	}
	f.isDone = err == nil
	return err
}

func (f *stagedFile) confirm() error { return requireText(f.backup, f.before) }

func (f *stagedFile) cleanUp() {
	// Either may have been renamed, or never made.
	_ = os.Remove(f.next)
	_ = os.Remove(f.backup)
}

// putBack fails if someone has saved the file since it was written.
func (f *stagedFile) putBack() error {
	if err := requireText(f.path, f.after); err != nil {
		return err
	}
	if f.before == nil {
		return os.Remove(f.path)
	}
	return os.Rename(f.backup, f.path)
}

// undo puts the files back, and says what came of that.
func undo(files []*stagedFile) string {
	var left []string
	for _, file := range files {
		if file.isDone && file.putBack() != nil {
			left = append(left, fmt.Sprintf("%s was not put back, and its old text is in %s", file.path, cmp.Or(file.backup, "no file")))
			file.backup = ""
		}
	}
	return cmp.Or(strings.Join(left, "; "), "no file was changed")
}

// requireText fails unless a file has the text or, for nil, does not exist.
func requireText(path string, text *string) error {
	current, err := Disk{}.ReadFile(path)
	switch {
	case text == nil && errors.Is(err, fs.ErrNotExist):
		return nil
	case text == nil:
		return fs.ErrExist
	case err == nil && current != *text:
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
	temporary, err := writeBeside(path, text, path)
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // it may not exist
	}
	return err
}

const temporaryPrefix = ".k8s-pillar-ls-"

// writeBeside writes text to a new file in path's folder, with the mode and owner of model if that exists.
func writeBeside(path, text, model string) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(path), temporaryPrefix+"*.tmp")
	if err != nil {
		return "", err
	}
	mode := os.FileMode(0o644)
	if info, err := os.Stat(model); err == nil {
		mode = info.Mode()
		keepOwner(file.Chown, info)
	}
	_, err = file.WriteString(text)
	keepAttributes(file, model)
	return file.Name(), errors.Join(err, file.Chmod(mode), file.Sync(), file.Close())
}

// keepAttributes copies the extended attributes, which on Linux hold the access list.
func keepAttributes(file *os.File, model string) {
	names, _ := xattr.List(model) // the file system may have none
	for _, name := range names {
		if value, err := xattr.Get(model, name); err == nil {
			_ = xattr.FSet(file, name, value) // those that the owner may not set are the system's to give
		}
	}
}
