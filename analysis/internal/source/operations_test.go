package source_test

import (
	"os"
	"path/filepath"
	"testing"

	"k8s-pillar-ls/analysis/internal/source"
)

func TestFilesAreCreatedMovedAndDeletedTogether(t *testing.T) {
	for name, taken := range map[string]bool{"all succeed": false, "one target is taken": true} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			at := func(name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }
			existing := func(name, text string) *source.File {
				if err := os.WriteFile(at(name), []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
				return source.NewFile(at(name), text)
			}
			rewrites := []source.Rewrite{
				source.Replacement(existing("old.yml", "a: 1\n"), "a: 2\n").MovedTo(at("deep/moved.yml")),
				source.Deletion(existing("dead.yml", "b: 1\n")),
				source.Creation(at("new.yml"), "c: 1\n"),
			}
			want := map[string]string{"old.yml": "", "deep/moved.yml": "a: 2\n", "dead.yml": "", "new.yml": "c: 1\n"}
			preview, _ := source.Overlay{FS: source.Disk{}}.After(rewrites)
			requireTexts(t, preview, dir, want)
			if taken {
				existing("new.yml", "mine\n")
				want = map[string]string{"old.yml": "a: 1\n", "deep/moved.yml": "", "dead.yml": "b: 1\n", "new.yml": "mine\n"}
			}
			if err := source.WriteAll(t.Context(), rewrites); (err != nil) != taken {
				t.Errorf("the write ends with %v", err)
			}
			requireTexts(t, source.Disk{}, dir, want)
		})
	}
}

// requireTexts takes "" for a file that must not exist.
func requireTexts(t *testing.T, fsys source.FS, dir string, want map[string]string) {
	t.Helper()
	for name, text := range want {
		if got, err := fsys.ReadFile(filepath.Join(dir, filepath.FromSlash(name))); got != text || (err != nil) != (text == "") {
			t.Errorf("%s has %q (%v), want %q", name, got, err, text)
		}
	}
}
