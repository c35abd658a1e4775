//go:build unix

package source

import (
	"os"
	"syscall"
)

func keepOwner(chown func(uid, gid int) error, original os.FileInfo) {
	if stat, ok := original.Sys().(*syscall.Stat_t); ok {
		// Any member may give a file to a group, but only root to another user.
		_ = chown(-1, int(stat.Gid))
		_ = chown(int(stat.Uid), -1)
	}
}

func linkCount(info os.FileInfo) int {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int(stat.Nlink)
	}
	return 1
}
