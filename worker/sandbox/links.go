package sandbox

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A CLI outside reads and appends to the sessions that a sandbox has written. It would follow
// a link there to any of the person's files, so the links that a sandbox has made are removed.

// linksFile, in a sandbox's own folder, has the links that each such folder had at the start.
const linksFile = "links.json"

func rememberLinks(own string, folders []string) error {
	if len(folders) == 0 {
		return nil
	}
	links := map[string]map[string]string{}
	for _, folder := range folders {
		root, err := os.OpenRoot(folder)
		if err != nil {
			return err
		}
		links[folder] = linksIn(root)
		_ = root.Close()
	}
	text, err := json.Marshal(links)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(own, linksFile), text, 0o600)
}

// linksIn returns the target of each link below a folder. A pipe or a socket counts as one with none.
func linksIn(root *os.Root) map[string]string {
	links := map[string]string{}
	_ = fs.WalkDir(root.FS(), ".", func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			if info, err := entry.Info(); err == nil && info.Mode().Perm()&0o700 != 0o700 {
				_ = root.Chmod(path, 0o700)
			}
		} else if entry != nil && !entry.Type().IsRegular() {
			links[path], _ = root.Readlink(path)
		}
		return nil
	})
	return links
}

// CleanUp follows the end of every process in a sandbox, however that came. own is its Options.Folder, which it removes.
func CleanUp(own string) error {
	var before map[string]map[string]string
	text, _ := os.ReadFile(filepath.Join(own, linksFile))
	_ = json.Unmarshal(text, &before)
	var failures error
	for folder, known := range before {
		root, err := os.OpenRoot(folder)
		if err != nil {
			continue
		}
		for path, target := range linksIn(root) {
			if was, found := known[path]; !found || was != target {
				failures = errors.Join(failures, root.RemoveAll(path))
			}
		}
		_ = root.Close()
	}
	if failures != nil {
		return failures
	}
	return Remove(own)
}
