package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jmoiron/sqlx"

	"github.com/agentco/agentco/db/model"
)

// checkedAtStart is the size up to which every page of the database is checked
// when it is opened. A larger one would delay the start, and is checked by each backup.
const checkedAtStart = 4 << 20

// Format returns the version of the data that this build writes.
func Format() (version int64) {
	files, _ := fs.Glob(migrations, "migrations/*.sql")
	_, _ = fmt.Sscanf(strings.TrimLeft(filepath.Base(files[len(files)-1]), "0"), "%d", &version)
	return version
}

// StoredFormat returns the version of the data in the file.
func (d *DB) StoredFormat(ctx context.Context) (int64, error) {
	return formatOf(ctx, d.readers.DB)
}

// formatOf returns the version of a database's data, which is 0 before its first migration.
func formatOf(ctx context.Context, db *sqlx.DB) (version int64, err error) {
	var tables []string
	if err := db.SelectContext(ctx, &tables, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name = 'goose_db_version'"); err != nil {
		return 0, err
	}
	if len(tables) == 0 {
		return 0, nil
	}
	err = db.GetContext(ctx, &version, "SELECT coalesce(max(version_id), 0) FROM goose_db_version")
	return version, err
}

// firstDamage returns the first thing that SQLite finds wrong in a file, or "".
func firstDamage(ctx context.Context, db *sqlx.DB) (string, error) {
	var verdict string
	if err := db.GetContext(ctx, &verdict, "PRAGMA quick_check(1)"); err != nil || verdict == "ok" {
		return "", err
	}
	return strings.Join(strings.Fields(verdict), " "), nil
}

// inspect returns the format of the database, and refuses one that is damaged
// or too new. It only reads: a connection that can write would checkpoint into the file.
func (d *DB) inspect(ctx context.Context) (format int64, err error) {
	path := filepath.Join(d.dir, FileName)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return 0, nil
	case err != nil:
		return 0, err
	case info.Size() == 0 && d.wasUsed():
		// SQLite would take it for a new one.
		return 0, Damaged(d.dir, "it is empty")
	}
	format, err = formatOf(ctx, d.readers.DB)
	if err != nil {
		return 0, err
	}
	if format > Format() {
		return 0, model.Errorf(model.Conflict, "%s is from a newer Agentco: it has format %d, and this version reads up to %d. It has not been changed. Upgrade Agentco. %s",
			path, format, Format(), BackupAdvice(d.dir))
	}
	if info.Size() > checkedAtStart {
		return format, nil
	}
	damage, err := firstDamage(ctx, d.readers.DB)
	if err != nil {
		return format, err
	}
	if IsOfIndex(damage) {
		return format, model.Errorf(model.Conflict, "A search index in %s is damaged: %s. To rebuild it, run: agentco doctor --fix", path, damage)
	}
	if damage != "" {
		return format, Damaged(d.dir, damage)
	}
	return format, nil
}

// wasUsed reports whether the folder has something that only comes after its database has been made.
func (d *DB) wasUsed() bool {
	if _, err := os.Stat(filepath.Join(d.dir, "runs")); err == nil {
		return true
	}
	wal, err := os.Stat(filepath.Join(d.dir, FileName+"-wal"))
	return err == nil && wal.Size() > 0
}

func Damaged(dir, cause string) error {
	return model.Errorf(model.Conflict, "%s is damaged: %s. Agentco does not write to it. %s", filepath.Join(dir, FileName), cause, BackupAdvice(dir))
}

// BackupAdvice names the latest backup that this version could restore.
func BackupAdvice(dir string) string {
	backups, _ := Backups(dir)
	for _, backup := range backups {
		if backup.Format <= Format() && backup.Kind != model.BackupReplaced {
			return fmt.Sprintf("The latest backup is %s, from %s. To go back to it, run: agentco restore %q", filepath.Base(backup.Path), backup.CreatedAt, backup.Path)
		}
	}
	return fmt.Sprintf("There is no backup in %s. To go back to one from elsewhere, run: agentco restore FILE", BackupDir(dir))
}

// IsOfIndex reports whether what SQLite's check said is about a search index.
func IsOfIndex(damage string) bool { return strings.Contains(strings.ToLower(damage), "fts5") }
