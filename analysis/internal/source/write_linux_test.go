package source

import (
	"cmp"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/pkg/xattr"
)

func TestAWriteKeepsTheExtendedAttributes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "class.yml")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := xattr.Set(path, "user.team", []byte("network")); err != nil {
		t.Fatal(err)
	}
	if err := WriteAll(t.Context(), []Rewrite{{File: NewFile(path, "old"), NewText: "new"}}); err != nil {
		t.Fatal(err)
	}
	if value, err := xattr.Get(path, "user.team"); string(value) != "network" {
		t.Errorf("the attribute is %q after the write: %v", value, err)
	}
}

func TestAMovedFileGetsAFolderOfTheSameOwner(t *testing.T) {
	dir := t.TempDir()
	from, to := filepath.Join(dir, "old", "class.yml"), filepath.Join(dir, "new", "class.yml")
	// Only root can have a folder of another user.
	owner := cmp.Or(os.Getuid(), 1234)
	if err := cmp.Or(os.Mkdir(filepath.Dir(from), 0o700), os.WriteFile(from, nil, 0o600), os.Chown(filepath.Dir(from), owner, -1)); err != nil {
		t.Fatal(err)
	}
	if err := WriteAll(t.Context(), []Rewrite{{File: NewFile(from, ""), Operation: Move, NewPath: to}}); err != nil {
		t.Fatal(err)
	}
	var folder syscall.Stat_t
	if err := syscall.Stat(filepath.Dir(to), &folder); err != nil || int(folder.Uid) != owner {
		t.Errorf("the new folder belongs to %d, not to %d: %v", folder.Uid, owner, err)
	}
}
