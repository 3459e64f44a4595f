package pack

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// Saved says where an export is.
type Saved struct {
	Path  string `json:"path"`
	Files int    `json:"files"`
}

// Save writes an export: as a zip if the path ends in .zip, and else as a folder, which is new or empty.
// An empty path is the company's slug. It replaces nothing, and leaves nothing behind if it fails.
func Save(zipped []byte, to string) (Saved, error) {
	reader, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	if err != nil {
		return Saved{}, err
	}
	slug, _, _ := strings.Cut(reader.File[0].Name, "/")
	if to, err = filepath.Abs(cmp.Or(to, slug)); err != nil {
		return Saved{}, err
	}
	err = writeExport(reader, zipped, slug, to)
	switch {
	case errors.Is(err, fs.ErrExist):
		return Saved{}, model.Errorf(model.Conflict, "%s is there already, and an export replaces nothing. Name a new or empty folder, or a new zip.", to)
	case err != nil:
		return Saved{}, invalid("The export was not saved: %v.", err)
	}
	return Saved{to, len(reader.File)}, nil
}

func writeExport(reader *zip.Reader, zipped []byte, slug, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	if strings.EqualFold(filepath.Ext(to), ".zip") {
		return create(to, zipped, 0o666)
	}
	return unpack(reader, slug, to)
}

// create writes a file that must be new, and removes it again if that fails.
func create(name string, content []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, writeErr := file.Write(content)
	if err := cmp.Or(writeErr, file.Close()); err != nil {
		_ = os.Remove(name)
		return err
	}
	return nil
}

// unpack writes the zip's folder slug as the folder to. If that fails, it removes what it has made.
func unpack(reader *zip.Reader, slug, to string) error {
	mkdirErr := os.Mkdir(to, 0o777)
	if mkdirErr != nil && !isEmptyFolder(to) {
		return mkdirErr
	}
	written, err := unpackFiles(reader, slug, to)
	if err != nil {
		for top := range written {
			_ = os.RemoveAll(filepath.Join(to, top))
		}
		if mkdirErr == nil {
			_ = os.Remove(to)
		}
		return err
	}
	return nil
}

// isEmptyFolder counts a new git repository as empty.
func isEmptyFolder(dir string) bool {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return false
	}
	return len(entries) == 0 || len(entries) == 1 && entries[0].Name() == ".git"
}

// unpackFiles returns the names at the top of the folder that it has written to, also when it fails.
func unpackFiles(reader *zip.Reader, slug, to string) (written map[string]bool, err error) {
	written = map[string]bool{}
	for _, file := range reader.File {
		name := strings.TrimPrefix(file.Name, slug+"/")
		content, err := fs.ReadFile(reader, file.Name)
		if err != nil {
			return written, err
		}
		if err := os.MkdirAll(filepath.Join(to, path.Dir(name)), 0o777); err != nil {
			return written, err
		}
		top, _, _ := strings.Cut(name, "/")
		written[top] = true
		if err := create(filepath.Join(to, name), content, modeOf(isExecutable(file.FileInfo()))); err != nil {
			return written, err
		}
	}
	return written, nil
}
