package db

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

func taskResource(taskID string) string { return "task:" + taskID }

// folderResource names a folder by its real path. The closing slash makes the
// name of a folder a prefix of those below it, and of no others.
func folderResource(realPath string) string {
	return "folder:" + strings.TrimSuffix(filepath.ToSlash(foldPath(runtime.GOOS, realPath)), "/") + "/"
}

// foldPath gives one spelling to the paths that a system takes for the same.
func foldPath(goos, path string) string {
	if goos != "windows" && goos != "darwin" {
		return path
	}
	if goos == "darwin" {
		// An accent may be a part of its letter or follow it. And a firmlink, which resolving
		// links does not undo, gives the person's files a second path.
		path = norm.NFC.String(path)
		if below, found := strings.CutPrefix(path, "/System/Volumes/Data/"); found {
			path = "/" + below
		}
	}
	// Some capitals have two small letters, as Σ has σ and ς.
	return strings.ToLower(strings.ToUpper(path))
}

// repositoryResource is the right to merge into the repository that a folder is in.
func repositoryResource(dir string) string { return "repository:" + folderResource(RepositoryOf(dir)) }

// overlaps is the SQL for "lease l is on this resource, or one above or below it".
func overlaps(resource string) string {
	return fmt.Sprintf("(substr(l.resource, 1, length(%[1]s)) = %[1]s OR substr(%[1]s, 1, length(l.resource)) = l.resource)", resource)
}

// grant gives holder a resource, or fails with Busy. label names the holder
// for people, and what the resource.
func (t *Tx) grant(resource, holder, label, what string) error {
	other, taken, err := sqlite.First[string](t, "SELECT l.label FROM leases l WHERE "+overlaps("?1"), resource)
	if err != nil {
		return err
	}
	if taken {
		return model.Errorf(model.Busy, "%s is held by %s.", what, other)
	}
	return t.Exec("INSERT INTO leases (resource, holder, label, granted_at) VALUES (?, ?, ?, ?)", resource, holder, label, t.Now)
}

// takeOver is grant for a resource that from may hold, with no moment between the two.
func (t *Tx) takeOver(resource, from, holder, label string) error {
	if err := t.Exec("DELETE FROM leases WHERE resource = ? AND holder = ?", resource, from); err != nil {
		return err
	}
	return t.grant(resource, holder, label, "The folder")
}

// release frees the grants of one holder. Holders are never reused, so a late
// or repeated release cannot touch a successor's.
func (t *Tx) release(holder string) error {
	return t.Exec("DELETE FROM leases WHERE holder = ?", holder)
}

// Leases lists the leases that are held, oldest first.
func (s *Store) Leases(ctx context.Context) ([]model.Lease, error) {
	return Reading(ctx, s, func(t *Tx) ([]model.Lease, error) {
		return sqlite.All[model.Lease](t, "SELECT * FROM leases ORDER BY token")
	})
}
