package source

import (
	"os"
	"path/filepath"
)

// RemoveEmptyFolders removes the folders between a file and top that have nothing in them.
func RemoveEmptyFolders(top, file string) {
	for dir := filepath.Dir(file); dir != top && Within(top, dir); dir = filepath.Dir(dir) {
		// A link to a folder would be removed whatever is behind it.
		if info, err := os.Lstat(dir); err == nil && (!info.IsDir() || os.Remove(dir) != nil) {
			return
		}
	}
}
