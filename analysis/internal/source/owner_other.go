//go:build !unix

package source

import "os"

// keepOwner has nothing to do where a new file takes its rights from its folder.
func keepOwner(func(uid, gid int) error, os.FileInfo) {}

// linkCount cannot tell, since a FileInfo does not have the number here.
func linkCount(os.FileInfo) int { return 1 }
