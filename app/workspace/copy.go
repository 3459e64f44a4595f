package workspace

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// copyIn copies the workspace's files that patterns name, except those that
// the worktree tracks, and returns their paths from the top.
func (r repository) copyIn(patterns []string) (copied []string, err error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	tracked, _, err := r.staged()
	if err != nil {
		return nil, err
	}
	source := os.DirFS(filepath.Join(r.person.dir, r.below))
	visit := func(name string, entry fs.DirEntry, err error) error {
		file := path.Join(r.below, name)
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" || !tracked[file].absent():
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		case entry.IsDir() || entry.Type()&^fs.ModeSymlink != 0 || r.barrier(file) != "":
			return nil
		}
		copied = append(copied, file)
		return copyEntry(filepath.Join(r.person.dir, file), r.file(file), entry)
	}
	for _, pattern := range patterns {
		pattern = path.Clean(filepath.ToSlash(pattern))
		matches, err := fs.Glob(source, pattern)
		if err != nil || !fs.ValidPath(pattern) {
			return nil, fmt.Errorf("%q cannot be copied: name files inside the workspace, such as .env or config/*.local", pattern)
		}
		// A name may itself have brackets in it.
		for _, match := range slices.Compact(append(matches, pattern)) {
			if _, err := fs.Stat(source, match); err != nil {
				continue
			}
			if err := fs.WalkDir(source, match, visit); err != nil {
				return nil, fmt.Errorf("%s could not be copied into the working copy: %w", match, err)
			}
		}
	}
	return copied, nil
}

// copyEntry keeps a link a link, unless it was named itself: a walk follows the link that it starts at.
func copyEntry(from, to string, entry fs.DirEntry) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	_ = os.Remove(to)
	if entry.Type().IsRegular() {
		return copyFile(from, to)
	}
	target, err := os.Readlink(from)
	if err != nil {
		return err
	}
	return os.Symlink(target, to)
}
