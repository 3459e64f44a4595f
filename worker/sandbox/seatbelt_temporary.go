package sandbox

import (
	"os"
	"path/filepath"
)

// temporaryFolders are a command's own under Seatbelt, which cannot give it a /tmp. They lie in the user's
// temporary folder and in the cache folder beside it, for two reasons. The system's programs, such as mktemp
// and clang, look only there. And a socket's path may have only 103 bytes, which the run's folder nearly uses up.
// If a worker is killed they are left, until macOS clears those folders.
type temporaryFolders struct {
	// path is the temporary folder, by its short name. The mounts have the real paths.
	path   string
	mounts []Mount
}

// makeTemporaryFolders takes the user's temporary folder, /var/folders/…/T.
func makeTemporaryFolders(users string) (temporaryFolders, error) {
	path, err := os.MkdirTemp(users, "agentco-")
	if err != nil {
		return temporaryFolders{}, err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return temporaryFolders{}, err
	}
	cache := filepath.Join(resolved, "..", "..", "C", filepath.Base(path))
	t := temporaryFolders{path: path, mounts: []Mount{{Path: resolved, Access: Write}, {Path: cache, Access: Write}}}
	if err := os.MkdirAll(cache, 0o700); err != nil {
		t.remove()
		return temporaryFolders{}, err
	}
	return t, nil
}

// env also leads the programs there that ignore TMPDIR.
func (t temporaryFolders) env() []string {
	return []string{
		"TMPDIR=" + t.path,
		// The system's libraries add this name to the user's folders.
		"DIRHELPER_USER_DIR_SUFFIX=" + filepath.Base(t.path),
		// For the here-documents of zsh.
		"TMPPREFIX=" + filepath.Join(t.path, "zsh"),
		// For the cache of xcrun, through which /usr/bin/git and the compilers start.
		"xcrun_db=" + filepath.Join(t.path, "xcrun_db"),
		// Claude Code's shell tool fails without a folder of its own.
		"CLAUDE_CODE_TMPDIR=" + t.path,
	}
}

func (t temporaryFolders) remove() {
	for _, mount := range t.mounts {
		_ = os.RemoveAll(mount.Path)
	}
}
