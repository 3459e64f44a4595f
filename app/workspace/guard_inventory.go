package workspace

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// cliSettings are what the agent CLIs load from a project. They can start programs, the next time that the person runs one there.
var cliSettings = []string{".claude", ".mcp.json", ".codex", ".gemini", ".opencode", "opencode.json", "opencode.jsonc"}

// inventory is what a guard has to know of all that is in a folder. It follows no link.
type inventory struct {
	// repositories are the paths of each .git, and settings those of the cliSettings.
	repositories, settings []string
	// linked has the names of each file that has several, by its id.
	linked map[uint64][]string
}

// inventoryBefore looks through a folder that a sandbox is about to write.
func inventoryBefore(folder string) inventory {
	s := inventory{linked: map[uint64][]string{}}
	s.add(folder, false)
	return s
}

// inventoryAfter looks through one that it has written, and makes readable what it has locked. It leaves linked empty.
func inventoryAfter(folder string) (s inventory) {
	s.add(folder, true)
	return s
}

func (s *inventory) add(folder string, after bool) {
	children, err := os.ReadDir(folder)
	if err != nil && after && os.Chmod(folder, 0o700) == nil {
		children, _ = os.ReadDir(folder)
	}
	for _, child := range children {
		path := filepath.Join(folder, child.Name())
		if slices.Contains(cliSettings, child.Name()) && !strings.Contains(filepath.ToSlash(path), "/node_modules/") {
			s.settings = append(s.settings, path)
		}
		switch {
		case strings.EqualFold(child.Name(), ".git"):
			s.repositories = append(s.repositories, path)
		case child.IsDir():
			s.add(path, after)
		case !after && child.Type().IsRegular():
			s.addFile(path, child)
		}
	}
}

func (s *inventory) addFile(path string, entry fs.DirEntry) {
	if info, err := entry.Info(); err == nil && linkCount(info) > 1 {
		id := fileID(path)
		s.linked[id] = append(s.linked[id], path)
	}
}

// unshare gives the folder its own copy of each file that also has a name outside it. pnpm, uv
// and Bun link packages from the person's store, where a change would reach all their projects.
func (s inventory) unshare() error {
	for _, names := range s.linked {
		if info, err := os.Lstat(names[0]); err != nil || linkCount(info) <= len(names) {
			continue
		}
		for _, name := range names {
			if err := replaceByCopy(name); err != nil {
				return fmt.Errorf("%s is a hard link to a file outside the folder, and cannot be replaced by a copy: %w", name, err)
			}
		}
	}
	return nil
}

func replaceByCopy(path string) error {
	draft := path + ".agentco-draft"
	_ = os.Remove(draft)
	if err := copyFile(path, draft); err != nil {
		_ = os.Remove(draft)
		return err
	}
	return os.Rename(draft, path)
}
