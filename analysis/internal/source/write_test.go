package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestAFailedWriteLeavesEveryFileAsItWas makes something happen just before the second of three files is replaced.
func TestAFailedWriteLeavesEveryFileAsItWas(t *testing.T) {
	for name, test := range map[string]struct {
		saved       string
		failure     error
		interrupts  bool
		wantMessage string
	}{
		"a full disk":                {failure: errors.New("disk full"), wantMessage: "disk full"},
		"a signal":                   {interrupts: true, wantMessage: "interrupted"},
		"a save of a file to come":   {saved: "c", wantMessage: "has changed since it was read"},
		"a save in the last instant": {saved: "b", wantMessage: "has changed since it was read"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			want := map[string]string{}
			save := func(name, text string) {
				want[name] = text
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			var rewrites []Rewrite
			for _, name := range []string{"a", "b", "c"} {
				save(name, "old")
				rewrites = append(rewrites, Rewrite{File: NewFile(filepath.Join(dir, name), "old"), NewText: "new"})
			}
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			err := writeAll(ctx, rewrites, func(from, to string) error {
				switch {
				case filepath.Base(to) != "b":
				case test.failure != nil:
					return test.failure
				case test.interrupts:
					interrupt()
				default:
					save(test.saved, "saved")
				}
				return os.Rename(from, to)
			})
			if err == nil || !strings.HasSuffix(err.Error(), test.wantMessage+"; no file was changed") {
				t.Errorf("got error %v, want %q", err, test.wantMessage)
			}
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				if text, _ := os.ReadFile(filepath.Join(dir, entry.Name())); string(text) != want[entry.Name()] || len(entries) != len(want) {
					t.Errorf("%s holds %q, among %d files", entry.Name(), text, len(entries))
				}
			}
		})
	}
}
