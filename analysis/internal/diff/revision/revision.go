// Package revision shows a git revision as a file system, in the place of the working tree.
package revision

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/source"
)

// An FS is the disk, except that the repository is as it was at one commit and its submodules as that commit pins
// them. What git is not meant to hold, such as ignored files and installed service classes, is read from the disk.
type FS struct {
	// Commit is the full name of the revision.
	Commit string
	// IsMergeBase is set when Commit is not the one that was named, but the last that it shares with the working tree.
	IsMergeBase bool

	disk source.Disk
	// root is the model's root as the user spells it, and top the repository's real path.
	root, realRoot, top string
	tree                *entry

	mutex        sync.Mutex
	repositories []*repository
	failure      error
	doubtful     map[string]bool
}

// An entry is a file, link, folder or submodule of the revision.
type entry struct {
	source.Entry
	id         string
	repository *repository
	children   map[string]*entry
	// onDisk is set for what is read from the disk.
	onDisk    bool
	isIgnored bool
	// staged is set for a file that git holds through a filter.
	staged *staged
	// open lists a submodule when it is first entered.
	open func()
}

// Open finds the repository that holds a model's root. installed is the folder of the service classes.
func Open(root, revision, installed string, exact bool) (*FS, error) {
	realRoot, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	up, err := (&repository{dir: realRoot}).run("rev-parse", "--show-cdup")
	if err != nil {
		return nil, fmt.Errorf("diff needs git and a repository: %w", err)
	}
	f := &FS{root: root, realRoot: realRoot, top: filepath.Join(realRoot, strings.TrimSpace(up)), tree: newFolder(""), doubtful: map[string]bool{}}
	main := &repository{dir: f.top}
	if f.Commit, f.IsMergeBase, err = main.startingPoint(revision, exact); err != nil {
		return nil, err
	}
	return f, f.load(f.tree, main, f.Commit, f.real(installed))
}

func newFolder(name string) *entry {
	return &entry{EntryName: name, Folder: true, children: map[string]*entry{}}
}

// add puts an entry at a slash-separated path, unless something is there.
func (e *entry) add(path string, added *entry) {
	name, rest, isDeeper := strings.Cut(path, "/")
	if e.children == nil || e.open != nil && e.repository == nil {
		return
	}
	if e.children[name] == nil {
		added.EntryName, e.children[name] = name, added
		if isDeeper {
			e.children[name] = newFolder(name)
		}
	}
	if isDeeper {
		e.children[name].add(rest, added)
	}
}

func (f *FS) load(into *entry, r *repository, commit, installed string) error {
	f.mutex.Lock()
	f.repositories, into.repository = append(f.repositories, r), r
	f.mutex.Unlock()
	var listings [3][]string
	var failures [3]error
	var running sync.WaitGroup
	for i, args := range [][]string{
		{"ls-tree", "-r", "-z", "--full-tree", commit},
		{"ls-files", "-z", "--others", "--directory", "--no-empty-directory", "--exclude-standard"},
		{"ls-files", "-z", "--others", "--directory", "--exclude-standard", "--ignored"},
	} {
		running.Go(func() { listings[i], failures[i] = r.list(args...) })
	}
	filtered, err := r.filteredFiles()
	running.Wait()
	if err := errors.Join(append(failures[:], err)...); err != nil {
		return err
	}

	for _, line := range listings[0] {
		header, path, _ := strings.Cut(line, "\t")
		mode, _, _ := strings.Cut(header, " ")
		_, id, _ := strings.CutLast(header, " ")
		added := &entry{Link: mode == "120000", id: id, repository: r}
		if file, isFiltered := filtered[path]; isFiltered {
			added.staged = &file
		}
		if mode == "160000" {
			added = newFolder("")
			added.open = sync.OnceFunc(func() { f.fail(f.loadSubmodule(added, filepath.Join(r.dir, path), id, installed)) })
		}
		into.add(path, added)
	}
	for i, path := range slices.Concat(listings[1], listings[2]) {
		absolute := filepath.Join(r.dir, path)
		info, err := os.Lstat(absolute)
		if err != nil {
			continue
		}
		isIgnored := i >= len(listings[1])
		if isIgnored || isInstalled(absolute, info, installed) {
			kind := source.Entry{Folder: info.IsDir(), Link: info.Mode()&fs.ModeSymlink != 0}
			into.add(strings.TrimSuffix(path, "/"), &entry{Entry: kind, onDisk: true, isIgnored: isIgnored})
		}
	}
	return nil
}

// isInstalled reports whether something untracked is part of the machine rather than of the change.
func isInstalled(path string, info fs.FileInfo, serviceClasses string) bool {
	_, noCheckout := os.Stat(filepath.Join(path, ".git"))
	return source.Within(serviceClasses, path) || noCheckout == nil || info.Name() == config.FileName
}

