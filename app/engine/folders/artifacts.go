package folders

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
)

// attachArtifacts keeps the files that a run has submitted with its task. For one that cannot
// be attached it adds a note to the ending, and has the worktree stay if that holds the only copy.
func (fm *Manager) attachArtifacts(ctx context.Context, run model.Run, w *model.Worktree, artifacts []model.Artifact, ending *model.Ending) error {
	for _, artifact := range artifacts {
		if artifact.Path == "" {
			continue
		}
		name := path.Clean(filepath.ToSlash(artifact.Path))
		err := fm.attachArtifact(ctx, run, name)
		switch {
		case err == nil:
			continue
		case model.CodeOf(err) == model.Unavailable || ctx.Err() != nil:
			return err
		case errors.Is(err, fs.ErrNotExist):
			ending.Notes = append(ending.Notes, fm.WithoutSecrets(ctx, run.TaskID, "The artifact "+name+" does not exist."))
			continue
		}
		note := fm.WithoutSecrets(ctx, run.TaskID, Sentence("The artifact "+name+" was not attached", err))
		if w != nil {
			if ignored, err := fm.reader(w.WorkspaceID).HasIgnored(ctx, describe(*w), name); ignored || err != nil {
				note += " It does not land either, and stays in the working copy."
				ending.OnlyCopy = note
			}
		}
		ending.Notes = append(ending.Notes, note)
	}
	return nil
}

func (fm *Manager) attachArtifact(ctx context.Context, run model.Run, name string) error {
	redactor, err := fm.redactorOf(ctx, run.TaskID)
	if err != nil {
		return err
	}
	// A link cannot lead out of the root.
	root, err := os.OpenRoot(run.CurrentFolder)
	if err != nil {
		return err
	}
	defer root.Close()
	reader := artifactReader{files: root.FS(), redactor: redactor, room: model.MaxAttachmentBytes}
	info, err := fs.Stat(reader.files, name)
	if err != nil {
		return err
	}
	var content []byte
	attachment := path.Base(name)
	if info.IsDir() {
		attachment = strings.TrimLeft(attachment, ".")
		content, err = reader.zip(name)
		attachment += ".zip"
		if attachment == ".zip" {
			attachment = run.TaskKey + ".zip"
		}
	} else {
		content, err = reader.read(name, info)
	}
	if err != nil {
		return err
	}
	return fm.Library.AttachArtifact(ctx, run, name, attachment, content)
}

// An artifactReader reads as much as one attachment can hold, and no secret.
type artifactReader struct {
	files    fs.FS
	redactor *worker.Redactor
	room     int64
}

func (r *artifactReader) read(name string, info fs.FileInfo) ([]byte, error) {
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is neither a file nor a folder")
	}
	r.room -= info.Size()
	if r.room < 0 {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", model.MaxAttachmentBytes>>20)
	}
	content, err := fs.ReadFile(r.files, name)
	if secrets := r.redactor.Names(name + "\n" + string(content)); len(secrets) > 0 {
		return nil, fmt.Errorf("it has the secret %s in it", secrets[0])
	}
	return content, err
}

// zip packs a folder's files. It leaves out links, .git, and .env files.
func (r *artifactReader) zip(folder string) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	err := fs.WalkDir(r.files, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		private := name != folder && (entry.Name() == ".git" || strings.HasPrefix(entry.Name(), ".env"))
		switch {
		case private && entry.IsDir():
			return fs.SkipDir
		case private || !entry.Type().IsRegular():
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, err := r.read(name, info)
		if err != nil {
			return err
		}
		header := &zip.FileHeader{Name: strings.TrimPrefix(name, path.Dir(folder)+"/"), Method: zip.Deflate}
		header.SetMode(info.Mode())
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		_, err = file.Write(content)
		return err
	})
	if err != nil {
		return nil, err
	}
	err = archive.Close()
	return packed.Bytes(), err
}
