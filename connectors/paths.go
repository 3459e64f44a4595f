package connectors

import (
	"path/filepath"
	"slices"
)

// ActionOn returns what a Read or an Edit of some paths amounts to.
func (r Request) ActionOn(action Action, paths ...string) Action {
	foreign := func(path string) bool {
		// In .git, a hook or a setting would be a command.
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

// InputsDirSuffix is the last two names of InputsDir, by which a pattern can tell it from any other folder.
func (r Request) InputsDirSuffix() string {
	return filepath.Base(filepath.Dir(r.InputsDir)) + "/" + filepath.Base(r.InputsDir)
}

// resolve returns where a path leads, which need not exist yet.
func (r Request) resolve(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Dir, path)
	}
	for missing := ""; filepath.Dir(path) != path; path, missing = filepath.Dir(path), filepath.Join(filepath.Base(path), missing) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(resolved, missing)
		}
	}
	return ""
}

func below(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && dir != "" && filepath.IsLocal(relative)
}
