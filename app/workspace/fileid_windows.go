package workspace

import "io/fs"

// These are needed only round a sandbox, which Windows lacks.

func fileID(string) uint64      { return 0 }
func linkCount(fs.FileInfo) int { return 1 }
