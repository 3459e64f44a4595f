package pack

import (
	"archive/zip"
	"bytes"
	"context"
	"path"
	"reflect"
	"slices"
	"time"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/db/model"
)

// Export returns a company as a zip, whose one folder is named by slug. tasks is all, open or none.
func Export(ctx context.Context, e *engine.Engine, companyID, tasks string) (slug string, zipped []byte, err error) {
	c, err := e.Importer.ExportPackage(ctx, companyID)
	if err != nil {
		return "", nil, err
	}
	c.Tasks = slices.DeleteFunc(c.Tasks, func(t model.Part[model.TaskFields]) bool {
		return tasks == "none" || tasks == "open" && isClosed(t.Fields.Status)
	})
	clean, err := cleaner(ctx, e, c)
	if err != nil {
		return "", nil, err
	}
	cleanAll(reflect.ValueOf(&c).Elem(), clean)
	files, err := write(c)
	if err != nil {
		return "", nil, err
	}
	zipped, err = zipOf(companySlug(c), files)
	return companySlug(c), zipped, err
}

// zipOf refuses what could not be imported again. Equal files give an equal zip.
func zipOf(top string, files []model.SkillFile) ([]byte, error) {
	var zipped bytes.Buffer
	archive, size := zip.NewWriter(&zipped), 0
	for _, file := range files {
		// Each part has a folder, and a few more hold those.
		size += len(file.Content)
		if size > MaxBytes || len(files) > MaxFiles-10 {
			return nil, invalid("The company is past the limit for a package, of %d MB and %d files. Export it with only its open tasks, or with none.", MaxBytes>>20, MaxFiles)
		}
		header := &zip.FileHeader{Name: path.Join(top, file.Path), Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(modeOf(file.Executable) & 0o755)
		out, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := out.Write(file.Content); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return zipped.Bytes(), err
}
