// Package restore puts a backup in the place of a data folder's database. Prepare
// verifies and copies it while an app may still run, and Apply swaps the files. In
// between, the copy can be changed: access.go keeps revoked access revoked, and
// progress.go keeps what has been spent and finished since.
package restore

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Restoration is a backup that has been verified and copied into a data folder, and can take its database's place.
type Restoration struct{ dir, draft string }

// Prepare does all of a restore that can be done while an app is running.
func Prepare(ctx context.Context, dir, backup string) (*Restoration, error) {
	if info, err := os.Stat(backup); err != nil || !info.Mode().IsRegular() {
		return nil, model.Errorf(model.NotFound, "There is no file %s.", backup)
	}
	draft, format, err := sqlite.CopyVerified(ctx, backup, sqlite.BackupDir(dir))
	if err != nil {
		return nil, model.Errorf(model.Invalid, "%s cannot be restored: %v. Nothing has been changed.", backup, err)
	}
	r := &Restoration{dir, draft}
	if format > sqlite.Format() {
		r.Discard()
		return nil, model.Errorf(model.Invalid, "%s is from a newer Agentco: it has format %d, and this version reads up to %d. Nothing has been changed.", backup, format, sqlite.Format())
	}
	if err := r.recordDataFolder(ctx, backup); err != nil {
		r.Discard()
		return nil, err
	}
	return r, nil
}

// recordDataFolder tells the copy which data folder it came from, unless it knows. A backup
// of an older format does not, and lies in that folder's backups unless it was moved.
func (r *Restoration) recordDataFolder(ctx context.Context, backup string) error {
	resolved, err := filepath.EvalSymlinks(backup)
	if err != nil {
		return err
	}
	absolute, err := filepath.Abs(resolved)
	if err != nil {
		return err
	}
	return r.change(ctx, "INSERT OR IGNORE INTO settings VALUES (?, ?)", db.DataFolder, filepath.Dir(filepath.Dir(absolute)))
}

// Discard removes the copy, unless it has been applied.
func (r *Restoration) Discard() { _ = os.Remove(r.draft) }

// PauseCompanies keeps the work that the backup has yet to do, and that may have been done since, from starting.
func (r *Restoration) PauseCompanies(ctx context.Context) error {
	return r.change(ctx, "UPDATE companies SET status = 'paused' WHERE status = 'active'")
}

func (r *Restoration) change(ctx context.Context, statement string, args ...any) error {
	p, err := sqlite.Connect(r.draft, 1, "_pragma=synchronous(FULL)")
	if err != nil {
		return err
	}
	_, err = p.ExecContext(ctx, statement, args...)
	return errors.Join(err, p.Close())
}

// besidePresent opens the copy, with the database that it replaces attached as "present".
// If that is missing or unreadable, each statement that names it fails.
func (r *Restoration) besidePresent(ctx context.Context) (*sqlite.Pool, error) {
	p, err := sqlite.Connect(r.draft, 1, "_pragma=synchronous(FULL)")
	if err != nil {
		return nil, err
	}
	present := "file:" + (&url.URL{Path: filepath.ToSlash(filepath.Join(r.dir, sqlite.FileName))}).EscapedPath() + "?" + sqlite.ReadOnly
	_, _ = p.ExecContext(ctx, "ATTACH DATABASE ? AS present", present)
	return p, nil
}

// execAll runs some statements as one transaction.
func execAll(ctx context.Context, p *sqlite.Pool, statements string) error {
	tx, err := p.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if _, err := tx.ExecContext(ctx, statements); err != nil {
		return err
	}
	return tx.Commit()
}

// Apply puts the backup in place, and returns where the database that was there
// has gone, if there was one. The caller holds the data folder.
func (r *Restoration) Apply() (replaced string, err error) {
	path := filepath.Join(r.dir, sqlite.FileName)
	replaced = sqlite.BackupPath(r.dir, model.Backup{Kind: model.BackupReplaced, CreatedAt: model.At(time.Now())})
	// A second name, so that there is no moment without a database, in which a crash would leave the next app to make a new one.
	switch err := os.Link(path, replaced); {
	case errors.Is(err, fs.ErrNotExist):
		replaced = ""
	case err != nil:
		return "", err
	}
	if err := r.swap(path, replaced); err != nil {
		return "", errors.Join(err, putBack(path, replaced))
	}
	return replaced, nil
}

// logSuffixes name the files beside a database that hold its latest writes.
var logSuffixes = []string{"-wal", "-shm"}

func (r *Restoration) swap(path, replaced string) (err error) {
	// The old log goes first, since SQLite would apply it to the new file.
	for _, suffix := range logSuffixes {
		if replaced != "" {
			err = sqlite.RenameDurably(path+suffix, replaced+suffix)
		} else {
			err = os.Remove(path + suffix)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return sqlite.RenameDurably(r.draft, path)
}

// putBack returns its log to a database that could not be replaced, as on Windows while another program has it open.
func putBack(path, replaced string) error {
	if replaced == "" {
		return nil
	}
	for _, suffix := range logSuffixes {
		if err := sqlite.RenameDurably(replaced+suffix, path+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.Remove(replaced)
}