func (f *FS) loadSubmodule(into *entry, dir, commit, installed string) error {
	name, _ := filepath.Rel(f.top, dir)
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil {
		return fmt.Errorf("the submodule %s is not checked out; run git submodule update --init", name)
	}
	if f.load(into, &repository{dir: dir}, commit, installed) != nil {
		return fmt.Errorf("the submodule %s does not have commit %.12s, which the revision pins; run git fetch in it", name, commit)
	}
	return nil
}

func (f *FS) fail(err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.failure == nil {
		f.failure = err
	}
}

// Close ends the git processes. It returns the first failure to read the revision, which makes all results unsure.
func (f *FS) Close() error {
	for _, r := range f.repositories {
		r.close()
	}
	return f.failure
}

func (f *FS) real(path string) string {
	if source.Within(f.root, path) {
		return f.realRoot + path[len(f.root):]
	}
	return path
}

// IsPrivate reports whether a file is kept out of git: it is ignored, or a link leads to it outside any repository.
func (f *FS) IsPrivate(path string) bool {
	target, at, _ := f.follow(path, 0) // a file that is new is not private
	if !source.Within(f.top, target) {
		return source.RepositoryOf(f.disk, filepath.Dir(target)) == ""
	}
	return at != nil && at.isIgnored
}

// maxLinks is how many links a path may pass before it is taken for a loop.
const maxLinks = 40

// find follows a path and its links. The entry is nil if the returned real path is to be read from the disk.
func (f *FS) find(path string) (string, *entry, error) {
	path, at, err := f.follow(path, 0)
	if at != nil && at.onDisk {
		return path, nil, nil
	}
	return path, at, err
}

// follow is find, except that it returns the entry from which on a path is on the disk.
func (f *FS) follow(path string, links int) (string, *entry, error) {
	path = f.real(path)
	if !source.Within(f.top, path) {
		return path, nil, nil
	}
	at, walked := f.tree, f.top
	for name := range strings.FieldsFuncSeq(path[len(f.top):], func(r rune) bool { return r == filepath.Separator }) {
		at, walked = at.children[name], walked+string(filepath.Separator)+name
		switch {
		case at == nil || links > maxLinks:
			return path, nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
		case at.onDisk:
			return path, at, nil
		case at.open != nil:
			at.open()
		case at.Link:
			target, err := at.repository.blob(at.id)
			f.fail(err)
			if !filepath.IsAbs(target) {
				target = filepath.Join(filepath.Dir(walked), target)
			}
			return f.follow(filepath.Join(target, path[len(walked):]), links+1)
		}
	}
	return path, at, nil
}

// ReadDir implements source.FS.
func (f *FS) ReadDir(path string) ([]fs.DirEntry, error) {
	path, at, err := f.find(path)
	if err != nil {
		return nil, err
	} else if at == nil {
		return f.disk.ReadDir(path)
	}
	var entries []fs.DirEntry
	for _, name := range slices.Sorted(maps.Keys(at.children)) {
		entries = append(entries, fs.FileInfoToDirEntry(at.children[name].Entry))
	}
	return entries, nil
}

// ReadFile implements source.FS.
func (f *FS) ReadFile(path string) (string, error) {
	path, at, err := f.find(path)
	switch {
	case err != nil:
		return "", err
	case at != nil && at.Folder:
		return "", source.ErrNotRegular
	}
	// Most files have not changed, and the disk is quicker than git.
	text, err := f.disk.ReadFile(path)
	if at == nil || err == nil && blobID(text, len(at.id)) == at.id {
		return text, err
	}
	if at.staged != nil {
		f.requireUnchanged(path, text, at)
		return text, err
	}
	text, err = at.repository.blob(at.id)
	if !errors.Is(err, source.ErrTooLarge) {
		f.fail(err)
	}
	return text, err
}

func blobID(text string, digits int) string {
	hash := sha1.New()
	if digits == 2*sha256.Size {
		hash = sha256.New()
	}
	_, _ = io.WriteString(hash, fmt.Sprintf("blob %d\x00%s", len(text), text)) // a hash never fails
	return hex.EncodeToString(hash.Sum(nil))
}

// Stat implements source.FS.
func (f *FS) Stat(path string) (fs.FileInfo, error) {
	path, at, err := f.find(path)
	if err != nil {
		return nil, err
	} else if at == nil {
		return f.disk.Stat(path)
	}
	return at.Entry, nil
}

// RealPath implements source.FS.
func (f *FS) RealPath(path string) (string, error) {
	path, at, err := f.find(path)
	if err == nil && at == nil {
		return f.disk.RealPath(path)
	}
	return path, err
}
