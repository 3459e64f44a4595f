package workspace

import (
	"io/fs"
	"syscall"
)

// changeTime returns when a file or what is known of it last changed, in nanoseconds.
func changeTime(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Ctim.Nano() }
