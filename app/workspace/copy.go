package workspace

import (
	"fmt"
	"io/fs"
	"maps"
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
	files, err := r.toCopy(patterns, tracked)
	if err != nil {
		return nil, err
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if r.barrier(file) != "" {
			continue
		}
		if err := copyEntry(filepath.Join(r.person.dir, file), r.file(file), files[file]); err != nil {
			return nil, fmt.Errorf("%s could not be copied into the working copy: %w", r.shown(file), err)
		}
		copied = append(copied, file)
	}
	return copied, nil
}

// toCopy returns the person's files that patterns name and that are not tracked, by their paths from the top.
func (r repository) toCopy(patterns []string, tracked map[string]version) (map[string]fs.DirEntry, error) {
	files := map[string]fs.DirEntry{}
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
		case entry.IsDir() || entry.Type()&^fs.ModeSymlink != 0:
			return nil
		}
		files[file] = entry
		return nil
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
	return files, nil
}

// copiesDiffer reports whether a copied file is no longer like the person's.
func (r repository) copiesDiffer(copied []string) bool {
	return slices.ContainsFunc(copied, func(file string) bool {
		info, err := os.Lstat(r.file(file))
		return err != nil || contentOf(r.file(file), info.Mode()) != contentOf(filepath.Join(r.person.dir, file), info.Mode())
	})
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
