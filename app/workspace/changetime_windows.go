package workspace

import "io/fs"

// changeTime returns 0, since a listing on Windows has only times that a program can set.
func changeTime(fs.FileInfo) int64 { return 0 }
