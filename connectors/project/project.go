// Package project reads the settings that a project keeps for the agent CLIs.
//
// Below the autonomy auto, a CLI must not load those settings, since they can
// allow more and run code. But they also forbid things. So each connector reads
// them with this package, and hands its CLI only the part that restricts.
package project

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/jsonc"
)

// maxFile is the size of the largest file that is read.
const maxFile = 1 << 20

// IsTop reports whether a folder is the top of a git work tree. An empty .git does
// not count: Codex's sandbox makes one in each folder that it may write, and can leave it behind.
func IsTop(folder string) bool {
	path := filepath.Join(folder, ".git")
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	// In a linked work tree, .git is a file.
	if !info.IsDir() {
		return true
	}
	entries, err := os.ReadDir(path)
	return err != nil || len(entries) > 0
}

// Folders returns the folders from the top of dir's repository down to dir, or dir alone if it is in none.
func Folders(dir string) []string {
	var folders []string
	for folder := dir; ; folder = filepath.Dir(folder) {
		folders = append([]string{folder}, folders...)
		if IsTop(folder) {
			return folders
		}
		if folder == filepath.Dir(folder) {
			return []string{dir}
		}
	}
}

// FoldersOf returns the Folders of origin, if that is set, and then those of dir. origin is the
// person's own checkout, and dir the run's worktree. The checkout may have settings that git ignores,
// and that the worktree therefore lacks.
func FoldersOf(origin, dir string) []string {
	if origin == "" {
		return Folders(dir)
	}
	return append(Folders(origin), Folders(dir)...)
}

// Read returns a file's content, or nil if there is no such file.
func Read(path string) ([]byte, error) {
	// Opening anything but a regular file might never return.
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil
	}
	if info.Size() > maxFile {
		return nil, Unreadable(path, fmt.Errorf("it is over %d MB", maxFile>>20))
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, Unreadable(path, err)
	}
	return bytes.TrimPrefix(text, []byte("\uFEFF")), nil
}

// ReadJSON decodes a file that may have comments and trailing commas. A missing or empty file changes nothing.
func ReadJSON(path string, into any) error {
	text, err := Read(path)
	if err != nil {
		return err
	}
	text = bytes.TrimSpace(jsonc.ToJSON(text))
	if len(text) == 0 {
		return nil
	}
	if err := json.Unmarshal(text, into); err != nil {
		return Unreadable(path, err)
	}
	return nil
}

// Unreadable is the error for settings that cannot be understood. A run does
// not start without them, since they may be what protects a secret.
func Unreadable(path string, cause error) error {
	return fmt.Errorf("%s cannot be read, so what it forbids is unknown (%w)", path, cause)
}

// Settings is a settings file, or a table in one.
type Settings map[string]any

// Get returns the value at a path of keys with dots between them, or nil.
func (s Settings) Get(path string) any {
	var value any = map[string]any(s)
	for key := range strings.SplitSeq(path, ".") {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// Strings returns the texts in the list at a path.
func (s Settings) Strings(path string) []string {
	list, _ := s.Get(path).([]any)
	var texts []string
	for _, item := range list {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// Set puts a value at a path.
func (s Settings) Set(path string, value any) {
	key, rest, nested := strings.Cut(path, ".")
	if !nested {
		s[key] = value
		return
	}
	table, ok := s[key].(map[string]any)
	if !ok {
		table = map[string]any{}
		s[key] = table
	}
	Settings(table).Set(rest, value)
}

// Restrictions says which of a CLI's settings restrict it, by their paths.
type Restrictions struct {
	// Lists restrict more with each entry.
	Lists []string
	// Switches restrict when they have the value given here.
	Switches map[string]any
}

// Copy adds what restricts in one file's settings to those that are kept.
func (r Restrictions) Copy(kept, file Settings) {
	for _, path := range r.Lists {
		list, _ := kept.Get(path).([]any)
		for _, entry := range file.Strings(path) {
			list = append(list, entry)
		}
		if list != nil {
			kept.Set(path, list)
		}
	}
	for path, strict := range r.Switches {
		if file.Get(path) == strict {
			kept.Set(path, strict)
		}
	}
}
