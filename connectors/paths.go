package connectors

import (
	"path/filepath"
	"slices"

	"github.com/agentco/agentco/connectors/disk"
)

// ActionOn returns what a Read or an Edit of some paths counts as. It stays what it is inside the
// workspace. Outside of that, or in its .git, it counts as Execute, and so does an Edit that names no
// path. An Edit of the run's inputs is EditInputs.
func (r Request) ActionOn(action Action, paths ...string) Action {
	foreign := func(path string) bool {
		// Whoever can write a hook or a setting in .git can run commands.
		target := r.resolve(path)
		return !r.IsInput(path) && (!below(r.Dir, target) || below(filepath.Join(r.Dir, ".git"), target))
	}
	switch {
	case action == Edit && slices.ContainsFunc(paths, r.IsInput):
		return EditInputs
	case action == Edit && len(paths) == 0, slices.ContainsFunc(paths, foreign):
		return Execute
	}
	return action
}

// IsInput reports whether a path leads into InputsDir.
func (r Request) IsInput(path string) bool {
	return r.InputsDir != "" && below(r.resolve(r.InputsDir), r.resolve(path))
}

// InputsDirSuffix returns the last two elements of InputsDir. They are enough for a pattern to tell it
// from any other folder.
func (r Request) InputsDirSuffix() string {
	return filepath.Base(filepath.Dir(r.InputsDir)) + "/" + filepath.Base(r.InputsDir)
}

// resolve returns where a path leads, which need not exist yet.
func (r Request) resolve(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Dir, path)
	}
	missing := ""
	for filepath.Dir(path) != path {
		if resolved, err := disk.RealPath(path); err == nil {
			return filepath.Join(resolved, missing)
		}
		missing = filepath.Join(filepath.Base(path), missing)
		path = filepath.Dir(path)
	}
	return ""
}

func below(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && dir != "" && filepath.IsLocal(relative)
}
