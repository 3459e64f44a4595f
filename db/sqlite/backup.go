package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentco/agentco/connectors/disk"
	"github.com/agentco/agentco/db/model"
)

const (
	backupStamp = "20060102T150405.000Z"
	partial     = ".partial"
)

func BackupDir(dir string) string { return filepath.Join(dir, "backups") }

// BackupPath names a backup by all that a list shows, so that none has to be opened for that.
func BackupPath(dir string, b model.Backup) string {
	return filepath.Join(BackupDir(dir), fmt.Sprintf("%s-%s-v%d.db", b.CreatedAt.Time().Format(backupStamp), b.Kind, b.Format))
}

// Backups lists the backups in a data folder, newest first.
func Backups(dir string) ([]model.Backup, error) {
	backups := []model.Backup{}
	entries, err := os.ReadDir(BackupDir(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return backups, nil
	}
	if err != nil {
		return backups, err
	}
	for _, entry := range slices.Backward(entries) {
		if backup, ok := parseBackup(dir, entry); ok {
			backups = append(backups, backup)
		}
	}
	return backups, nil
}

// parseBackup is the inverse of BackupPath. It reports false for any other file, and for one that is gone.
func parseBackup(dir string, entry fs.DirEntry) (model.Backup, bool) {
	name, isDatabase := strings.CutSuffix(entry.Name(), ".db")
	parts := strings.Split(name, "-")
	if !isDatabase || len(parts) != 3 {
		return model.Backup{}, false
	}
	at, err := time.Parse(backupStamp, parts[0])
	if err != nil {
		return model.Backup{}, false
	}
	format, err := strconv.ParseInt(strings.TrimPrefix(parts[2], "v"), 10, 64)
	if err != nil {
		return model.Backup{}, false
	}
	info, err := entry.Info()
	if err != nil {
		return model.Backup{}, false
	}
	path := filepath.Join(BackupDir(dir), entry.Name())
	return model.Backup{Path: path, Kind: model.BackupKind(parts[1]), Format: format, Size: info.Size(), CreatedAt: model.At(at)}, true
}

// BackUp copies a data folder's database as it is at one moment, and verifies the
// copy. It only reads, so an app can be at work meanwhile. The copy goes to
// path, which must be new, or if that is empty among the folder's backups.
func BackUp(ctx context.Context, dir string, kind model.BackupKind, path string) (backup model.Backup, err error) {
	source := filepath.Join(dir, FileName)
	if _, err := os.Stat(source); err != nil {
		return backup, model.Errorf(model.NotFound, "There is no database to back up in %s.", dir)
	}
	if _, err := os.Lstat(path); path != "" && err == nil {
		return backup, model.Errorf(model.Conflict, "%s exists already, and a backup replaces nothing. Name a new file.", path)
	}
	folder := filepath.Dir(path)
	if path == "" {
		folder = BackupDir(dir)
	}
	draft, format, err := CopyVerified(ctx, source, folder)
	if outage := outageOf(dir, err); outage != nil && outage.Damaged {
		return backup, model.Errorf(model.Conflict, "%s", outage.Detail)
	}
	if err != nil {
		return backup, model.Errorf(model.Unavailable, "No backup was made in %s: %v.", folder, err)
	}
	if err := eraseAddressesInCopy(ctx, draft); err != nil {
		_ = os.Remove(draft)
		return backup, model.Errorf(model.Unavailable, "No backup was made in %s: %v.", folder, err)
	}
	backup = model.Backup{Kind: kind, Format: format, CreatedAt: model.At(time.Now())}
	backup.Path = cmp.Or(path, BackupPath(dir, backup))
	info, err := os.Stat(draft)
	if err != nil {
		return backup, err
	}
	backup.Size = info.Size()
	return backup, RenameDurably(draft, backup.Path)
}

// BackUp makes a backup among those of the data folder. If that finds the database damaged, it takes no more writes.
func (d *DB) BackUp(ctx context.Context, kind model.BackupKind) (model.Backup, error) {
	backup, err := BackUp(ctx, d.dir, kind, "")
	// Without a path of its own, the one conflict is damage.
	if model.CodeOf(err) == model.Conflict {
		d.NoteDamage(err.Error())
	}
	return backup, err
}

// CopyVerified writes a database, with what its write-ahead log holds, into a new private file in folder.
func CopyVerified(ctx context.Context, source, folder string) (draft string, format int64, err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", 0, err
	}
	file, err := os.CreateTemp(folder, "agentco-*"+partial)
	if err != nil {
		return "", 0, err
	}
	format, err = copyInto(ctx, source, file)
	if err := errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
		return "", 0, err
	}
	return file.Name(), format, nil
}

func copyInto(ctx context.Context, source string, file *os.File) (format int64, err error) {
	p, err := Connect(source, 1, ReadOnly)
	if err != nil {
		return 0, err
	}
	_, err = p.ExecContext(ctx, "VACUUM INTO ?", file.Name())
	if err := errors.Join(err, p.Close()); err != nil {
		return 0, err
	}
	if err := file.Sync(); err != nil {
		return 0, err
	}
	return verify(ctx, file.Name())
}

// verify returns the format of a database whose pages and references are all sound.
func verify(ctx context.Context, path string) (format int64, err error) {
	p, err := Connect(path, 1, ReadOnly)
	if err != nil {
		return 0, err
	}
	defer p.Close()
	format, err = formatOf(ctx, p.DB)
	if err != nil {
		return 0, err
	}
	damage, err := firstDamage(ctx, p.DB)
	if err != nil {
		return 0, err
	}
	if damage != "" {
		return 0, fmt.Errorf("it is damaged: %s", damage)
	}
	if format == 0 {
		return 0, errors.New("it has none of Agentco's records")
	}
	var dangling int
	if err := p.GetContext(ctx, &dangling, "SELECT count(*) FROM pragma_foreign_key_check"); err != nil {
		return 0, err
	}
	if dangling > 0 {
		return 0, fmt.Errorf("%d of its rows name one that is missing", dangling)
	}
	return format, nil
}

// RenameDurably gives a file its name, and makes that outlast a power cut where a folder can be synced.
func RenameDurably(from, to string) error {
	if err := disk.Rename(from, to); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(to)); err == nil {
		_ = errors.Join(folder.Sync(), folder.Close())
	}
	return nil
}

// RotateBackups removes all but the newest backups of a kind, and what a crash left of any that was being made.
func RotateBackups(dir string, kind model.BackupKind, keep int) error {
	backups, err := Backups(dir)
	backups = slices.DeleteFunc(backups, func(b model.Backup) bool { return b.Kind != kind })
	for _, old := range backups[min(keep, len(backups)):] {
		err = errors.Join(err, disk.RemoveAll(old.Path))
	}
	entries, _ := os.ReadDir(BackupDir(dir))
	for _, entry := range entries {
		if info, gone := entry.Info(); gone == nil && strings.Contains(entry.Name(), partial) && time.Since(info.ModTime()) > time.Hour {
			err = errors.Join(err, os.Remove(filepath.Join(BackupDir(dir), entry.Name())))
		}
	}
	return err
}
