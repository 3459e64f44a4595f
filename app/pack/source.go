package pack

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/agentco/agentco/db/model"
)

const (
	companyFile = "COMPANY.md"
	// definitionsDir is where a repository has its agent definitions.
	definitionsDir = ".claude/agents"
)

// Source says where a package, or a repository with agent definitions, is.
type Source struct {
	Source      string   `json:"source" text:"line" doc:"The absolute path of a folder or a zip, or a git URL. With an archive, that file's name."`
	Archive     []byte   `json:"archive,omitempty" doc:"A zip that the app cannot reach by a path."`
	Ref         string   `json:"ref,omitempty" doc:"For a git URL: a branch, tag or commit. It can also follow the URL after a #."`
	Subfolder   string   `json:"subfolder,omitempty" text:"line" doc:"The package's folder within the source."`
	Definitions bool     `json:"definitions,omitempty" doc:"Read .claude/agents even if there is a COMPANY.md."`
	Only        []string `json:"only,omitempty" text:"line" doc:"Of agent definitions, take only those with these names."`
}

// IsEntry reports whether a markdown file stands for a package or an agent definition.
func IsEntry(file string) bool {
	return strings.EqualFold(filepath.Base(file), companyFile) || strings.Contains(filepath.ToSlash(file), "/"+definitionsDir+"/")
}

// opened is a source that can be read.
type opened struct {
	Source
	fsys  packageFS
	close func() error
	// name is what the person calls it, and dir its path if it is a folder.
	name, dir string
	// single is the path of the one definition that was named.
	single string
}

func (s Source) open(ctx context.Context, fetch Fetch) (*opened, error) {
	s.Source, s.Ref = strings.TrimSpace(s.Source), strings.TrimSpace(s.Ref)
	o := &opened{Source: s, close: func() error { return nil }, name: filepath.Base(s.Source)}
	if o.Subfolder = cleaned(strings.TrimSpace(s.Subfolder)); escapesPackage(o.Subfolder) {
		return nil, model.ErrorAt("subfolder", "", invalid("The subfolder %q leaves the source. Give its path from the top, without \"..\".", s.Subfolder))
	}
	var err error
	switch {
	case s.Archive == nil && IsURL(s.Source):
		err = o.fetch(ctx, fetch)
	case s.Ref != "":
		err = model.ErrorAt("source", "", invalid("A ref is for a git URL, and %s is none. For a repository on this computer, write file:// before its full path.", s.Source))
	case s.Archive != nil:
		o.fsys, err = openArchive(o.name, bytes.NewReader(s.Archive), int64(len(s.Archive)))
	case !filepath.IsAbs(s.Source):
		err = model.FieldErrorf("source", "is %q, and must be the full path of a folder or a zip, or a git URL.", s.Source)
	default:
		err = o.openPath(filepath.Clean(s.Source))
	}
	return o, err
}

func (o *opened) openPath(name string) error {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return model.ErrorAt("source", "", invalid("There is no %s. Give a package's folder, a zip of it, or its git URL.", name))
	case err != nil:
		return unreadable(name, err)
	case !info.IsDir() && !info.Mode().IsRegular():
		return model.ErrorAt("source", "", invalid("%s is neither a file nor a folder.", name))
	}
	if repository, below, found := strings.Cut(filepath.ToSlash(name)+"/", "/"+definitionsDir+"/"); found {
		name, o.Definitions, o.single = filepath.FromSlash(cmp.Or(repository, "/")), true, path.Join(definitionsDir, below)
	} else if !info.IsDir() && IsEntry(name) || info.Name() == path.Dir(definitionsDir) {
		name = filepath.Dir(name)
	} else if !info.IsDir() {
		return o.openZip(name, info.Size())
	}
	root, err := os.OpenRoot(name)
	if err != nil {
		return unreadable(name, err)
	}
	o.fsys, o.close, o.dir, o.name = folder{root}, root.Close, name, filepath.Base(name)
	return nil
}

func (o *opened) openZip(name string, size int64) error {
	file, err := os.Open(name)
	if err != nil {
		return unreadable(name, err)
	}
	zipped, err := openArchive(o.name, file, size)
	if err != nil {
		_ = file.Close()
		return err
	}
	o.fsys, o.close = zipped, file.Close
	return nil
}
