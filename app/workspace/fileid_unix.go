//go:build unix

package workspace

import (
	"io/fs"
	"os"
	"syscall"
)

// fileID returns a number that stays with a file when it is moved, or 0 if there is none.
func fileID(path string) uint64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Sys().(*syscall.Stat_t).Ino
}

// linkCount returns how many names a file has.
func linkCount(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Nlink) }
