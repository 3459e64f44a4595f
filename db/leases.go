package db

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// Lease is the exclusive right to a task or a folder. It has no expiry on the
// wall clock: the engine ends a holder whose heartbeat has stopped.
type Lease struct {
	// Token is higher than that of every earlier grant.
	Token     int64
	Resource  string
	Holder    string
	GrantedAt Time
}

func taskResource(taskID string) string { return "task:" + taskID }

// folderResource names a folder by its real path. The closing slash makes the
// name of a folder a prefix of those below it, and of no others.
func folderResource(realPath string) string {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		realPath = strings.ToLower(realPath)
	}
	return "folder:" + strings.TrimSuffix(filepath.ToSlash(realPath), "/") + "/"
}

// overlaps is the SQL for "lease l is on this resource, or one above or below it".
func overlaps(resource string) string {
	return fmt.Sprintf("(substr(l.resource, 1, length(%[1]s)) = %[1]s OR substr(%[1]s, 1, length(l.resource)) = l.resource)", resource)
}

// grant gives holder a resource, or fails with Busy. what names it for people.
func (t *tx) grant(resource, holder, what string) error {
	other, taken, err := first[string](t, "SELECT l.holder FROM leases l WHERE "+overlaps("?1"), resource)
	if err != nil {
		return err
	}
	if taken {
		return Errorf(Busy, "%s is held by run %s.", what, other)
	}
	return t.exec("INSERT INTO leases (resource, holder, granted_at) VALUES (?, ?, ?)", resource, holder, t.now)
}

// release frees the grants of one holder. Holders are never reused, so a late
// or repeated release cannot touch a successor's.
func (t *tx) release(holder string) error {
	return t.exec("DELETE FROM leases WHERE holder = ?", holder)
}

// Leases lists the leases that are held, oldest first.
func (s *Store) Leases(ctx context.Context) ([]Lease, error) {
	return reading(ctx, s, func(t *tx) ([]Lease, error) { return all[Lease](t, "SELECT * FROM leases ORDER BY token") })
}
