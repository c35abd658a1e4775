package lsp

import (
	"net/url"
	"os"
	"path/filepath"
	"sync"
)

// A scratchFolder holds the files that the server shows to the user. Only they can read it, and it ends with the server.
type scratchFolder struct {
	mutex sync.Mutex
	dir   string
}

func (f *scratchFolder) write(name, text string) (path string, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.dir == "" {
		if f.dir, err = os.MkdirTemp("", serverName+"-"); err != nil {
			return "", err
		}
	}
	path = filepath.Join(f.dir, url.QueryEscape(name)+".yml")
	return path, os.WriteFile(path, []byte(text), 0o600)
}

func (f *scratchFolder) remove() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.dir != "" {
		_ = os.RemoveAll(f.dir) // it is in the system's temporary folder anyway
	}
}
