package workspace

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/agentco/agentco/connectors/disk"
)

// copyFile makes a new file with another's bytes, permissions and time. By an
// index's time git knows which entries are too recent to trust.
func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	return cmp.Or(fill(target, from), target.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// copyTree copies a file, or a folder with its files. It passes over links, and over what is missing.
func copyTree(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		target := to + strings.TrimPrefix(path, from)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(target, 0o777)
		case !entry.Type().IsRegular() || exists(target):
			return nil
		}
		return copyFile(path, target)
	})
}

// writeFile replaces a file in one step, unless it has that text already.
func writeFile(path, text string) error {
	if old, err := os.ReadFile(path); err == nil && string(old) == text {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft := path + ".agentco-draft"
	_ = os.Remove(draft)
	if err := os.WriteFile(draft, []byte(text), 0o666); err != nil {
		return err
	}
	return disk.Rename(draft, path)
}

// writeFiles is writeFile for some names in a folder.
func writeFiles(folder string, texts map[string]string) error {
	for name, text := range texts {
		if err := writeFile(filepath.Join(folder, filepath.FromSlash(name)), text); err != nil {
			return err
		}
	}
	return nil
}

// readFile returns "" for what is no file. An agent may have put a pipe there, which would never open otherwise.
func readFile(path string) string {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := io.ReadAll(file)
	return string(text)
}

func hasFiles(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return len(entries) > 0
}

func fill(target *os.File, from string) error {
	source, err := os.OpenFile(from, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer source.Close()
	_, err = io.Copy(target, source)
	return err
}

// replace puts a copy of a file or link at name in one step, so that a crash leaves the old one or the new.
func replace(root *os.Root, name, source string) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	old, _ := root.Lstat(name)
	if old != nil && old.IsDir() {
		if err := removeEmpty(root, name); err != nil {
			return err
		}
	}
	draft := path.Join(path.Dir(name), ".agentco-"+digest(name))
	_ = root.Remove(draft)
	defer func() { _ = root.Remove(draft) }()
	target, err := os.Readlink(source)
	if err == nil {
		err = root.Symlink(target, draft)
	} else {
		err = writeDraft(root, draft, source, old)
	}
	if err != nil {
		return err
	}
	return disk.Retry(func() error { return root.Rename(draft, name) })
}

func writeDraft(root *os.Root, draft, source string, old fs.FileInfo) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	mode := info.Mode().Perm()
	// Git knows only whether a file is executable. Who may read and write it stays.
	if old != nil && old.Mode().IsRegular() {
		kept := old.Mode().Perm()
		mode = kept&0o666 | mode&(kept&0o444>>2)
	}
	to, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	return cmp.Or(fill(to, source), to.Chmod(mode), to.Close())
}

// removeEmpty removes a folder that holds nothing but such folders.
func removeEmpty(root *os.Root, folder string) error {
	entries, _ := fs.ReadDir(root.FS(), folder)
	for _, entry := range entries {
		if entry.IsDir() {
			_ = removeEmpty(root, path.Join(folder, entry.Name()))
		}
	}
	return root.Remove(folder)
}

// removeAll also removes read-only folders, which some build tools make.
func removeAll(root string) error {
	if os.RemoveAll(root) == nil {
		return nil
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return disk.RemoveAll(root)
}

func firstLine(file string) string {
	line, _, _ := strings.Cut(readFile(file), "\n")
	return strings.TrimSuffix(line, "\r")
}

// canonical resolves the symbolic links in as much of a path as exists.
func canonical(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := disk.RealPath(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(canonical(parent), filepath.Base(path))
	}
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
