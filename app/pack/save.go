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
	if err = os.MkdirAll(filepath.Dir(to), 0o777); err == nil && strings.EqualFold(filepath.Ext(to), ".zip") {
		err = create(to, zipped, 0o666)
	} else if err == nil {
		err = unpack(reader, slug, to)
	}
	switch {
	case errors.Is(err, fs.ErrExist):
		return Saved{}, model.Errorf(model.Conflict, "%s is there already, and an export replaces nothing. Name a new or empty folder, or a new zip.", to)
	case err != nil:
		return Saved{}, invalid("The export was not saved: %v.", err)
	}
	return Saved{to, len(reader.File)}, nil
}

func create(name string, content []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = cmp.Or(err, file.Close()); err != nil {
		_ = os.Remove(name)
	}
	return err
}

func unpack(reader *zip.Reader, slug, to string) (err error) {
	made := os.Mkdir(to, 0o777)
	if made != nil {
		// A new repository is as good as empty.
		if entries, err := os.ReadDir(to); err != nil || len(entries) > 1 || len(entries) == 1 && entries[0].Name() != ".git" {
			return made
		}
	}
	tops := map[string]bool{}
	for i := 0; err == nil && i < len(reader.File); i++ {
		file := reader.File[i]
		name := strings.TrimPrefix(file.Name, slug+"/")
		content, unread := fs.ReadFile(reader, file.Name)
		if err = cmp.Or(unread, os.MkdirAll(filepath.Join(to, path.Dir(name)), 0o777)); err == nil {
			top, _, _ := strings.Cut(name, "/")
			tops[top], err = true, create(filepath.Join(to, name), content, modeOf(isExecutable(file.FileInfo())))
		}
	}
	if err != nil {
		for top := range tops {
			_ = os.RemoveAll(filepath.Join(to, top))
		}
		if made == nil {
			_ = os.Remove(to)
		}
	}
	return err
}
