package revision

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Git holds some files through a filter program, as git-crypt has it do. The filter is never run, so such a file cannot
// be read at a revision. It is only possible to tell whether the disk still has that version.

// A staged file is what the index remembers of a file as it was on disk.
type staged struct {
	id       string
	modified time.Time
	size     int64
}

var stagedEntry = regexp.MustCompile(`(?s)\d+ (\w+) \d\t([^\x00]*)\x00.*?mtime: (\d+):(\d+).*?size: (\d+)[^\n]*\n`)

var plainName = regexp.MustCompile(`^[\w-]+$`)

// filteredFiles returns, by path, the files whose filter has a program.
func (r *repository) filteredFiles() (map[string]staged, error) {
	settings, _ := r.list("config", "-z", "--name-only", "--get-regexp", `^filter\..*\.(clean|smudge|process)$`) // it fails if there are none
	var patterns []string
	for _, setting := range settings {
		name, _, _ := strings.CutLast(strings.TrimPrefix(setting, "filter."), ".")
		if !plainName.MatchString(name) {
			// Git cannot be asked for such a name, so every file with a filter counts.
			patterns = []string{".", ":(exclude,attr:!filter)", ":(exclude,attr:-filter)"}
			break
		}
		patterns = append(patterns, ":(attr:filter="+name+")")
	}
	if patterns == nil {
		return nil, nil
	}
	listing, err := r.run(append([]string{"ls-files", "-z", "--stage", "--debug", "--"}, patterns...)...)
	files := map[string]staged{}
	for _, match := range stagedEntry.FindAllStringSubmatch(listing, -1) {
		number := func(group int) int64 {
			value, _ := strconv.ParseInt(match[group], 10, 64) // it is all digits
			return value
		}
		files[match[2]] = staged{id: match[1], modified: time.Unix(number(3), number(4)), size: number(5)}
	}
	return files, err
}

// requireUnchanged fails if the text on disk is not that of a filtered file at the revision, and notes a doubt.
func (f *FS) requireUnchanged(path, text string, at *entry) {
	info, err := os.Stat(path)
	hasChanged := err != nil || at.staged.id != at.id || at.staged.size != info.Size()
	if !hasChanged && !info.ModTime().Equal(at.staged.modified) {
		// A filter that keeps the length is taken to keep the text.
		stored, _ := at.repository.blob(at.id)
		hasChanged = len(stored) == len(text)
		f.mutex.Lock()
		f.doubtful[filepath.Join(f.root, strings.TrimPrefix(path, f.realRoot))] = true
		f.mutex.Unlock()
	}
	if hasChanged {
		f.fail(fmt.Errorf("%s has changed, and git holds it through a filter, which diff does not run", path))
	}
}

// Doubtful returns the filtered files that were taken as unchanged, though they have been written since git last saw them.
func (f *FS) Doubtful() []string { return slices.Sorted(maps.Keys(f.doubtful)) }
