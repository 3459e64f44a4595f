// Package frontend holds the built page, so that a Go build needs no Node.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var files embed.FS

// Dist returns the built page, with index.html at its root.
func Dist() fs.FS {
	dist, err := fs.Sub(files, "dist")
	if err != nil {
		panic(err) // Sub fails only for a malformed name.
	}
	return dist
}
