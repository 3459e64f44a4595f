package clis

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// searchPath joins the app's PATH to the login shell's, which an app that was
// started from the desktop lacks.
func searchPath(login string) string { return joinPaths(os.Getenv("PATH"), login) }

// joinPaths returns the folders that only extra has, and then those of base.
// They come first since someone put them there on purpose.
func joinPaths(extra, base string) string {
	folders := filepath.SplitList(base)
	only := slices.DeleteFunc(filepath.SplitList(extra), func(dir string) bool { return slices.Contains(folders, dir) })
	return strings.Join(append(only, folders...), string(os.PathListSeparator))
}

// find returns the file that a command names: on path if it is a bare name,
// and otherwise from dir.
func find(command, path, dir string) (string, error) {
	if filepath.IsAbs(command) {
		return exec.LookPath(command)
	}
	if filepath.Base(command) != command {
		return exec.LookPath(filepath.Join(dir, command))
	}
	for _, entry := range filepath.SplitList(path) {
		if found, err := exec.LookPath(filepath.Join(entry, command)); err == nil && filepath.IsAbs(entry) {
			return found, nil
		}
	}
	return "", exec.ErrNotFound
}

// aliasTarget returns the program of that name which an alias runs by its full path, if there is one.
func aliasTarget(name, definition string) string {
	home, _ := os.UserHomeDir()
	expand := strings.NewReplacer("~", home, "$HOME", home, "${HOME}", home)
	for _, word := range strings.FieldsFunc(definition, func(c rune) bool { return strings.ContainsRune(" \t\n'\"=;^", c) }) {
		file := expand.Replace(word)
		if !filepath.IsAbs(file) || filepath.Base(file) != name {
			continue
		}
		if _, err := exec.LookPath(file); err != nil {
			continue
		}
		// The word is for a command line, where a space in the home folder would split the path.
		if strings.Contains(file, " ") {
			return word
		}
		return file
	}
	return ""
}
