package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"
)

// MaxFileSize is the size in bytes past which a file is refused.
const MaxFileSize = 8 << 20

var (
	// ErrTooLarge is returned for a file of more than MaxFileSize bytes.
	ErrTooLarge = errors.New("the file is larger than the limit of 8 MiB")
	// ErrNotRegular is returned for a folder, pipe or device with the name of a file.
	ErrNotRegular = errors.New("not a regular file")
)

// An FS is where a model is read from. Unlike fs.FS it takes absolute paths,
// because links and formula folders lead out of the model's root.
type FS interface {
	// ReadDir lists a folder in name order.
	ReadDir(path string) ([]fs.DirEntry, error)
	// ReadFile returns the text of a regular file of at most MaxFileSize bytes.
	ReadFile(path string) (string, error)
	// Stat describes what path leads to, following links.
	Stat(path string) (fs.FileInfo, error)
	// RealPath returns path with every link in it followed.
	RealPath(path string) (string, error)
}

// Disk is the operating system's file system.
type Disk struct{}

// ReadDir implements FS.
func (Disk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }

// Stat implements FS.
func (Disk) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }

// RealPath implements FS.
func (Disk) RealPath(path string) (string, error) { return filepath.EvalSymlinks(path) }

// ReadFile implements FS.
func (Disk) ReadFile(path string) (string, error) {
	// Without O_NONBLOCK, opening a pipe would wait for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", ErrNotRegular
	case info.Size() > MaxFileSize:
		return "", ErrTooLarge
	}
	text := make([]byte, info.Size())
	length, err := io.ReadFull(file, text)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		// The file is being saved, and will be read again.
		err = nil
	}
	// Nothing else has the bytes, so they need no copy.
	return unsafe.String(unsafe.SliceData(text), length), err
}

// IsFolder reports whether path leads to a folder.
func IsFolder(fsys FS, path string) bool {
	info, err := fsys.Stat(path)
	return err == nil && info.IsDir()
}

// Within reports whether path is dir or lies below it. Both are clean and absolute.
func Within(dir, path string) bool {
	rest, found := strings.CutPrefix(path, dir)
	return found && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(dir[len(dir)-1]))
}

// Reason returns why a file operation failed, without the path that the error repeats.
func Reason(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err.Error()
	}
	return err.Error()
}

// RepositoryOf returns the top of the git checkout that holds a folder, or "".
func RepositoryOf(fsys FS, dir string) string {
	for {
		if _, err := fsys.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}
