package source

import (
	"os"
	"path/filepath"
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
