package source

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailedWriteLeavesEveryFileAsItWas(t *testing.T) {
	for name, test := range map[string]struct {
		failingRename int
		readAs, want  string
	}{
		"half way":         {failingRename: 3, readAs: "old", want: "disk full; no file was changed"},
		"edited meanwhile": {readAs: "older", want: "has changed since it was read"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			var rewrites []Rewrite
			for _, name := range []string{"a", "b", "c"} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte("old"), 0o600); err != nil {
					t.Fatal(err)
				}
				rewrites = append(rewrites, Rewrite{File: NewFile(filepath.Join(dir, name), "old"), NewText: "new"})
			}
			rewrites[2].File.Text = test.readAs
			renames := 0
			err := writeAll(rewrites, func(from, to string) error {
				if renames++; renames == test.failingRename {
					return errors.New("disk full")
				}
				return os.Rename(from, to)
			})
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got error %v, want %q", err, test.want)
			}
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				if text, _ := os.ReadFile(filepath.Join(dir, entry.Name())); string(text) != "old" || len(entries) != 3 {
					t.Errorf("%s holds %q, among %d files", entry.Name(), text, len(entries))
				}
			}
		})
	}
}
