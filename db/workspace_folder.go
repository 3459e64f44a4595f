package db

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/agentco/agentco/connectors/disk"
	"github.com/agentco/agentco/connectors/project"
	"github.com/agentco/agentco/db/model"
)

// This file keeps the stored paths right when a workspace's folder or the data folder has moved.

func isGone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// leadsOut reports whether a relative path, whose end need not exist, follows a link out of a folder.
func leadsOut(folder, path string) bool {
	// Not joined, which would cancel "link/.." before the link is followed.
	if resolved, err := disk.RealPath(folder + string(filepath.Separator) + path); err == nil {
		return !strings.HasPrefix(folderResource(resolved), folderResource(folder))
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return false
	}
	defer root.Close()
	_, err = root.Stat(path)
	// An escape is the one refusal that does not come from the system.
	_, fromSystem := errors.AsType[syscall.Errno](err)
	return err != nil && !fromSystem
}

// ResolveFolder returns the real path of a folder that may be a workspace.
func (s *Store) ResolveFolder(path string) (string, error) {
	resolved, err := s.resolveFolder(path)
	return resolved, model.ErrorAt("localPath", "", err)
}

func (s *Store) resolveFolder(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", model.FieldErrorf("localPath", "is %q, and must be the absolute path of a folder.", path)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", model.Errorf(model.Invalid, "The folder %s does not exist.", path)
	case err != nil:
		return "", model.Errorf(model.Invalid, "The folder %s cannot be opened: %v.", path, errors.Unwrap(err))
	case !info.IsDir():
		return "", model.Errorf(model.Invalid, "%s is a file, not a folder.", path)
	}
	resolved, err := disk.RealPath(path)
	if err != nil {
		return "", model.Errorf(model.Invalid, "The folder %s cannot be opened: %v.", path, err)
	}
	if strings.HasPrefix(folderResource(s.Dir()), folderResource(resolved)) {
		return "", model.Errorf(model.Invalid, "The folder %s contains Agentco's data folder, %s. Choose a folder beside or below it.", path, s.Dir())
	}
	for _, own := range []string{"runs", "handoffs", "worktrees", "throwaways", "warm", "indexes", "stores", "repositories", "guards", "caches"} {
		if strings.HasPrefix(folderResource(resolved), folderResource(filepath.Join(s.Dir(), own))) {
			return "", model.Errorf(model.Invalid, "The folder %s is one that Agentco fills and empties itself. Choose another.", path)
		}
	}
	return resolved, nil
}

// RepositoryOf returns the top of the git work tree that a folder is in, or "".
func RepositoryOf(dir string) string {
	for ; dir != ""; dir = filepath.Dir(dir) {
		if project.IsTop(dir) {
			return dir
		}
		if filepath.Dir(dir) == dir {
			break
		}
	}
	return ""
}

// belowRepository returns the way from the top of a folder's work tree to the folder.
func belowRepository(dir string) string {
	way, _ := filepath.Rel(RepositoryOf(dir), dir)
	return way
}
