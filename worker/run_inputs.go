package worker

import (
	"os"
	"path/filepath"
)

// File is something that a run is given to read, such as an attachment or a part of a skill.
type File struct {
	// Path has forward slashes, and is relative to the handle's InputsDir.
	Path       string
	Content    []byte
	Executable bool
}

// InputsDir is where a run finds the files of its Spec. It goes when the run has ended.
func (h *Handle) InputsDir() string { return h.folder.path(inputsDir) }

func (h *Handle) writeInputs(spec Spec) error {
	if spec.Request.InputsDir == "" && len(spec.Inputs) == 0 {
		return nil
	}
	if err := os.MkdirAll(h.InputsDir(), 0o700); err != nil {
		return err
	}
	return h.AddInputs(spec.Inputs...)
}

// AddInputs puts files in the InputsDir of a run, in place of any with the same paths. It fails with
// fs.ErrNotExist if the run was started without that folder.
func (h *Handle) AddInputs(files ...File) error {
	root, err := os.OpenRoot(h.InputsDir())
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, file := range files {
		path, mode := filepath.FromSlash(file.Path), os.FileMode(0o400)
		if file.Executable {
			mode = 0o500
		}
		if err := root.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		// One that is there is read-only, and cannot be written over.
		_ = root.Remove(path)
		if err := root.WriteFile(path, file.Content, mode); err != nil {
			return err
		}
	}
	return nil
}
