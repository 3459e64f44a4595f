//go:build unix

package disk

import "path/filepath"

// RealPath returns the one name that a file has, whichever links lead to it.
func RealPath(path string) (string, error) { return filepath.EvalSymlinks(path) }
