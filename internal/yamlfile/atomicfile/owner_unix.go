//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives a file the owner and group of another, and reports whether it could.
func keepOwner(file *os.File, existing fs.FileInfo) bool {
	created, err := file.Stat()
	if err != nil {
		return false
	}
	want, got := existing.Sys().(*syscall.Stat_t), created.Sys().(*syscall.Stat_t)
	// Some file systems refuse any chown, even one that changes nothing.
	isSame := got.Uid == want.Uid && got.Gid == want.Gid
	return isSame || file.Chown(int(want.Uid), int(want.Gid)) == nil
}
