// Package pack reads and writes company packages, in the format agentcompanies/v1,
// and reads the agent definitions of a repository.
package pack

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// The limits of a package, once it is unpacked.
const (
	MaxBytes = 100 << 20
	// MaxFiles also bounds its folders.
	MaxFiles = 20_000
	maxDepth = 40
	// maxTextBytes bounds a file with front matter.
	maxTextBytes = 2 << 20
)

func invalid(format string, args ...any) error { return model.Errorf(model.Invalid, format, args...) }

func pastLimit(what string) error {
	return invalid("%s is past the limit for a package, of %d MB, %d files and as many folders once unpacked. Take out what the company does not need.", what, MaxBytes>>20, MaxFiles)
}

func unreadable(name string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return invalid("%s cannot be read: %v.", name, err)
}

// packageFS is a folder or an archive. Its paths have slashes, and it follows no link by itself.
type packageFS interface {
	list(dir string) ([]fs.FileInfo, error)
	// read returns at most limit bytes of a file.
	read(name string, limit int64) ([]byte, error)
	target(link string) (string, error)
}

// isSystemClutter reports a name that a system or a tool leaves in a folder.
func isSystemClutter(name string) bool {
	return strings.HasPrefix(name, "._") || slices.Contains([]string{".git", "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", "node_modules", ".venv"}, name)
}

func readUpTo(file io.ReadCloser, limit int64) ([]byte, error) {
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

type folder struct{ root *os.Root }

func (f folder) list(dir string) (infos []fs.FileInfo, err error) {
	entries, err := fs.ReadDir(f.root.FS(), dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !isSystemClutter(entry.Name()) {
			infos = append(infos, info)
		}
	}
	return infos, err
}

func (f folder) read(name string, limit int64) ([]byte, error) {
	file, err := f.root.Open(name)
	if err != nil {
		return nil, err
	}
	return readUpTo(file, limit)
}

func (f folder) target(link string) (string, error) {
	target, err := f.root.Readlink(link)
	return filepath.ToSlash(target), err
}

// archive is a zip. Nothing of it is written to disk, and its reader refuses a file that is larger than it says.
type archive struct {
	files   map[string]*zip.File
	folders map[string][]fs.FileInfo
}

// entry describes a file or folder of an archive.
type entry struct {
	fs.FileInfo
	name string
}

func (e entry) Name() string { return e.name }

func openArchive(name string, content io.ReaderAt, size int64) (*archive, error) {
	if size > 2*MaxBytes {
		return nil, pastLimit(name)
	}
	reader, err := zip.NewReader(content, size)
	if reader == nil {
		return nil, invalid("%s is not a whole zip file (%v). Give a package's folder, a zip of it, or its git URL.", name, err)
	}
	a := &archive{files: map[string]*zip.File{}, folders: map[string][]fs.FileInfo{".": nil}}
	var bytes uint64
	for _, file := range reader.File {
		bytes += min(file.UncompressedSize64, MaxBytes+1)
		if bytes > MaxBytes || len(reader.File) > 2*MaxFiles {
			return nil, pastLimit(name)
		}
		if err := a.add(file); err != nil {
			return nil, err
		}
		if len(a.files) > MaxFiles || len(a.folders) > MaxFiles {
			return nil, pastLimit(name)
		}
	}
	return a, nil
}

// escapesPackage reports whether a clean path with slashes is absolute, on any system, or goes above its top.
func escapesPackage(name string) bool {
	return name == ".." || strings.HasPrefix(name, "../") || strings.HasPrefix(name, "/") || len(name) > 2 && name[1:3] == ":/"
}

// cleaned also takes the backslashes that Windows writes.
func cleaned(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

func (a *archive) add(file *zip.File) error {
	name := cleaned(file.Name)
	switch parts := strings.Split(name, "/"); {
	case escapesPackage(name):
		return invalid("The archive has the path %.300q, which leaves the package. Zip the package's folder again.", file.Name)
	case file.Mode().IsDir() || strings.HasSuffix(file.Name, `\`) || slices.ContainsFunc(parts, isSystemClutter):
		return nil
	case len(parts) > maxDepth:
		return invalid("The path %.300q is more than %d folders deep, which is the limit.", name, maxDepth)
	case file.Flags&1 != 0:
		return invalid("%s is protected by a password. Unpack the archive, and import its folder.", name)
	case a.files[name] != nil:
		return invalid("The archive has %s twice. Zip the package's folder again.", name)
	}
	a.files[name] = file
	for info := file.FileInfo(); ; name, info = path.Dir(name), (&zip.FileHeader{Name: "/"}).FileInfo() {
		siblings, known := a.folders[path.Dir(name)]
		a.folders[path.Dir(name)] = append(siblings, entry{info, path.Base(name)})
		if known {
			return nil
		}
	}
}

func (a *archive) list(dir string) ([]fs.FileInfo, error) {
	if infos, found := a.folders[dir]; found {
		return infos, nil
	}
	return nil, fs.ErrNotExist
}

func (a *archive) read(name string, limit int64) ([]byte, error) {
	file, err := a.files[name].Open()
	if err != nil {
		return nil, err
	}
	return readUpTo(file, limit)
}

func (a *archive) target(link string) (string, error) {
	const longest = 4096
	target, err := a.read(link, longest)
	return string(target), err
}

func isExecutable(info fs.FileInfo) bool { return info.Mode()&0o100 != 0 }

func modeOf(executable bool) fs.FileMode {
	if executable {
		return 0o777
	}
	return 0o666
}
